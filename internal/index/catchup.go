package index

import (
	"bytes"
	"cmp"
	"context"
	"fmt"

	"github.com/dipper/dipper/internal/cards"
	"github.com/dipper/dipper/internal/memory"
	"github.com/dipper/dipper/internal/memory/event"
)

// An update is a View that is taking in events.
type update struct {
	*View
	relinks
	// arrived is a time by which the events had reached this machine.
	arrived int64
	lastSID int64
	// folded is set if the index was empty, and then holds every subject in it.
	folded map[event.Subject]bool
}

// An arrival is the new events of one subject.
type arrival struct {
	events []Stored
	// replaced is true if one of them took the place of an event with its id.
	replaced bool
}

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
	// Only a large update fills this many kilobytes of cache.
	v.exec("PRAGMA cache_size = -131072")

	u := &update{View: v, relinks: relinks{before: map[string]cards.Node{}}, arrived: x.store.Changed().Unix()}
	if v.row("SELECT coalesce(max(sid), 0) FROM subjects")(&u.lastSID); u.lastSID == 0 {
		u.folded = map[event.Subject]bool{}
	}
	err = readAhead(ctx, x.store, diff.Added, u.take)
	if err == nil {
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

// take stores a batch, and folds the subjects that it adds to.
func (u *update) take(b batch) error {
	for _, p := range b.problems {
		u.report("", p)
	}
	var order []event.Subject
	pending := map[event.Subject]*arrival{}
	for _, s := range b.events {
		isNew, replaced := u.record(s)
		if !isNew {
			continue
		}
		a := pending[s.Subject]
		if a == nil {
			a = &arrival{}
			pending[s.Subject], order = a, append(order, s.Subject)
		}
		a.events, a.replaced = append(a.events, s), a.replaced || replaced
	}
	for _, subject := range order {
		u.fold(subject, pending[subject])
	}
	return u.err
}

// record stores an event unless it is there already, and says whether it took
// the place of another with its id.
func (u *update) record(s Stored) (isNew, replaced bool) {
	const values = " INTO events VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
	row := []any{string(s.Subject), s.ID, s.Clock, s.Card, s.Work, s.Actor, u.arrived, s.Path, s.Line, s.Raw}
	u.meta.clock = max(u.meta.clock, s.Clock)
	if u.exec("INSERT OR IGNORE"+values, row...) > 0 {
		return true, false
	}
	// Of two events with one id, every replica keeps the same.
	old, _ := first(u.events("WHERE subject = ? AND id = ?", string(s.Subject), s.ID))
	if cmp.Or(cmp.Compare(s.Clock, old.Clock), bytes.Compare(s.Raw, old.Raw), cmp.Compare(s.Path, old.Path), s.Line-old.Line) >= 0 {
		return false, false
	}
	u.exec("REPLACE"+values, row...)
	return true, true
}
