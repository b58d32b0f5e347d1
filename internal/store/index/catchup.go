package index

import (
	"context"
	"fmt"
	"time"

	"github.com/dipper/dipper/internal/store/gitstore"
)

// catchUp brings the index to the store's head and to the present time, in one transaction.
func (x *Index) catchUp(ctx context.Context) error {
	v := x.begin(ctx, "BEGIN IMMEDIATE")
	defer x.db.rollback()
	if v.err != nil {
		return fmt.Errorf("update the index: %w", v.err)
	}
	// The head is read again under SQLite's lock, so the index never moves back.
	head, err := x.store.Head()
	if err != nil || v.shows(head) {
		return err
	}
	files, err := x.lacking(ctx, v.meta.head, head)
	if err != nil {
		return err
	}
	return v.advance(head, files, x.store.Changed(), func() error { return nil })
}

// Follow takes in a write while the store is still waiting for the disk, and
// keeps it only if stored, which waits for that, returns nil. It reports whether
// it did: if not, the next Read catches up, and mends what stood in the way.
func (x *Index) Follow(ctx context.Context, w *gitstore.Pending, stored func() error) bool {
	if x.db == nil {
		return false
	}
	v := x.begin(ctx, "BEGIN IMMEDIATE")
	defer x.db.rollback()
	return v.err == nil && v.meta.head == w.Parent() && v.advance(w.ID(), w.Read, time.Now(), stored) == nil
}

// advance takes in the files that lie between the view's head and the next, and
// commits once stored has returned nil.
func (v *View) advance(head string, files source, arrived time.Time, stored func() error) error {
	u := newUpdate(v, arrived.Unix())
	before := u.meta.subjects
	err := readAhead(files, u.take)
	if err == nil {
		u.relink()
		// A rebuild or a large import leaves the search terms in dozens of pieces,
		// and every search would look through each.
		const many = 1000
		if u.meta.subjects-before > max(before, many) {
			u.exec("INSERT INTO search (search) VALUES ('optimize')")
		}
		u.meta.head = head
		u.writeMeta()
		err = stored()
	}
	if err == nil {
		u.exec("COMMIT")
		err = u.err
	}
	if err != nil {
		return fmt.Errorf("update the index: %w", err)
	}
	return nil
}

// lacking returns the files that an index of one commit lacks of another.
func (x *Index) lacking(ctx context.Context, from, to string) (source, error) {
	if from == "" {
		_, err := x.store.Header(ctx, to)
		return func(visit func(gitstore.File) error) error { return x.store.ReadAll(ctx, to, visit) }, err
	}
	// The store may have been put back to an older state, or replaced.
	diff, err := x.store.Diff(ctx, from, to)
	if ctx.Err() == nil && (err != nil || diff.Lost) {
		// If the store cannot be read, the index may be the last copy of its events.
		if _, err := x.store.Header(ctx, to); err != nil {
			return nil, err
		}
		return nil, errRebuild
	}
	return func(visit func(gitstore.File) error) error { return x.store.Read(ctx, diff.Added, visit) }, err
}
