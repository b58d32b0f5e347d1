package star

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dipper/dipper/internal/base/digest"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/rules/fingerprint"
)

// EvidenceKind is the kind of the subject of a line of evidence.
const EvidenceKind = "star-evidence"

// Seen is the event in which a caller tells of a result that bears on a star.
type Seen struct {
	Star string `json:"star"`
	Text string `json:"text"`
	// Requirement is the words of the one that it is for, if any. A number would
	// point at another once the star is edited.
	Requirement string                  `json:"requirement,omitempty"`
	Fingerprint fingerprint.Fingerprint `json:"fingerprint"`
}

// EventType implements event.Payload.
func (Seen) EventType() string { return "star-evidence-added" }

// Evidence is the fold of one line of evidence.
type Evidence struct {
	ID string `json:"id"`
	event.Stamp
	Seen
}

// Apply folds e into v.
func (v *Evidence) Apply(e event.Event, _ event.Saw) error {
	if e.Type != v.EventType() {
		return event.Unknown(e)
	}
	return event.With(e, func(s Seen) { *v = Evidence{e.Subject.ID(), e.Stamp(), s} })
}

// Digest is equal for lines in which one actor says one thing of the same code.
func (v Evidence) Digest() string {
	return digest.Of([]string{v.Star, v.Actor, v.Text, v.Requirement, v.Fingerprint.Digest})
}

// DescribeEvidence says what an event of evidence told.
func DescribeEvidence(e event.Event) string {
	return event.Say(e, func(s Seen) string { return "evidence for star " + s.Star + ": " + s.Text })
}

// Number returns the place of a requirement in s, from 1, or 0 if s lacks it.
func (s Star) Number(requirement string) int { return slices.Index(s.Requirements, requirement) + 1 }

// Cite writes a line of evidence for a judge of s, given whether the code is still what it was seen on.
func (s Star) Cite(v Evidence, code fingerprint.State) string {
	about, age := "", ""
	if n := s.Number(v.Requirement); n > 0 {
		about = fmt.Sprintf("for requirement %d", n)
	} else if v.Requirement != "" {
		about = "for a requirement that the star no longer has"
	}
	switch code {
	case fingerprint.Stale:
		age = "the code has changed since"
	case fingerprint.Unknown:
		age = "the code may have changed since"
	case fingerprint.Fresh:
	}
	return fmt.Sprintf("[%s] %s", text.Join("; ", text.Line(v.Actor, 80), v.Time.Format(time.RFC3339), about, age), text.Hang(v.Text))
}

// A Dossier is what a judge is told of the run.
type Dossier struct {
	// Standings tells which requirements a proof has settled.
	Standings []Standing
	// State is the caller's own account.
	State string
	// Evidence is cited lines, oldest first.
	Evidence []string
}

// Open returns the requirements that are left to the judge.
func (d Dossier) Open() []Standing {
	return slices.DeleteFunc(slices.Clone(d.Standings), func(r Standing) bool { return r.Status == Proven })
}

// String writes the dossier as one text.
func (d Dossier) String() string {
	var evidence, proven string
	if len(d.Evidence) > 0 {
		evidence = "Evidence recorded during the run, oldest first:\n- " + strings.Join(d.Evidence, "\n- ")
	}
	for _, r := range d.Standings {
		if r.Status == Proven {
			proven += fmt.Sprintf("\n- requirement %d: %s", r.Number, text.Hang(r.Requirement))
		}
	}
	if proven != "" {
		proven = "Proven just now by a command that the gate ran, and not in question:" + proven
	}
	return text.Join("\n\n", d.State, evidence, proven)
}
