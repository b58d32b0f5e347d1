package card

import (
	"cmp"
	"encoding/json"
	"fmt"

	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/rules/fingerprint"
)

// EvidenceKind is the kind of the subject of a piece of evidence.
const EvidenceKind = "evidence"

const (
	typeReported = "evidence-reported"
	typeRan      = "evidence-proven"
)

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
func (Reported) EventType() string { return typeReported }

// Draft returns the event that stores r under id, for a card or for none.
func (r Reported) Draft(id, card string) event.Draft {
	return event.Draft{Subject: event.About(EvidenceKind, id), Card: card, Payload: r}
}

// A report is the data of a Reported event.
type report struct {
	Reported
	Fingerprint fingerprint.Fingerprint `json:"fingerprint,omitzero"`
}

// DraftOn is Draft for a report about the code that f names.
func (r Reported) DraftOn(id, card string, f fingerprint.Fingerprint) event.Draft {
	d := r.Draft(id, card)
	d.Payload = report{r, f}
	return d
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
	// Fingerprint names the content that the card's paths had, if that is known.
	Fingerprint fingerprint.Fingerprint `json:"fingerprint,omitzero"`
	// Run is nil unless Dipper ran the command itself.
	*Run
	// Retracted is true once it has been withdrawn from briefs and search.
	Retracted bool `json:"retracted,omitempty"`
}

// Retract returns the event that withdraws v.
func (v Evidence) Retract(reason string) event.Draft {
	return event.Retract(event.About(EvidenceKind, v.ID), v.Card, typeReported, reason)
}

// Apply folds e into v.
func (v *Evidence) Apply(e event.Event, _ event.Saw) error {
	switch e.Type {
	case typeReported:
		if _, ok := event.RetractionIn(e); ok {
			v.Retracted = true
			if v.Run != nil {
				v.Void = "it was retracted"
			}
			return nil
		}
		return event.With(e, func(r report) {
			*v = Evidence{ID: e.Subject.ID(), Card: e.Card, Stamp: e.Stamp(), Reported: r.Reported, Fingerprint: r.Fingerprint}
		})
	case typeRan:
		// A missing exit code must not read as 0.
		r := Ran{ExitCode: -1}
		if err := json.Unmarshal(e.Data, &r); err != nil {
			return fmt.Errorf("read %s: %w", e.Type, err)
		}
		*v = r.Evidence(e.Subject.ID(), e.Card, e.Stamp())
		return nil
	}
	return event.Unknown(e)
}

// Subject says what the evidence is of: the command, and for a report what was told of it.
func (v Evidence) Subject() string {
	switch {
	case v.Run == nil:
		return cmp.Or(v.String(), text.Line(v.Output, 200))
	case v.Dir != "":
		return v.Command + " (in " + v.Dir + ")"
	}
	return v.Command
}

// DescribeEvidence says what an event of evidence told.
func DescribeEvidence(e event.Event) string {
	if r, ok := event.RetractionIn(e); ok {
		return r.String()
	}
	var v Evidence
	if v.Apply(e, event.SawAll) != nil {
		return ""
	}
	if v.Run == nil {
		return v.Subject()
	}
	return v.Subject() + ": " + v.Outcome()
}
