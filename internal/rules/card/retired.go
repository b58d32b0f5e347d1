package card

import (
	"strings"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/rules/event"
)

// Retired is the event that hides a card from unfinished work. It neither
// deletes the card nor marks it done.
type Retired struct {
	Reason      string `json:"reason"`
	Replacement string `json:"replacement,omitempty"`
}

// EventType implements event.Payload.
func (Retired) EventType() string { return typeRetired }

// Retire returns the event that retires c. replacement is a card's id, or empty.
func (c Card) Retire(reason, replacement string) (Retired, error) {
	if strings.TrimSpace(reason) == "" {
		return Retired{}, fault.Usage(fault.CodeInvalidInput, "retiring a card needs a reason").
			WithHint("run `dipper card retire %s --reason TEXT`", c.Callsign())
	}
	if replacement == c.ID {
		return Retired{}, fault.Usage(fault.CodeInvalidInput, "card %s cannot replace itself", c.Callsign()).
			WithHint("name another card, or leave out --replacement")
	}
	return Retired{reason, replacement}, nil
}

// IsRetired reports whether c is shown as retired.
func (c Card) IsRetired() bool { return c.Retirement.Value() }

func (p Retired) apply(c *Card, e event.Event, saw event.Saw) {
	c.Retirement.Set(e, saw, true)
	c.Retired = p
	c.Claim.Clear(saw)
	c.Delivered.Clear(saw)
}

func (p Retired) describe() string {
	if p.Replacement == "" {
		return p.Reason
	}
	return p.Reason + " (replaced by " + Callsign(p.Replacement) + ")"
}

// Restored is the event that brings a retired card back, with the status it had.
type Restored struct {
	Reason string `json:"reason,omitempty"`
}

// EventType implements event.Payload.
func (Restored) EventType() string { return typeRestored }

func (Restored) apply(c *Card, e event.Event, saw event.Saw) {
	c.Retirement.Set(e, saw, false)
	c.Retired = Retired{}
}

func (p Restored) describe() string { return p.Reason }
