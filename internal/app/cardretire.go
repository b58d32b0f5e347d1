package app

import (
	"context"
	"slices"

	"github.com/dipper/dipper/internal/cards"
	"github.com/dipper/dipper/internal/index"
	"github.com/dipper/dipper/internal/memory/event"
	"github.com/dipper/dipper/internal/text"
)

// RetireRequest takes a card out of the unfinished work.
type RetireRequest struct {
	Target
	Reason      string `json:"reason"`
	Replacement string `json:"replacement,omitempty"`
	Authored
}

// Retire hides a card. It neither deletes nor completes it.
func (a *App) Retire(ctx context.Context, req RetireRequest) (CardResult, error) {
	return command(ctx, a, &req, func(p *project) (CardResult, error) {
		var stranded []string
		result, err := p.changeCard(ctx, req.Target, func(v *index.View, c cards.Card) ([]event.Draft, error) {
			replacement, err := findCardID(v, req.Replacement)
			if err != nil {
				return nil, err
			}
			retired, err := c.Retire(req.Reason, replacement)
			if err != nil || c.IsRetired() && c.Retired == retired && !c.Retirement.Conflicted() {
				return nil, err
			}
			stranded = slices.DeleteFunc(v.Dependents(c.ID), func(id string) bool {
				return c.Status() == cards.Done || !v.Graph().Node(id).Open()
			})
			return []event.Draft{c.Draft(retired)}, nil
		})
		if err == nil && len(stranded) > 0 {
			p.warn("retired is not done, so these still wait for it: %s; free each with `dipper card edit CARD --remove-depends-on %s`",
				text.Clip(cards.Callsigns(stranded), 200), result.Callsign)
		}
		return result, err
	})
}

// ReasonRequest names a card, and says why it is being changed.
type ReasonRequest struct {
	Target
	Reason string `json:"reason,omitempty"`
	Authored
}

// Restore brings a retired card back.
func (a *App) Restore(ctx context.Context, req ReasonRequest) (CardResult, error) {
	return command(ctx, a, &req, func(p *project) (CardResult, error) {
		return p.changeCard(ctx, req.Target, func(_ *index.View, c cards.Card) ([]event.Draft, error) {
			if !c.IsRetired() && !c.Retirement.Conflicted() {
				return nil, nil
			}
			return []event.Draft{c.Draft(cards.Restored{Reason: req.Reason})}, nil
		})
	})
}
