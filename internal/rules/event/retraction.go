package event

import (
	"bytes"
	"encoding/json"

	"github.com/dipper/dipper/internal/base/text"
)

// A Retraction withdraws a checkpoint, a handoff or a piece of evidence.
//
// It has the type of an event that records such an item. The first release does
// not know the key "retracted", and so shows Summary in place of what was recorded.
type Retraction struct {
	Type      string `json:"-"`
	Summary   string `json:"summary"`
	Retracted bool   `json:"retracted"`
	Reason    string `json:"reason,omitempty"`
}

// RetractedText stands where a retracted text stood.
const RetractedText = "(retracted)"

// EventType implements Payload.
func (r Retraction) EventType() string { return r.Type }

// Retract returns the event, of the given type, that withdraws a subject of a card.
func Retract(subject Subject, card, eventType, reason string) Draft {
	return Draft{Subject: subject, Card: card, Payload: Retraction{eventType, RetractedText, true, reason}}
}

// RetractionIn returns the retraction that e holds, or false if it is none.
func RetractionIn(e Event) (Retraction, bool) {
	var r Retraction
	// Nearly all events are none, and should not be decoded twice.
	if !bytes.Contains(e.Data, []byte(`"retracted"`)) {
		return r, false
	}
	err := json.Unmarshal(e.Data, &r)
	return r, err == nil && r.Retracted
}

// String says what happened, for a history.
func (r Retraction) String() string { return text.Join(": ", "retracted", r.Reason) }
