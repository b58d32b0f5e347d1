package index

import (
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
	// state is nil if no event has ever applied.
	state    []byte
	entry    entry
	terms    terms
	share    int64
	problems []Problem
	// err says that a state could not be decoded or encoded.
	err error
}

// fold applies events, which are in order, to a stored state that they extend,
// or with none replays them as the subject's whole history.
func fold(subject event.Subject, start []byte, stored []Stored) *folding {
	events := make([]event.Event, len(stored))
	for i, s := range stored {
		events[i] = s.Event
	}
	f := &folding{clock: events[0].Clock, last: events[len(events)-1]}
	f.state, f.entry, f.err = folderOf(subject.Kind()).fold(start, func(apply applier) {
		next := 0
		f.heads = event.Replay(events, func(e event.Event, saw event.Saw) {
			if start != nil {
				saw = event.SawAll
			}
			if err := apply(e, saw); err != nil {
				f.problems = append(f.problems, Problem{Card: e.Card, Path: stored[next].Path, Line: stored[next].Line, Message: err.Error()})
			}
			next++
		})
	})
	f.terms, f.share = f.entry.found.terms(), share(subject, f.entry.revision)
	return f
}

// share is a subject's part in the project's revision.
func share(subject event.Subject, revision string) int64 {
	if revision == "" {
		return 0
	}
	n, _ := strconv.ParseUint(digest.Of([]string{string(subject), revision}), 16, 64) // A digest is 16 hex digits.
	return int64(n)
}
