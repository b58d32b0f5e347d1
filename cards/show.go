package cards

import (
	"context"

	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/store/index"
)

// Show returns one card.
func Show(ctx context.Context, m *project.Memory, req project.CardRequest) (project.CardDetail, error) {
	return project.Query(ctx, m, &req, func(p *project.Project, v *index.View) (project.CardDetail, error) {
		c, err := project.FindCard(v, req.Card)
		if err != nil {
			return project.CardDetail{}, err
		}
		return p.Detail(ctx, v, c.ID), nil
	})
}

// HistoryRequest names a card.
type HistoryRequest struct {
	Card string `json:"card" need:""`
	project.Paging
}

// ShowHistory lists a card's events, with those of its notes and work sessions.
func ShowHistory(ctx context.Context, m *project.Memory, req HistoryRequest) (project.History, error) {
	return project.Query(ctx, m, &req, func(p *project.Project, v *index.View) (project.History, error) {
		c, err := project.FindCard(v, req.Card)
		if err != nil {
			return project.History{}, err
		}
		events, total := v.History(c.ID, project.PageFor(req.Paging))
		return project.History{Events: lists.Map(events, project.EventOf), Store: p.Home.Store(), Paged: project.PagedAt(req.Paging, total)}, nil
	})
}
