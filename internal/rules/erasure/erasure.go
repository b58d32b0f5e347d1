// Package erasure takes text out of stored events, and joins two copies of a
// project of which one has erased what the other still holds.
//
// An erased event keeps its id, clock and place, so every fold keeps its shape.
// Only its text changes, and its line says that it did.
package erasure

import (
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/event"
)

// SubjectKind is the kind of an erasure's subject.
const SubjectKind = "erasure"

// Mark stands where text was erased.
const Mark = "[erased]"

// nameMark is Mark in the name of a document or a star, which cannot hold brackets.
const nameMark = "erased"

// Erased is the event that tells of an erasure. It holds neither the text nor
// anything that was derived from it.
type Erased struct {
	Reason string `json:"reason"`
	// Events holds the id of each event that was changed.
	Events []string `json:"events"`
}

// EventType implements event.Payload.
func (Erased) EventType() string { return "erased" }

// An Erasure is the fold of one erasure's event.
type Erasure struct {
	ID string `json:"id"`
	event.Stamp
	Reason string `json:"reason"`
	// Events counts those that were changed.
	Events int `json:"events"`
}

// Apply folds e into r.
func (r *Erasure) Apply(e event.Event, _ event.Saw) error {
	if e.Type != (Erased{}).EventType() {
		return event.Unknown(e)
	}
	return event.With(e, func(p Erased) { *r = Erasure{e.Subject.ID(), e.Stamp(), p.Reason, len(p.Events)} })
}

// Describe says what the event of an erasure did.
func Describe(e event.Event) string {
	return event.Say(e, func(p Erased) string {
		return text.Join(": ", "erased text in "+text.Count(len(p.Events), "event"), p.Reason)
	})
}

// Files holds the content of a store's files of events, by path.
type Files map[string][]byte

// Erasures returns those that the files tell of, in order of id.
func (f Files) Erasures() []Erasure {
	var found []Erasure
	for _, l := range f.linesWith(`"` + SubjectKind + `:`) {
		var r Erasure
		e, err := event.Parse(l.was)
		if err == nil && e.Subject.Kind() == SubjectKind && r.Apply(e, event.SawAll) == nil {
			found = append(found, r)
		}
	}
	slices.SortStableFunc(found, func(a, b Erasure) int { return strings.Compare(a.ID, b.ID) })
	return slices.CompactFunc(found, func(a, b Erasure) bool { return a.ID == b.ID })
}

// A Generation is the sorted ids of the erasures that a store has been through.
// Two stores can share history only if theirs are equal.
type Generation []string

// Generation returns the generation to which the files belong.
func (f Files) Generation() Generation {
	var g Generation
	for _, r := range f.Erasures() {
		g = append(g, r.ID)
	}
	return g
}

// Covers reports whether g has been through every erasure of other.
func (g Generation) Covers(other Generation) bool { return len(event.Without(other, g)) == 0 }
