package cards

import (
	"fmt"

	"github.com/dipper/dipper/internal/text"
	"github.com/dipper/dipper/memory/event"
)

// EvidenceKind is the kind of the subject of a piece of evidence.
const EvidenceKind = "evidence"

// Reported is the event in which a caller tells of a result. Dipper did not
// see it, so it proves nothing.
type Reported struct {
	Command string `json:"command,omitempty"`
	// ExitCode is nil if the caller gave none.
	ExitCode *int   `json:"exitCode,omitempty"`
	Summary  string `json:"summary,omitempty"`
	Source   string `json:"source,omitempty"`
	Output   string `json:"output,omitempty"`
}

// EventType implements event.Payload.
func (Reported) EventType() string { return "evidence-reported" }

// Draft returns the event that stores r under id, for a card or for none.
func (r Reported) Draft(id, card string) event.Draft {
	return event.Draft{Subject: event.About(EvidenceKind, id), Card: card, Payload: r}
}

// String says in a line what was reported.
func (r Reported) String() string {
	run := r.Command
	if r.ExitCode != nil {
		run = text.Join(" ", run, fmt.Sprintf("(exit %d)", *r.ExitCode))
	}
	return text.Join(": ", run, r.Summary)
}

// Evidence is the fold of one piece of evidence.
type Evidence struct {
	ID   string `json:"id"`
	Card string `json:"card,omitempty"`
	event.Stamp
	Reported
}

// Apply folds e into v.
func (v *Evidence) Apply(e event.Event, _ event.Saw) error {
	if e.Type != v.EventType() {
		return event.Unknown(e)
	}
	return event.With(e, func(r Reported) { *v = Evidence{e.Subject.ID(), e.Card, e.Stamp(), r} })
}

// DescribeEvidence says what an event of evidence told.
func DescribeEvidence(e event.Event) string { return event.Say(e, Reported.String) }
