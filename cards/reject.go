package cards

import (
	"context"

	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/store/index"
	"github.com/dipper/dipper/memory"
)

// RejectRequest sends finished work back.
type RejectRequest struct {
	Target
	// Reason says what is missing. It leads the card's brief until the next handoff.
	Reason string `json:"reason" need:""`
	memory.Authored
}

// Reject makes a card that is in review or done planned again. A retry changes nothing.
func Reject(ctx context.Context, m *memory.Memory, req RejectRequest) (Result, error) {
	return project.Command(ctx, m, &req, func(p *project.Project) (Result, error) {
		return changeCard(ctx, p, req.Target, func(_ *index.View, c card.Card) ([]event.Draft, error) {
			if len(c.UnheardReplies()) > 0 && c.Stands(card.Planned, req.Reason) {
				return nil, nil
			}
			rejected, err := c.Reject(req.Reason)
			return []event.Draft{c.Draft(rejected)}, err
		})
	})
}
