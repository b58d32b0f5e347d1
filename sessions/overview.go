package sessions

import (
	"context"
	"fmt"

	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/project/briefing"
	"github.com/dipper/dipper/internal/project/conversations"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/note"
	"github.com/dipper/dipper/internal/rules/session"
	"github.com/dipper/dipper/internal/store/index"
)

// projectRulesRef reads the rules of a brief that has no card.
const projectRulesRef = "rules:project"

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
		found := briefing.ProjectWide(v, kind)
		code := p.ReadCode(ctx, project.AllNotes, found.List, nil)
		s := briefing.WarningsOf(ctx, p, v, code, found.List).Lines(found, "").Section(title, "", 200).Last()
		s.Rest = func(int) string { return "dipper note list --kind " + string(kind) }
		return s
	}
	rules, own := briefing.ProjectRules(ctx, p, v)
	standing := rules.Section(projectRulesRef)
	standing.Most = session.BriefSize / 2
	return []session.Section{
		opening, {Title: "Problems", Items: append(briefing.StoreProblems(v), own.Problems...), Clip: 280}, briefing.ProjectConflicts(v),
		conversations.History(ctx, p, v).Section(), standing, list,
		projectWide("Dead ends", note.DeadEnd), projectWide("Decisions", note.Decision),
		own.Section(), rules.Elsewhere(),
	}
}
