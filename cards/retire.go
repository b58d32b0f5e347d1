package cards

import (
	"context"
	"slices"

	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/store/index"
	"github.com/dipper/dipper/memory"
)

// RetireRequest takes a card out of the unfinished work.
type RetireRequest struct {
	Target
	Reason      string `json:"reason"`
	Replacement string `json:"replacement,omitempty"`
	memory.Authored
}

// Retire hides a card. It neither deletes nor completes it.
func Retire(ctx context.Context, m *memory.Memory, req RetireRequest) (Result, error) {
	return project.Command(ctx, m, &req, func(p *project.Project) (Result, error) {
		var stranded []string
		result, err := changeCard(ctx, p, req.Target, func(v *index.View, c card.Card) ([]event.Draft, error) {
			replacement, err := project.FindCardID(v, req.Replacement)
			if err != nil {
				return nil, err
			}
			retired, err := c.Retire(req.Reason, replacement)
			if err != nil || c.IsRetired() && c.Retired == retired && !c.Retirement.Conflicted() && c.Overlap() == card.NoOverlap {
				return nil, err
			}
			stranded = slices.DeleteFunc(v.Dependents(c.ID), func(id string) bool {
				return c.Status() == card.Done || !v.Graph().Node(id).Open()
			})
			return []event.Draft{c.Draft(retired)}, nil
		})
		if err == nil && len(stranded) > 0 {
			p.Warnf("retired is not done, so these still wait for it: %s; free each with `dipper card edit CARD --remove-depends-on %s`",
				text.Clip(card.Callsigns(stranded), 200), result.Callsign)
		}
		return result, err
	})
}

// ReasonRequest names a card, and says why it is being changed.
type ReasonRequest struct {
	Target
	Reason string `json:"reason,omitempty"`
	memory.Authored
}

// Restore brings a retired card back.
func Restore(ctx context.Context, m *memory.Memory, req ReasonRequest) (Result, error) {
	return project.Command(ctx, m, &req, func(p *project.Project) (Result, error) {
		return changeCard(ctx, p, req.Target, func(_ *index.View, c card.Card) ([]event.Draft, error) {
			if !c.IsRetired() && !c.Retirement.Conflicted() {
				return nil, nil
			}
			return []event.Draft{c.Draft(card.Restored{Reason: req.Reason})}, nil
		})
	})
}
