package index

import (
	"bytes"
	"cmp"
	"context"
	"fmt"

	"github.com/dipper/dipper/cards"
	"github.com/dipper/dipper/memory"
	"github.com/dipper/dipper/memory/event"
)

// An update is a View that is taking in events.
type update struct {
	*View
	relinks
	// arrived is a time by which the events had reached this machine.
	arrived int64
	pending map[event.Subject]*arrival
	// order keeps the subjects of pending as they came, and size counts its bytes.
	order []event.Subject
	size  int
}

// An arrival is the new events of one subject.
type arrival struct {
	events []Stored
	// replaced is true if one of them took the place of an event with its id.
	replaced bool
}

// batchSize is how many bytes of events are held before they are folded.
const batchSize = 8 << 20

// catchUp brings the index to the store's head, in one transaction.
func (x *Index) catchUp(ctx context.Context) error {
	v := x.begin(ctx, "BEGIN IMMEDIATE")
	defer x.db.rollback()
	if v.err != nil {
		return fmt.Errorf("update the index: %w", v.err)
	}
	// The head is read again under SQLite's lock, so the index never moves back.
	head, err := x.store.Head()
	if err != nil || head == v.meta.head {
		return err
	}
	diff, err := x.diff(ctx, v.meta.head, head)
	if err != nil {
		return err
	}
	if len(diff.Added) > 100 || v.meta.head == "" {
		v.exec("PRAGMA cache_size = -65536")
	}

	u := &update{
		View: v, relinks: relinks{before: map[string]cards.Node{}},
		arrived: x.store.Changed().Unix(), pending: map[event.Subject]*arrival{},
	}
	err = x.store.Read(ctx, diff.Added, func(f memory.File) error {
		if u.take(f); u.size > batchSize {
			u.foldPending()
		}
		return u.err
	})
	if err == nil {
		u.foldPending()
		u.relink()
		u.exec("UPDATE meta SET head = ?, clock = ?, revision = ?", head, u.meta.clock, u.meta.revision)
		u.exec("COMMIT")
		err = u.err
	}
	if err != nil {
		return fmt.Errorf("update the index: %w", err)
	}
	return nil
}

// diff lists the files that the index lacks.
func (x *Index) diff(ctx context.Context, from, to string) (memory.Diff, error) {
	if from == "" {
		if _, err := x.store.Header(ctx, to); err != nil {
			return memory.Diff{}, err
		}
		return x.store.Diff(ctx, "", to)
	}
	// The store may have been put back to an older state, or replaced.
	diff, err := x.store.Diff(ctx, from, to)
	if ctx.Err() == nil && (err != nil || diff.Lost) {
		return diff, errRebuild
	}
	return diff, err
}

// mostProblems is how many damaged lines of one file are reported one by one.
const mostProblems = 20

func (u *update) take(f memory.File) {
	if f.Problem != nil {
		u.report("", Problem{Path: f.Path, Message: f.Problem.Error()})
		return
	}
	problems := 0
	for line, raw := range f.Lines() {
		e, err := event.Parse(raw)
		if err == nil {
			u.record(Stored{Event: e, Path: f.Path, Line: line, Raw: raw})
		} else if problems++; problems <= mostProblems {
			u.report("", Problem{Path: f.Path, Line: line, Message: err.Error()})
		}
	}
	u.size += len(f.Content)
}

// record stores an event, and marks it for folding unless it is there already.
func (u *update) record(s Stored) {
	const values = " INTO events VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
	row := []any{string(s.Subject), s.ID, s.Clock, s.Card, s.Work, s.Actor, u.arrived, s.Path, s.Line, s.Raw}
	u.meta.clock = max(u.meta.clock, s.Clock)
	replaced := false
	if u.exec("INSERT OR IGNORE"+values, row...) == 0 {
		// Of two events with one id, every replica keeps the same.
		old, _ := first(u.events("WHERE subject = ? AND id = ?", string(s.Subject), s.ID))
		if cmp.Or(cmp.Compare(s.Clock, old.Clock), bytes.Compare(s.Raw, old.Raw), cmp.Compare(s.Path, old.Path), s.Line-old.Line) >= 0 {
			return
		}
		u.exec("REPLACE"+values, row...)
		replaced = true
	}
	a := u.pending[s.Subject]
	if a == nil {
		a = &arrival{}
		u.pending[s.Subject], u.order = a, append(u.order, s.Subject)
	}
	a.events, a.replaced = append(a.events, s), a.replaced || replaced
}

func (u *update) foldPending() {
	for _, subject := range u.order {
		u.fold(subject, u.pending[subject])
	}
	clear(u.pending)
	u.order, u.size = nil, 0
}
