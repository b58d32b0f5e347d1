package index

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"

	"github.com/dipper/dipper/internal/rules/event"
)

// CountEventsIn returns how many events lie in the store's files at paths.
func (v *View) CountEventsIn(paths []string) int {
	if len(paths) == 0 {
		return 0
	}
	return v.count("events INDEXED BY events_of_file WHERE path IN (SELECT value FROM json_each(?))", string(encode(v, paths)))
}

// CountEventsAfter returns how many events the store has that commit lacks:
// all of them, if it has no such commit.
func (v *View) CountEventsAfter(commit string) int {
	if commit == v.meta.head {
		return 0
	}
	if commit != "" {
		if diff, err := v.store.Diff(v.ctx, commit, v.meta.head); err == nil {
			return v.CountEventsIn(diff.Paths())
		}
	}
	return v.count("events")
}

// Lines yields every event's subject and its line as stored, in order of arrival.
func (v *View) Lines() iter.Seq2[event.Subject, string] {
	return func(yield func(event.Subject, string) bool) {
		for scan := range v.rows("SELECT kind || ':' || subjects.id, raw FROM events CROSS JOIN subjects USING (sid)") {
			var subject event.Subject
			var line string
			if !scan(&subject, &line) || !yield(subject, line) {
				return
			}
		}
	}
}

// Conflicts returns the conflicts that wait in the inbox.
func (v *View) Conflicts() []Waiting {
	var list []Waiting
	for scan := range v.rows("SELECT kind, id, card, text, hint FROM inbox WHERE kind IN (?, ?) ORDER BY clock, id, n", string(WaitConflict), string(WaitCycle)) {
		var w Waiting
		if scan(&w.Kind, &w.ID, &w.Card, &w.Text, &w.Hint) {
			list = append(list, w)
		}
	}
	return list
}

// Exists reports whether there is an index on the disk. Like Files, it needs no store.
func (x *Index) Exists() bool {
	_, err := os.Stat(x.path())
	return err == nil
}

// Ahead reports whether the index on the disk is of a commit that the store does
// not have, as when the store was replaced by an older copy. The next Read would
// then discard it, with any event that only it holds.
func (x *Index) Ahead(ctx context.Context) bool {
	if x.db == nil && (!x.Exists() || x.open(ctx) != nil) {
		return false
	}
	var indexed string
	(&View{ctx: ctx, db: x.db}).row("SELECT head FROM meta")(&indexed)
	if head, _ := x.store.Head(); indexed == "" || indexed == head { // Read reports a head that is damaged.
		return false
	}
	_, err := x.store.Header(ctx, indexed)
	return err != nil
}

// asItLies calls read with the index on disk, if there is one, without
// catching it up or mending it.
func (x *Index) asItLies(ctx context.Context, read func(*View)) error {
	x.Close()
	x.private = false
	if _, err := os.Stat(x.path()); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	db, err := openFile(ctx, x.path())
	if err != nil {
		return err
	}
	defer db.close()
	v := &View{ctx: ctx, db: db, store: x.store}
	read(v)
	return v.err
}

// Check reads the whole index, and returns its damage if it has any. One that
// is missing, behind or of another version has none.
func (x *Index) Check(ctx context.Context) error {
	verdict := "ok"
	err := x.asItLies(ctx, func(v *View) { v.row("PRAGMA quick_check(1)")(&verdict) })
	switch {
	case isUnwritable(err):
		return nil // Reads then work on a copy, or on a new one.
	case err == nil && verdict != "ok":
		return fmt.Errorf("the index is malformed: %s", verdict)
	}
	return err
}

// Files returns what the index remembers of the store's files, by path. It is
// for restoring those that the store has lost, so it never looks at the store.
func (x *Index) Files(ctx context.Context) map[string][]byte {
	files := map[string][]byte{}
	_ = x.asItLies(ctx, func(v *View) { // Whatever can be read may help.
		for scan := range v.rows("SELECT path, raw FROM events ORDER BY path, line") {
			var path string
			var raw []byte
			if scan(&path, &raw) {
				files[path] = append(append(files[path], raw...), '\n')
			}
		}
	})
	return files
}
