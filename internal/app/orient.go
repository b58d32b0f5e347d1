package app

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/cards"
	"github.com/dipper/dipper/internal/index"
	"github.com/dipper/dipper/internal/memory/library"
	"github.com/dipper/dipper/internal/memory/notes"
	"github.com/dipper/dipper/internal/sessions"
	"github.com/dipper/dipper/internal/text"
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
func (r OrientRequest) Problems() []string { return Paging{Offset: r.Offset}.Problems() }

// An Orientation tells a cold agent where the project stands.
type Orientation struct {
	ProjectID string `json:"projectId"`
	Name      string `json:"name"`
	Revision  string `json:"revision"`
	Brief     string `json:"brief"`
	// Current is null if no card is plainly the one being worked on.
	Current       *Card           `json:"current"`
	RequiredReads []sessions.Read `json:"requiredReads"`
	// Omitted counts the items that did not fit the brief.
	Omitted int `json:"omitted"`
	// Waiting counts the inbox.
	Waiting    int        `json:"waiting"`
	Unfinished Unfinished `json:"unfinished"`
}

// Unfinished is a page of the cards that are not done.
type Unfinished struct {
	Cards []CardSummary `json:"cards"`
	Paged
}

// orientPage is how many unfinished cards orient lists at a time.
const orientPage = 20

// Orient gives the brief from which a cold agent starts. It writes nothing.
func (a *App) Orient(ctx context.Context, req OrientRequest) (Orientation, error) {
	return within(ctx, a, &req, func(p *project) (Orientation, error) {
		p.refresh(ctx)
		return view(ctx, p, func(v *index.View) (Orientation, error) { return p.orient(ctx, v, req) })
	})
}

func (p *project) orient(ctx context.Context, v *index.View, req OrientRequest) (Orientation, error) {
	current, err := p.current(v, req.Card)
	if err != nil {
		return Orientation{}, err
	}
	// Git is the slowest part, so it is asked first.
	interruptions := p.interruptions(ctx, p.marksOf(current))
	defer interruptions()
	unfinished := index.CardFilter{Unfinished: true, Retired: req.IncludeRetired}
	o := Orientation{
		ProjectID: p.id, Name: text.Clip(p.name(v), mostTitle), Revision: v.Revision(), Waiting: p.countInbox(v),
		Unfinished: Unfinished{
			p.summaries(v, v.ListCards(unfinished, index.Page{Limit: orientPage, Offset: req.Offset})),
			Paged{v.CountCards(unfinished), req.Offset},
		},
	}
	if current.ID != "" {
		o.Current = new(p.bounded(v, current.ID))
	}

	opening, list := p.opening(ctx, v, o), o.Unfinished.section(req)
	var brief sessions.Brief
	switch {
	case req.Offset > 0:
		brief = sessions.Compose([]sessions.Section{list}, sessions.BriefSize)
	case o.Current == nil:
		brief = sessions.Compose(p.overview(ctx, v, o, opening, list), sessions.BriefSize)
	default:
		s := p.situation(ctx, v, current, few)
		if claim := current.Claim.Value(); claim.Work != "" && claim.Place == p.here() {
			s.Changes = p.news(v, current, claim, "").lines(current.ID)
		}
		s.Standing, s.Interruptions = standing(o.Current.CardSummary), interruptions()
		if o.Unfinished.Total == 1 && o.Unfinished.Cards[0].ID == current.ID {
			list = sessions.Section{}
		}
		brief = s.Brief([]sessions.Section{opening}, []sessions.Section{list})
	}
	o.Brief, o.RequiredReads, o.Omitted = brief.Text, listed(brief.Reads), brief.Omitted
	return o, nil
}

// current returns the card named, else the only one held from this worktree,
// else the only one in progress if nobody holds it. Otherwise it is zero.
func (p *project) current(v *index.View, name string) (cards.Card, error) {
	if name != "" && name != "-" {
		return findCard(v, name)
	}
	var live, lapsed []cards.Card
	here := p.here()
	for _, c := range index.Cards().Keyed(v, index.PlaceKey(here), index.Page{}) {
		for _, claim := range p.claims(v, c) {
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
	if working := v.ListCards(index.CardFilter{Status: cards.InProgress}, index.Page{Limit: 2}); len(working) == 1 {
		if _, held := sessions.Live(p.claims(v, working[0].Card)); !held {
			return working[0].Card, nil
		}
	}
	return cards.Card{}, nil
}

// standing says who has a card, and how the reader takes it up.
func standing(c CardSummary) string {
	switch {
	case c.Holder != nil:
		return fmt.Sprintf("Status: %s, held by %s. If that is you, resume with `dipper start %s`.", c.Stage(), c.Holder, c.Callsign)
	case c.Retired || c.Status == cards.Done:
		return "Status: " + c.Stage() + "."
	}
	return fmt.Sprintf("Status: %s, held by nobody. Take it with `dipper start %s`.", c.Stage(), c.Callsign)
}

// opening is the lines about the whole project with which orient begins.
func (p *project) opening(ctx context.Context, v *index.View, o Orientation) sessions.Section {
	lines := []string{"Project: " + text.Line(o.Name, 80)}
	if d, ok := index.Documents().Get(v, library.Northstar); ok {
		lines = append(lines, "Northstar: "+gist(d))
	}
	if o.Waiting > 0 {
		lines = append(lines, fmt.Sprintf("Waiting on the owner: %d (dipper inbox)", o.Waiting))
	}
	return sessions.Section{Items: slices.Concat(lines, p.starLines(ctx, v), p.syncLines(v))}
}

// gist returns the start of a document on one line.
func gist(d library.Document) string {
	const size = 360
	var parts []string
	for line := range strings.Lines(text.Clip(d.Text.Value(), 8*size)) {
		line = strings.TrimSpace(line)
		if heading := strings.TrimLeft(line, "# "); heading != line {
			if line = strings.TrimSuffix(heading, ".") + "."; text.Squash(heading) == d.Name {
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
func (p *project) overview(ctx context.Context, v *index.View, o Orientation, opening, list sessions.Section) []sessions.Section {
	advice := "Nothing is unfinished. Add a card with `dipper card create TITLE`."
	switch working := v.CountCards(index.CardFilter{Status: cards.InProgress}); {
	case working > 0:
		advice = fmt.Sprintf("No current card: %d in progress, listed first. Look at one with `dipper orient CARD`, "+
			"or take a free one with `dipper start --next`.", working)
	case len(v.ListCards(index.CardFilter{Ready: true}, index.Page{Limit: 1})) > 0:
		advice = "No card is in progress. Take the first that is ready with `dipper start --next`."
	case o.Unfinished.Total > 0:
		advice = "No card is in progress or ready. See why with `dipper orient CARD`."
	}
	opening.Items = append(opening.Items, advice)

	projectWide := func(title string, kind notes.Kind) sessions.Section {
		s := p.noteLines(ctx, v, cards.Card{}, []string{""}, 5, kind).Section(title, "", 200)
		s.Rest = func(int) string { return "dipper note list --kind " + string(kind) }
		return s
	}
	return []sessions.Section{
		opening, {Title: "Problems", Items: storeProblems(v), Clip: 280}, list,
		projectWide("Dead ends", notes.DeadEnd), projectWide("Decisions", notes.Decision),
	}
}

func (u Unfinished) section(req OrientRequest) sessions.Section {
	s := sessions.Section{
		Title: fmt.Sprintf("Unfinished (%d)", u.Total), Items: each(u.Cards, cardLine),
		Unlisted: max(0, u.Total-u.Offset-len(u.Cards)),
	}
	if u.Offset > 0 {
		s.Title = fmt.Sprintf("Unfinished (%d, from %d on)", u.Total, u.Offset+1)
	}
	if len(u.Cards) == 0 && u.Offset > 0 {
		return sessions.Section{Items: []string{fmt.Sprintf("No more: %s in all.", text.Count(u.Total, "unfinished card"))}}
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
