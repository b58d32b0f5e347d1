package conversationdb

import (
	"errors"
	"fmt"
)

// ErrInUse is returned by Purge when another process kept the log from being emptied.
var ErrInUse = errors.New("another process is reading the conversations")

// Reindex makes the search terms anew. Deleting a passage only marks its terms
// as gone, so a write that erases must end with this.
func (db *DB) Reindex() {
	type passage struct {
		place int64
		text  string
	}
	const atOnce = 2000
	db.exec("INSERT INTO search (search) VALUES ('delete-all')")
	for after := int64(0); ; {
		some := rows(db, func(p *passage) []any { return []any{&p.place, &p.text} },
			"SELECT place, text FROM passages WHERE place > ? ORDER BY place LIMIT ?", after, atOnce)
		if len(some) == 0 {
			return
		}
		for _, p := range some {
			db.index(p.place, p.text)
			after = p.place
		}
	}
}

// Purge rewrites the file and empties its log, so that no free page or old frame
// still holds what was deleted.
func (db *DB) Purge() error {
	db.script("VACUUM")
	type outcome struct{ busy, frames, moved int }
	for _, o := range rows(db, func(o *outcome) []any { return []any{&o.busy, &o.frames, &o.moved} }, "PRAGMA wal_checkpoint(TRUNCATE)") {
		if o.busy != 0 {
			return ErrInUse
		}
	}
	return db.err
}

// Check reads the whole file, and returns its damage if it has any.
func (db *DB) Check() error {
	verdict := value[string](db, "PRAGMA quick_check(1)")
	if db.err == nil && verdict != "ok" {
		return fmt.Errorf("%w: %s", ErrDamaged, verdict)
	}
	return db.err
}
