package sessions

import (
	"context"
	"fmt"

	"github.com/dipper/dipper/cards"
	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/project/briefing"
	"github.com/dipper/dipper/internal/project/conversations"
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

	// reserved is how many of the brief's bytes the caller needs for text of its own.
	reserved int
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
	current, err := currentCard(ctx, p, v, req.Card)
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
		brief = session.Compose(overview(ctx, p, v, o, opening, list), session.BriefSize-req.reserved)
	default:
		s := briefing.Gather(ctx, p, v, current, project.Few)
		if claim := current.Claim.Value(); claim.Work != "" && claim.Place == p.PlaceID() {
			s.Changes = newsSince(p, v, current, claim, "").lines(current.ID)
		}
		s.Standing = briefing.Standing(o.Current.CardSummary)
		s.Interruptions = interruptions()
		s.History = conversations.History(ctx, p, v)
		if o.Unfinished.Total == 1 && o.Unfinished.Cards[0].ID == current.ID {
			list = session.Section{}
		}
		s.Reserved = req.reserved
		brief = s.Brief([]session.Section{opening}, []session.Section{list})
	}
	o.Brief = brief.Text
	o.RequiredReads = lists.NonNil(brief.Reads)
	o.Omitted = brief.Omitted
	return o, nil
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
