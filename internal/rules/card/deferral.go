package card

import (
	"slices"
	"time"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/text"
)

// A Deferral keeps a card, and all that is part of it, from being ready for a
// time. It is no part of the card's content. Its zero value defers nothing.
type Deferral struct {
	Until  time.Time `json:"until,omitzero"`
	Reason string    `json:"reason,omitempty"`
}

// Times implements event.Timed.
func (u Updated) Times() []time.Time {
	if u.Deferral == nil {
		return nil
	}
	return []time.Time{u.Deferral.Until}
}

// Defer returns the event that defers c, or with the zero time wakes it.
//
// The deferral travels as a key of card-updated, which a version that lacks it
// passes over. The event's reason repeats it, so that their history still tells of it.
func (c Card) Defer(until time.Time, reason string) Updated {
	if until.IsZero() {
		return Updated{Deferral: &Deferral{}, Reason: text.Join(": ", "no longer deferred", reason)}
	}
	until = until.UTC().Truncate(time.Second)
	return Updated{Deferral: &Deferral{until, reason}, Reason: text.Join(": ", "deferred until "+until.Format(time.RFC3339), reason)}
}

// Deferrable returns an error unless c is work that could yet be handed out.
func (c Card) Deferrable() error {
	switch {
	case c.IsRetired():
		return fault.Usage(fault.CodeRetired, "card %s is retired, so there is nothing to defer", c.Callsign()).
			WithHint("run `dipper card restore %s` first", c.Callsign())
	case c.Status().Finishes():
		return fault.Usage(fault.CodeDone, "the work on card %s is finished (%s), so there is nothing to defer", c.Callsign(), c.Status()).
			WithHint("send it back first, with `dipper card reject %s --reason TEXT`", c.Callsign())
	}
	return nil
}

// DeferredAt returns the card's own deferral if it still holds at now, or else zero.
func (c Card) DeferredAt(now time.Time) Deferral {
	if d := c.Deferral.Value(); d.Until.After(now) {
		return d
	}
	return Deferral{}
}

// DeferredBy returns those of a card and its ancestors that are deferred.
func DeferredBy(g Graph, id string) []string {
	lineage := append([]string{id}, Ancestors(g, id)...)
	return slices.DeleteFunc(lineage, func(member string) bool { return !g.Node(member).Deferred })
}
