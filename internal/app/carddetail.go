package app

import (
	"context"

	"github.com/dipper/dipper/internal/sessions"
)

// Relatives splits Related into the parent, if it is there, and the dependencies.
func (c CardDetail) Relatives() (parent, dependencies []CardSummary) {
	if c.Parent != nil && len(c.Related) > 0 && c.Related[0].ID == *c.Parent {
		return c.Related[:1], c.Related[1:]
	}
	return nil, c.Related
}

// CheckpointSinceHandoff returns the last checkpoint, unless a handoff has overtaken it.
func (c CardDetail) CheckpointSinceHandoff() *sessions.Progress {
	if c.LastCheckpoint != nil && c.LastHandoff != nil && c.LastCheckpoint.Clock <= c.LastHandoff.Clock {
		return nil
	}
	return c.LastCheckpoint
}

// LatestOfCard returns the last page of a card's history, of at most limit events.
func (a *App) LatestOfCard(ctx context.Context, card string, limit int) (History, error) {
	req := CardHistoryRequest{Card: card, Paging: Paging{Limit: &limit}}
	h, err := a.CardHistory(ctx, req)
	if req.Offset = h.Total - limit; err == nil && req.Offset > 0 {
		return a.CardHistory(ctx, req)
	}
	return h, err
}
