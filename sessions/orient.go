package sessions

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/dipper/dipper/cards"
	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/project/briefing"
	"github.com/dipper/dipper/internal/project/starview"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/library"
	"github.com/dipper/dipper/internal/rules/note"
	"github.com/dipper/dipper/internal/rules/session"
	"github.com/dipper/dipper/internal/store/index"
	"github.com/dipper/dipper/memory"
)

// OrientRequest asks where the project stands.
type OrientRequest struct {
	// Card is the current card. If it is empty, orient finds one where it can.
	Card string `json:"card,omitempty"`
	// Offset is where the page of unfinished cards starts.
	Offset         int  `json:"offset,omitempty"`
	IncludeRetired bool `json:"includeRetired,omitempty"`
}

// Problems lists what is wrong with r.
func (r OrientRequest) Problems() []string { return memory.Paging{Offset: r.Offset}.Problems() }

// An Orientation tells a cold agent where the project stands.
type Orientation struct {
	ProjectID string `json:"projectId"`
	Name      string `json:"name"`
	Revision  string `json:"revision"`
	Brief     string `json:"brief"`
	// Current is null if no card is plainly the one being worked on.
	Current       *cards.Card    `json:"current"`
	RequiredReads []RequiredRead `json:"requiredReads"`
	// Omitted counts the items that did not fit the brief.
	Omitted int `json:"omitted"`
	// Waiting counts the inbox.
	Waiting    int        `json:"waiting"`
	Unfinished Unfinished `json:"unfinished"`
}

// Unfinished is a page of the cards that are not done.
type Unfinished struct {
	Cards []cards.CardSummary `json:"cards"`
	memory.Paged
}

// orientPage is how many unfinished cards orient lists at a time.
const orientPage = 20

// Orient gives the brief from which a cold agent starts. It writes nothing.
func Orient(ctx context.Context, m *memory.Memory, req OrientRequest) (Orientation, error) {
	return project.Use(ctx, m, &req, func(p *project.Project) (Orientation, error) {
		p.Fetch(ctx)
		return project.View(ctx, p, func(v *index.View) (Orientation, error) { return orient(ctx, p, v, req) })
	})
}

func orient(ctx context.Context, p *project.Project, v *index.View, req OrientRequest) (Orientation, error) {
	current, err := currentCard(p, v, req.Card)
	if err != nil {
		return Orientation{}, err
	}
	// Git is the slowest part, so it is asked first.
	interruptions := askInterruptions(ctx, p, marksOf(p, current))
	defer interruptions()
	unfinished := index.CardFilter{Unfinished: true, Retired: req.IncludeRetired}
	o := Orientation{
		ProjectID: p.ID, Name: text.Clip(p.Name(v), project.MostTitle), Revision: v.Revision(), Waiting: p.CountInbox(v),
		Unfinished: Unfinished{
			Cards: p.Summaries(v, v.ListCards(unfinished, index.Page{Limit: orientPage, Offset: req.Offset})),
			Paged: memory.Paged{Total: v.CountCards(unfinished), Offset: req.Offset},
		},
	}
	if current.ID != "" {
		o.Current = new(p.BoundedCard(v, current.ID))
	}

	opening := openingSection(ctx, p, v, o)
	list := o.Unfinished.section(req)
	var brief session.Brief
	switch {
	case req.Offset > 0:
		brief = session.Compose([]session.Section{list}, session.BriefSize)
	case o.Current == nil:
		brief = session.Compose(overview(ctx, p, v, o, opening, list), session.BriefSize)
	default:
		s := briefing.Gather(ctx, p, v, current, project.Few)
		if claim := current.Claim.Value(); claim.Work != "" && claim.Place == p.PlaceID() {
			s.Changes = newsSince(p, v, current, claim, "").lines(current.ID)
		}
		s.Standing = briefing.Standing(o.Current.CardSummary)
		s.Interruptions = interruptions()
		if o.Unfinished.Total == 1 && o.Unfinished.Cards[0].ID == current.ID {
			list = session.Section{}
		}
		brief = s.Brief([]session.Section{opening}, []session.Section{list})
	}
	o.Brief = brief.Text
	o.RequiredReads = lists.NonNil(brief.Reads)
	o.Omitted = brief.Omitted
	return o, nil
}

// currentCard returns the card named, else the only one held from this worktree,
// else the only one in progress if nobody holds it. Otherwise it is zero.
func currentCard(p *project.Project, v *index.View, name string) (card.Card, error) {
	if name != "" && name != "-" {
		return project.FindCard(v, name)
	}
	var live, lapsed []card.Card
	here := p.PlaceID()
	for _, c := range index.Cards().Keyed(v, index.PlaceKey(here), index.Page{}) {
		for _, claim := range p.Claims(v, c) {
			if claim.Place == here && claim.Lapsed() {
				lapsed = append(lapsed, c)
			} else if claim.Place == here {
				live = append(live, c)
			}
		}
	}
	if len(live) == 1 {
		return live[0], nil
	}
	if len(live) == 0 && len(lapsed) == 1 {
		return lapsed[0], nil
	}
	if working := v.ListCards(index.CardFilter{Status: card.InProgress}, index.Page{Limit: 2}); len(working) == 1 {
		if _, held := session.Live(p.Claims(v, working[0].Card)); !held {
			return working[0].Card, nil
		}
	}
	return card.Card{}, nil
}

// openingSection is the lines about the whole project with which orient begins.
func openingSection(ctx context.Context, p *project.Project, v *index.View, o Orientation) session.Section {
	lines := []string{"Project: " + text.Line(o.Name, 80)}
	if d, ok := index.Documents().Get(v, library.Northstar); ok {
		lines = append(lines, "Northstar: "+gist(d))
	}
	if o.Waiting > 0 {
		lines = append(lines, fmt.Sprintf("Waiting on the owner: %d (dipper inbox)", o.Waiting))
	}
	return session.Section{Items: slices.Concat(lines, starview.OrientLines(ctx, p, v), p.SyncLines(v))}
}

// gist returns the start of a document on one line.
func gist(d library.Document) string {
	const size = 360
	var parts []string
	for line := range strings.Lines(text.Clip(d.Text.Value(), 8*size)) {
		line = strings.TrimSpace(line)
		if heading := strings.TrimLeft(line, "# "); heading != line {
			line = strings.TrimSuffix(heading, ".") + "."
			if text.Squash(heading) == d.Name {
				continue
			}
		}
		parts = append(parts, line)
	}
	gist := text.Line(strings.Join(parts, " "), size)
	if strings.HasSuffix(gist, text.Ellipsis) {
		gist += " (dipper read library:" + d.Name + ")"
	}
	return gist
}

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
		opening, {Title: "Problems", Items: briefing.StoreProblems(v), Clip: 280}, list,
		projectWide("Dead ends", note.DeadEnd), projectWide("Decisions", note.Decision),
	}
}

func (u Unfinished) section(req OrientRequest) session.Section {
	s := session.Section{
		Title: fmt.Sprintf("Unfinished (%d)", u.Total), Items: lists.Map(u.Cards, briefing.CardLine),
		Unlisted: max(0, u.Total-u.Offset-len(u.Cards)),
	}
	if u.Offset > 0 {
		s.Title = fmt.Sprintf("Unfinished (%d, from %d on)", u.Total, u.Offset+1)
	}
	if len(u.Cards) == 0 && u.Offset > 0 {
		return session.Section{Items: []string{fmt.Sprintf("No more: %s in all.", text.Count(u.Total, "unfinished card"))}}
	}
	s.Rest = func(shown int) string {
		next := fmt.Sprintf("dipper orient - %d", u.Offset+shown)
		if u.Offset+shown == 0 {
			next = "dipper card list"
		}
		if req.IncludeRetired {
			next += " --include-retired"
		}
		return next
	}
	return s
}
