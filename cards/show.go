package cards

import (
	"context"

	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/project/conversations"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/store/index"
	"github.com/dipper/dipper/memory"
)

// Surroundings is how a card stands among the others, and what people have told it.
type Surroundings = project.Surroundings

// A Holdup is one thing that keeps a card from being ready.
type Holdup = project.Holdup

// An Inherited is a constraint that a card has from an ancestor.
type Inherited = card.Inherited

// A Reply is a change of status that has something to tell whoever works on the card next.
type Reply = card.Reply

// A ReplyKind says what a reply did to its card.
type ReplyKind = card.ReplyKind

// Show returns one card. Each of its lists holds the 20 items that matter most, and has a total.
func Show(ctx context.Context, m *memory.Memory, req CardRequest) (CardDetail, error) {
	return show(ctx, m, req, project.Few)
}

// ShowWhole is Show with none of the lists cut.
func ShowWhole(ctx context.Context, m *memory.Memory, req CardRequest) (CardDetail, error) {
	return show(ctx, m, req, 0)
}

func show(ctx context.Context, m *memory.Memory, req CardRequest, limit int) (CardDetail, error) {
	return project.Query(ctx, m, &req, func(p *project.Project, v *index.View) (CardDetail, error) {
		c, err := project.FindCard(v, req.Card)
		if err != nil {
			return CardDetail{}, err
		}
		// This comes first, since reading the transcripts may show that a claim has ended.
		cost := conversations.SpentOn(ctx, p, c.ID)
		d := p.DetailUpTo(ctx, v, c.ID, limit, project.ScopesOnly)
		d.Cost = cost
		d.Surroundings = p.Surroundings(v, c, limit)
		return d, nil
	})
}

// HistoryRequest names a card.
type HistoryRequest struct {
	Card string `json:"card" need:""`
	memory.Paging
}

// ShowHistory lists a card's events, with those of its notes and work sessions.
func ShowHistory(ctx context.Context, m *memory.Memory, req HistoryRequest) (memory.History, error) {
	return project.Query(ctx, m, &req, func(p *project.Project, v *index.View) (memory.History, error) {
		c, err := project.FindCard(v, req.Card)
		if err != nil {
			return memory.History{}, err
		}
		events, total := v.History(c.ID, project.PageFor(req.Paging))
		return memory.History{Events: lists.Map(events, project.EventOf), Store: p.Home.Store(), Paged: project.PagedAt(req.Paging, total)}, nil
	})
}
