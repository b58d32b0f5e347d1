package index

import (
	"fmt"
	"strconv"

	"github.com/dipper/dipper/internal/base/digest"
	"github.com/dipper/dipper/internal/rules/event"
)

// A folding is what a subject's events come to.
type folding struct {
	// clock is that of the first event that was folded.
	clock int64
	// last is the last of them.
	last  event.Event
	heads []string
	// state is nil if no event has ever applied, or if the subject cannot be folded.
	state    []byte
	entry    entry
	terms    terms
	share    int64
	problems []Problem
}

// fold applies events, which are in order, to a stored state that they extend,
// or with none replays them as the subject's whole history.
func fold(subject event.Subject, start []byte, stored []Stored) *folding {
	events := make([]event.Event, len(stored))
	for i, s := range stored {
		events[i] = s.Event
	}
	f := &folding{clock: events[0].Clock, last: events[len(events)-1]}
	if err := f.replay(subject, start, events, stored); err != nil {
		// Events come from other machines, so whatever they hold must not fail the
		// update. The subject is set aside, and its next event tries it again.
		last := stored[len(stored)-1]
		f.state, f.entry = nil, entry{}
		f.heads = event.Replay(events, func(event.Event, event.Saw) {})
		f.problems = []Problem{last.problem(fmt.Errorf("%s cannot be shown; its events are kept: %w", subject, err))}
	}
	f.terms = f.entry.found.terms()
	f.share = share(subject, f.entry.revision)
	return f
}

// replay sets the state, entry, heads and problems. It fails if the rules panic,
// or come to a state that cannot be stored.
func (f *folding) replay(subject event.Subject, start []byte, events []event.Event, stored []Stored) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	f.state, f.entry, err = kindNamed(subject.Kind()).fold(start, func(apply applier) {
		next := 0
		f.heads = event.Replay(events, func(e event.Event, saw event.Saw) {
			if start != nil {
				saw = event.SawAll
			}
			if err := apply(e, saw); err != nil {
				f.problems = append(f.problems, stored[next].problem(err))
			}
			next++
		})
	})
	return err
}

func (s Stored) problem(err error) Problem {
	return Problem{Card: s.Card, Path: s.Path, Line: s.Line, Message: err.Error()}
}

// share is a subject's part in the project's revision.
func share(subject event.Subject, revision string) int64 {
	if revision == "" {
		return 0
	}
	n, _ := strconv.ParseUint(digest.Of([]string{string(subject), revision}), 16, 64) // A digest is 16 hex digits.
	return int64(n)
}
