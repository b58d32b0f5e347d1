// Package ledger remembers what another tool last said of each record that was
// imported from it, so that a later import can tell the source's changes from
// local ones, and a newer export from an older.
package ledger

import (
	"cmp"
	"fmt"
	"time"

	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/event"
)

// SubjectKind is the kind of a ledger's subject. There is one for each source.
const SubjectKind = "import"

// WholeText is the key in a Mark's Notes of the note that stands for the record itself.
const WholeText = "text"

// A Mark is what a source last said of one record.
type Mark struct {
	// Versions holds a digest of each version that was imported, the latest last.
	Versions []string `json:"versions"`
	// Changed is when the source last changed the record, if it says.
	Changed time.Time `json:"changed,omitzero"`
	// Facts holds a short digest of each value that the source gave.
	Facts string `json:"facts,omitempty"`
	// Notes holds the id of the note that each of the record's texts became.
	Notes map[string]string `json:"notes,omitempty"`
	// Document is the name that the record has in the Library, if it is a document.
	Document string `json:"document,omitempty"`
}

// Version returns the latest version, or "" if the record was never imported.
func (m Mark) Version() string {
	if len(m.Versions) == 0 {
		return ""
	}
	return m.Versions[len(m.Versions)-1]
}

// Recorded is the event that marks some of the records of one import.
type Recorded struct {
	Format    string `json:"format"`
	Namespace string `json:"namespace,omitempty"`
	// Project is the id from which the ids of imported things derive. It outlives
	// a restore into another project.
	Project string `json:"project"`
	// AsOf is the latest time of a change anywhere in the source.
	AsOf time.Time `json:"asOf,omitzero"`
	// Marks are by the record's name in the source.
	Marks map[string]Mark `json:"marks,omitempty"`
}

// EventType implements event.Payload.
func (Recorded) EventType() string { return "import-recorded" }

// Times implements event.Timed.
func (r Recorded) Times() []time.Time {
	times := []time.Time{r.AsOf}
	for _, m := range r.Marks {
		times = append(times, m.Changed)
	}
	return times
}

// A Ledger is the fold of all that was recorded of one source.
type Ledger Recorded

// Apply folds e into l. Of two marks of a record, the one that the source
// changed later stands.
func (l *Ledger) Apply(e event.Event, _ event.Saw) error {
	if e.Type != (Recorded{}).EventType() {
		return event.Unknown(e)
	}
	return event.With(e, func(r Recorded) {
		l.Format = r.Format
		l.Namespace = r.Namespace
		l.Project = cmp.Or(l.Project, r.Project)
		if r.AsOf.After(l.AsOf) {
			l.AsOf = r.AsOf
		}
		if l.Marks == nil {
			l.Marks = map[string]Mark{}
		}
		for name, m := range r.Marks {
			if !m.Changed.Before(l.Marks[name].Changed) {
				l.Marks[name] = m
			}
		}
	})
}

// Describe says what an event of a ledger did.
func Describe(e event.Event) string {
	return event.Say(e, func(r Recorded) string {
		return fmt.Sprintf("imported %s from %s", text.Count(len(r.Marks), "record"), r.Format)
	})
}
