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
		result, err := changeCard(ctx, p, req.Target, req.events)
		if err != nil {
			return Result{}, err
		}
		return result, warnOfStranded(ctx, p, result)
	})
}

// events returns the event that retires c, unless it would tell nothing new.
func (req RetireRequest) events(v *index.View, c card.Card) ([]event.Draft, error) {
	replacement, err := project.FindCardID(v, req.Replacement)
	if err != nil {
		return nil, err
	}
	retired, err := c.Retire(req.Reason, replacement)
	settled := !c.Retirement.Conflicted() && c.Overlap() == card.NoOverlap
	if err != nil || c.IsRetired() && c.Retired == retired && settled {
		return nil, err
	}
	return []event.Draft{c.Draft(retired)}, nil
}

// warnOfStranded names the unfinished cards that depend on those just retired.
func warnOfStranded(ctx context.Context, p *project.Project, retired ...Result) error {
	for _, r := range retired {
		if r.Status == card.Done || !p.Wrote() {
			continue
		}
		stranded, err := project.View(ctx, p, func(v *index.View) ([]string, error) {
			return slices.DeleteFunc(v.Dependents(r.ID), func(id string) bool { return !v.Graph().Node(id).Open() }), nil
		})
		if err != nil {
			return err
		}
		if len(stranded) > 0 {
			p.Warnf("retired is not done, so these still wait for it: %s; free each with `dipper card edit CARD --remove-depends-on %s`",
				text.Clip(card.Callsigns(stranded), 200), r.Callsign)
		}
	}
	return nil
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
