package index

import (
	"bytes"
	"cmp"
	"errors"
	"slices"

	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/store/gitstore"
)

// A batch is the content of some files, with all the work done on it that needs
// no database.
type batch struct {
	arrivals []*arrival
	of       map[event.Subject]*arrival
	problems []Problem
	size     int
}

// An arrival is the events of one subject in a batch.
type arrival struct {
	subject event.Subject
	// events are in order, and each has an id of its own, once the batch is sealed.
	events []Stored
	// alone is what they come to if the subject has no others. It is nil if they
	// say that it has.
	alone *folding
}

// mostProblems is how many damaged lines of one file are reported.
const mostProblems = 20

// batchSize is how many bytes of events to take in next, after so many. Small
// batches get SQLite to work early. Larger ones follow, since a subject that
// keeps growing has its whole state written once in each. A batch takes
// several times its size in memory, and four may be in hand at a time.
func batchSize(taken int) int { return min(max(taken/16, 384<<10), 2<<20) }

func newBatch() *batch { return &batch{of: map[event.Subject]*arrival{}} }

func (b *batch) add(f gitstore.File) {
	if f.Problem != nil {
		b.problems = append(b.problems, Problem{Path: f.Path, Message: f.Problem.Error()})
		return
	}
	problems := 0
	for line, raw := range f.Lines() {
		e, err := event.Parse(raw)
		if err != nil {
			problems++
			if problems <= mostProblems {
				b.problems = append(b.problems, Problem{Path: f.Path, Line: line, Message: err.Error()})
			}
			continue
		}
		a := b.of[e.Subject]
		if a == nil {
			a = &arrival{subject: e.Subject}
			b.of[e.Subject] = a
			b.arrivals = append(b.arrivals, a)
		}
		a.events = append(a.events, Stored{Event: e, Path: f.Path, Line: line, Raw: raw})
	}
	b.size += len(f.Content)
}

func (b *batch) seal() *batch {
	for _, a := range b.arrivals {
		slices.SortFunc(a.events, func(x, y Stored) int { return cmp.Or(cmp.Compare(x.ID, y.ID), precedence(x, y)) })
		a.events = slices.CompactFunc(a.events, func(x, y Stored) bool { return x.ID == y.ID })
		slices.SortFunc(a.events, func(x, y Stored) int { return event.Compare(x.Event, y.Event) })
		if len(a.events[0].After) == 0 {
			a.alone = fold(a.subject, nil, a.events)
		}
	}
	return b
}

// precedence orders two events with one id. Every replica keeps the first.
func precedence(a, b Stored) int {
	if a.Clock != b.Clock {
		return cmp.Compare(a.Clock, b.Clock)
	}
	return cmp.Or(bytes.Compare(a.Raw, b.Raw), cmp.Compare(a.Path, b.Path), a.Line-b.Line)
}

// A source hands files to visit, until that fails.
type source func(visit func(gitstore.File) error) error

// errUnwanted stops a source whose files are no longer taken.
var errUnwanted = errors.New("the update has ended")

// readAhead hands the files of a source to take in batches. SQLite works on one
// thread, so the next batches are made ready on another.
func readAhead(files source, take func(*batch) error) error {
	ready := make(chan *batch, 2)
	ended := make(chan struct{})
	var readErr, takeErr error
	go func() {
		defer close(ready)
		b, taken := newBatch(), 0
		readErr = files(func(f gitstore.File) error {
			b.add(f)
			if b.size < batchSize(taken) {
				return nil
			}
			taken += b.size
			select {
			case ready <- b.seal():
				b = newBatch()
				return nil
			case <-ended:
				return errUnwanted
			}
		})
		if readErr == nil {
			ready <- b.seal()
		}
	}()
	for b := range ready {
		if takeErr != nil {
			continue
		}
		takeErr = take(b)
		if takeErr != nil {
			close(ended)
		}
	}
	return cmp.Or(takeErr, readErr)
}
