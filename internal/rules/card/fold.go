package card

import (
	"fmt"

	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/event"
)

const (
	typeCreated     = "card-created"
	typeUpdated     = "card-updated"
	typeStatus      = "status-changed"
	typeAccepted    = "accepted"
	typeInvalidated = "acceptance-invalidated"
	typeRetired     = "retired"
	typeRestored    = "restored"
	typeStarted     = "work-started"
	typeResumed     = "work-resumed"
	typeEnded       = "work-ended"
)

// A cardEvent is a payload that knows its effect on a card, and how to tell of it.
type cardEvent interface {
	event.Payload
	apply(c *Card, e event.Event, saw event.Saw)
	describe() string
}

func decode(e event.Event) (cardEvent, error) {
	switch e.Type {
	case typeCreated:
		return decodeAs[Created](e)
	case typeUpdated:
		return decodeAs[Updated](e)
	case typeStatus:
		return decodeAs[StatusChanged](e)
	case typeAccepted:
		return decodeAs[Accepted](e)
	case typeInvalidated:
		return decodeAs[Invalidated](e)
	case typeRetired:
		return decodeAs[Retired](e)
	case typeRestored:
		return decodeAs[Restored](e)
	case typeStarted:
		return decodeAs[WorkStarted](e)
	case typeResumed:
		return decodeAs[WorkResumed](e)
	case typeEnded:
		return decodeAs[WorkEnded](e)
	}
	return nil, event.Unknown(e)
}

func decodeAs[P cardEvent](e event.Event) (decoded cardEvent, err error) {
	err = event.With(e, func(p P) { decoded = p })
	return decoded, err
}

// Apply folds e into c. An event that it cannot use changes nothing, and the
// error says why.
func (c *Card) Apply(e event.Event, saw event.Saw) error {
	p, err := decode(e)
	if err != nil {
		return err
	}
	if s, ok := p.(StatusChanged); ok && !s.Status.known() {
		return fmt.Errorf("status %q is unknown to this version of Dipper", text.Clip(string(s.Status), 60))
	}
	c.ID, c.Updated = e.Subject.ID(), e.Stamp()
	p.apply(c, e, saw)
	return nil
}

// Describe says what an event of a card did.
func Describe(e event.Event) string {
	p, err := decode(e)
	if err != nil {
		return ""
	}
	return p.describe()
}
