package note

import (
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/rules/fingerprint"
)

// Added is the event that makes a note.
type Added struct {
	Kind       Kind                    `json:"kind"`
	Text       string                  `json:"text"`
	Paths      []string                `json:"paths,omitempty"`
	Supersedes string                  `json:"supersedes,omitempty"`
	Anchor     fingerprint.Fingerprint `json:"anchor,omitzero"`
	WrittenOn  Origin                  `json:"writtenOn,omitzero"`
	// Rule makes a decision a rule. The first release leaves a kind that it does
	// not know out of its briefs, so a rule is stored as one that it shows.
	Rule bool `json:"rule,omitempty"`
}

func (a Added) kind() Kind {
	if a.Rule {
		return Rule
	}
	return a.Kind
}

// Confirmed is the event that says a note still holds, of the content that
// Anchor names. The anchor's paths become the note's.
type Confirmed struct {
	Anchor    fingerprint.Fingerprint `json:"anchor"`
	WrittenOn Origin                  `json:"writtenOn,omitzero"`
}

// Superseded is the event that replaces a note with a newer one.
type Superseded struct {
	By string `json:"by"`
}

// Answered is the event that answers a question.
type Answered struct {
	Text string `json:"text"`
}

// Retracted is the event that withdraws a note.
type Retracted struct {
	Reason string `json:"reason,omitempty"`
}

const (
	typeAdded      = "note-added"
	typeSuperseded = "note-superseded"
	typeConfirmed  = "note-confirmed"
	typeAnswered   = "note-answered"
	typeRetracted  = "note-retracted"
)

// EventType implements event.Payload.
func (Added) EventType() string { return typeAdded }

// EventType implements event.Payload.
func (Superseded) EventType() string { return typeSuperseded }

// EventType implements event.Payload.
func (Answered) EventType() string { return typeAnswered }

// EventType implements event.Payload.
func (Retracted) EventType() string { return typeRetracted }

// EventType implements event.Payload.
func (Confirmed) EventType() string { return typeConfirmed }

// Describe says what an event of a note did.
func Describe(e event.Event) string {
	note := "note " + Short(e.Subject.ID())
	switch e.Type {
	case typeAdded:
		return event.Say(e, func(a Added) string { return string(a.kind()) + ": " + a.Text })
	case typeSuperseded:
		return event.Say(e, func(s Superseded) string { return note + " gave way to " + Short(s.By) })
	case typeConfirmed:
		return "confirmed " + note
	case typeAnswered:
		return event.Say(e, func(a Answered) string { return "answer to " + note + ": " + a.Text })
	case typeRetracted:
		return event.Say(e, func(r Retracted) string { return text.Join(": ", "retracted "+note, r.Reason) })
	}
	return ""
}
