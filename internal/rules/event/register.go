package event

import (
	"reflect"
	"slices"
)

// A Register is a single-valued field. It keeps every write that no later
// write has seen, so concurrent values survive side by side, in event order.
type Register[T any] []Write[T]

// A Write is one value of a Register, with where it came from.
type Write[T any] struct {
	Value T      `json:"value"`
	Event string `json:"event"`
	Actor string `json:"actor"`
	Behalf
}

// Who names the writer, with whose agent it is.
func (w Write[T]) Who() string { return w.Qualify(w.Actor) }

// Set records that e wrote v, replacing the values its writer had seen.
func (r *Register[T]) Set(e Event, saw Saw, v T) {
	r.Clear(saw)
	*r = append(*r, Write[T]{Value: v, Event: e.ID, Actor: e.Actor, Behalf: e.Behalf})
}

// Clear drops the values that a writer had seen.
func (r *Register[T]) Clear(saw Saw) {
	*r = slices.DeleteFunc(*r, func(w Write[T]) bool { return saw(w.Event) })
}

// Value returns the value that every replica shows, or zero if there is none.
func (r Register[T]) Value() T { return r.Last().Value }

// Last returns the write behind Value.
func (r Register[T]) Last() Write[T] {
	if len(r) == 0 {
		return Write[T]{}
	}
	return r[len(r)-1]
}

// Conflicted reports whether concurrent writers left different values.
func (r Register[T]) Conflicted() bool {
	return len(r) > 1 && slices.ContainsFunc(r, func(w Write[T]) bool {
		return !reflect.DeepEqual(w.Value, r.Value())
	})
}

// A Conflict is a field that holds several values. The first is the one shown.
type Conflict struct {
	Field  string          `json:"field"`
	Values []Write[string] `json:"values"`
}

// Conflict returns the field's conflict, or nothing, with each value put into
// words by show.
func (r Register[T]) Conflict(field string, show func(T) string) []Conflict {
	if !r.Conflicted() {
		return nil
	}
	c := Conflict{Field: field}
	for _, w := range slices.Backward(r) {
		c.Values = append(c.Values, Write[string]{Value: show(w.Value), Event: w.Event, Actor: w.Actor, Behalf: w.Behalf})
	}
	return []Conflict{c}
}

// Verbatim shows a text value as it is.
func Verbatim[T ~string](s T) string { return string(s) }
