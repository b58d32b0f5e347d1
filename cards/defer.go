package cards

import (
	"context"
	"time"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/rules/moment"
	"github.com/dipper/dipper/internal/store/index"
	"github.com/dipper/dipper/memory"
)

// DeferRequest puts a card off.
type DeferRequest struct {
	Target
	// Until is a date, or a span from now such as 2w. A time that has come, such as "now", wakes the card.
	Until  string `json:"until" need:""`
	Reason string `json:"reason,omitempty"`
	memory.Authored
}

// Defer keeps a card and its descendants from being ready until a time, when
// they wake by themselves. It changes neither the card's status nor its revision.
func Defer(ctx context.Context, m *memory.Memory, req DeferRequest) (Result, error) {
	return project.Command(ctx, m, &req, func(p *project.Project) (Result, error) {
		until, err := moment.Ahead(req.Until, p.Now())
		if err != nil {
			return Result{}, fault.Invalid([]string{"until: " + err.Error()}, "pass --until 2w, say, or --until now to wake the card")
		}
		come := !until.After(p.Now())
		result, err := changeCard(ctx, p, req.Target, func(_ *index.View, c card.Card) ([]event.Draft, error) {
			standing := c.DeferredAt(p.Now())
			if come && standing.Until.IsZero() || standing.Until.Equal(until) && standing.Reason == req.Reason {
				return nil, nil
			}
			if come {
				return []event.Draft{c.Draft(c.Defer(time.Time{}, req.Reason))}, nil
			}
			return []event.Draft{c.Draft(c.Defer(until, req.Reason))}, c.Deferrable()
		})
		switch {
		case err != nil:
		case p.Now().Sub(until) > time.Minute:
			p.Warnf("%s has passed, so %s is not deferred", moment.Show(until, p.Now().Location()), result.Callsign)
		case !come && result.Holder != nil:
			p.Warnf("%s holds %s, and keeps it; release it with `dipper card status %[2]s planned`", result.Holder, result.Callsign)
		}
		return result, err
	})
}
