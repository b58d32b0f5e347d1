package sessions

import (
	"context"
	"fmt"

	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/project/briefing"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/note"
	"github.com/dipper/dipper/internal/rules/session"
	"github.com/dipper/dipper/internal/store/index"
)

// overview is the brief of a project in which no card is the current one.
func overview(ctx context.Context, p *project.Project, v *index.View, o Orientation, opening, list session.Section) []session.Section {
	advice := "Nothing is unfinished. Add a card with `dipper card create TITLE`."
	switch working := v.CountCards(index.CardFilter{Status: card.InProgress}); {
	case working > 0:
		advice = fmt.Sprintf("No current card: %d in progress, listed first. Look at one with `dipper orient CARD`, "+
			"or take a free one with `dipper start --next`.", working)
	case len(v.ListCards(index.CardFilter{Ready: true}, index.Page{Limit: 1})) > 0:
		advice = "No card is in progress. Take the first that is ready with `dipper start --next`."
	case o.Unfinished.Total > 0:
		advice = "No card is in progress or ready. See why with `dipper orient CARD`."
	}
	opening.Items = append(opening.Items, advice)

	projectWide := func(title string, kind note.Kind) session.Section {
		s := briefing.NoteLines(ctx, p, v, card.Card{}, []string{""}, 5, kind).Section(title, "", 200)
		s.Rest = func(int) string { return "dipper note list --kind " + string(kind) }
		return s
	}
	return []session.Section{
		opening, {Title: "Problems", Items: briefing.StoreProblems(v), Clip: 280}, briefing.ProjectConflicts(v),
		quotedHistory(ctx, p, v, card.Card{}).Section(), list,
		projectWide("Dead ends", note.DeadEnd), projectWide("Decisions", note.Decision),
	}
}
