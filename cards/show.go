package cards

import (
	"context"

	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/store/index"
	"github.com/dipper/dipper/memory"
)

// Show returns one card.
func Show(ctx context.Context, m *memory.Memory, req CardRequest) (CardDetail, error) {
	return project.Query(ctx, m, &req, func(p *project.Project, v *index.View) (CardDetail, error) {
		c, err := project.FindCard(v, req.Card)
		if err != nil {
			return CardDetail{}, err
		}
		return p.Detail(ctx, v, c.ID), nil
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
