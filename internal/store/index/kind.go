package index

import (
	"encoding/json"

	fastjson "github.com/segmentio/encoding/json"

	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/event"
)

// A Kind is one kind of subject, whose events fold into a state of type S.
type Kind[S any] struct {
	name string
	// apply folds one event. If it returns an error, it has changed nothing that
	// matters, and the event is reported as a problem.
	apply func(*S, event.Event, event.Saw) error
	// entry says how a state is found, searched and brought to a person's notice.
	entry func(S) entry
	// describe says in words what one event did.
	describe func(event.Event) string
}

// An entry is how a subject is filed. It must follow from the state alone.
type entry struct {
	// card, tag and live are what a Filter selects by.
	card, tag string
	live      bool
	// keys are further names by which Keyed finds the subject.
	keys []string
	// revision, if set, counts towards the project's revision.
	revision string
	found    found
	waiting  []Waiting
	// listing is set for cards, and queue for the queue.
	listing *listing
	queue   *card.Queue
}

// A someKind is a Kind whose state type is no longer of interest.
type someKind interface {
	kindName() string
	// fold lets run apply events to a stored state, which may be empty. It
	// returns the new state, or nil if no event has ever applied.
	fold(state []byte, run func(apply applier)) ([]byte, entry, error)
	entryOf(v *View, state []byte) entry
	say(event.Event) string
}

type applier func(event.Event, event.Saw) error

func (k Kind[S]) kindName() string { return k.name }

func (k Kind[S]) say(e event.Event) string { return k.describe(e) }

func (k Kind[S]) entryOf(v *View, state []byte) entry { return k.entry(decode[S](v, state)) }

// entryOf returns how a stored state is filed.
func (v *View) entryOf(kind string, state []byte) entry {
	if len(state) == 0 {
		return entry{}
	}
	return kindNamed(kind).entryOf(v, state)
}

func (k Kind[S]) fold(state []byte, run func(apply applier)) ([]byte, entry, error) {
	var s S
	exists := len(state) > 0
	if exists {
		if err := fastjson.Unmarshal(state, &s); err != nil {
			return nil, entry{}, err
		}
	}
	run(func(e event.Event, saw event.Saw) error {
		err := k.apply(&s, e, saw)
		exists = exists || err == nil
		return err
	})
	if !exists {
		return nil, entry{}, nil
	}
	state, err := json.Marshal(&s)
	return state, k.entry(s), err
}

// unknownKind folds the subjects of a newer version: every event is a problem.
func unknownKind() someKind {
	return Kind[struct{}]{
		apply:    func(_ *struct{}, e event.Event, _ event.Saw) error { return event.Unknown(e) },
		describe: func(event.Event) string { return "" },
	}
}

func kindNamed(kind string) someKind {
	for _, k := range kinds() {
		if k.kindName() == kind {
			return k
		}
	}
	return unknownKind()
}

// Describe says in words what an event did, or nothing if its type is unknown.
func Describe(e event.Event) string { return kindNamed(e.Subject.Kind()).say(e) }

func (k Kind[S]) states(v *View, query string, args ...any) []S {
	var states []S
	for scan := range v.rows(query, args...) {
		states = append(states, *new(S))
		scan(stateOf(&states[len(states)-1]))
	}
	return states
}

// Get returns the subject with this id, or zero and false.
func (k Kind[S]) Get(v *View, id string) (S, bool) {
	if !v.mayHold(event.About(k.name, id)) {
		return first[S](nil)
	}
	return first(k.states(v, "SELECT state FROM subjects WHERE kind = ? AND id = ? AND state IS NOT NULL", k.name, id))
}

func first[S any](states []S) (s S, ok bool) {
	if len(states) == 0 {
		return s, false
	}
	return states[0], true
}

// Starting returns up to limit subjects whose ids start with prefix.
func (k Kind[S]) Starting(v *View, prefix string, limit int) []S {
	return k.states(v, "SELECT state FROM subjects WHERE kind = ? AND id >= ? AND id < ? AND state IS NOT NULL ORDER BY id LIMIT ?",
		k.name, prefix, prefix+lastRune, limit)
}

// Keyed returns the subjects filed under key, newest first.
func (k Kind[S]) Keyed(v *View, key string, page Page) []S {
	return k.states(v, "SELECT state FROM keys CROSS JOIN subjects USING (sid) WHERE key = ? AND kind = ?"+
		" ORDER BY keys.clock DESC, id DESC"+page.sql(), key, k.name)
}

// KeyedFrom returns up to limit subjects filed under a key that starts with prefix.
func (k Kind[S]) KeyedFrom(v *View, prefix string, limit int) []S {
	return k.states(v, "SELECT state FROM subjects WHERE +kind = ? AND sid IN (SELECT sid FROM keys WHERE key >= ? AND key < ?)"+
		" ORDER BY clock, id LIMIT ?", k.name, prefix, prefix+lastRune, limit)
}

// Newest returns the newest subject filed under key, or zero and false.
func (k Kind[S]) Newest(v *View, key string) (S, bool) { return first(k.Keyed(v, key, Page{Limit: 1})) }

// A Filter selects subjects of one kind. Its zero value selects the live ones.
type Filter struct {
	// Card keeps those of one card; ProjectWide keeps those of none.
	Card        string
	ProjectWide bool
	Tag         string
	// Dead adds those that were superseded, retracted or removed.
	Dead bool
	// OldestFirst reverses the usual order.
	OldestFirst bool
}

func (f Filter) from(kind string) (string, []any) {
	var w where
	w.and("kind = ?", kind)
	table := "subjects INDEXED BY subjects_in_order"
	if f.Card != "" || f.ProjectWide {
		table = "subjects INDEXED BY subjects_of_card"
		w.and("card = ?", f.Card)
	}
	if f.Dead {
		w.and("live IN (0, 1)") // It is null where no event applied.
	} else {
		w.and("live = 1")
	}
	if f.Tag != "" {
		// The second half lets SQLite use the partial index.
		table = "subjects INDEXED BY subjects_of_tag"
		w.and("tag = ? AND tag != ''", f.Tag)
	}
	return table + w.sql(), w.args
}

// List returns a page of the subjects that f selects.
func (k Kind[S]) List(v *View, f Filter, page Page) []S {
	order := " ORDER BY clock DESC, id DESC"
	if f.OldestFirst {
		order = " ORDER BY clock, id"
	}
	from, args := f.from(k.name)
	return k.states(v, "SELECT state FROM "+from+order+page.sql(), args...)
}

// Latest returns the newest subject that f selects, or zero and false.
func (k Kind[S]) Latest(v *View, f Filter) (S, bool) { return first(k.List(v, f, Page{Limit: 1})) }

// Count returns how many subjects f selects.
func (k Kind[S]) Count(v *View, f Filter) int {
	from, args := f.from(k.name)
	return v.count(from, args...)
}
