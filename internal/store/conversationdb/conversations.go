package conversationdb

import (
	"slices"

	"github.com/dipper/dipper/internal/base/words"
	"github.com/dipper/dipper/internal/rules/conversation"
)

// blockSize is how many records share a row. A row costs far more than a record
// does, and a new turn rewrites only the last block or two.
const blockSize = 64

func (db *DB) numberOf(id string) int64 {
	return value[int64](db, "SELECT number FROM conversations WHERE id = ?", id)
}

// Head returns that of a conversation, which is zero if there is none with this id.
func (db *DB) Head(id string) conversation.Head {
	for _, h := range documents[conversation.Head](db, "SELECT head FROM conversations WHERE id = ?", id) {
		return h
	}
	return conversation.Head{}
}

// Load returns a conversation, which is zero if there is none with this id.
func (db *DB) Load(id string) conversation.Conversation {
	head := db.Head(id)
	if head.ID == "" {
		return conversation.Conversation{}
	}
	number := db.numberOf(id)
	blocks := documents[[]conversation.Record](db, "SELECT records FROM blocks WHERE place >= ? AND place < ? ORDER BY place",
		placeOf(number, 0), placeOf(number+1, 0))
	return conversation.Conversation{Head: head, Records: slices.Concat(blocks...)}
}

// Save stores c in place of the records that Load gave for it. It writes only what differs.
func (db *DB) Save(c conversation.Conversation, before []conversation.Record) {
	var last int64
	if !c.Last.IsZero() {
		last = c.Last.UnixMilli()
	}
	db.exec(`INSERT INTO conversations (id, client, worktree, last, watched, head) VALUES (?1, ?2, ?3, ?4, ?5, ?6)
		ON CONFLICT (id) DO UPDATE SET worktree = ?3, last = ?4, watched = ?5, head = ?6`,
		c.ID, c.Client, c.Worktree, last, c.Process != "", encode(db, c.Head))
	from := conversation.FirstDifference(before, c.Records)
	if from == len(before) && from == len(c.Records) {
		return
	}
	number := db.numberOf(c.ID)
	if from < len(before) {
		db.deleteFrom(number, from)
	}
	for start := from - from%blockSize; start < len(c.Records); start += blockSize {
		block := c.Records[start:min(len(c.Records), start+blockSize)]
		db.exec("INSERT OR REPLACE INTO blocks VALUES (?, ?)", placeOf(number, start), encode(db, block))
	}
	for i, r := range c.Records[from:] {
		db.derive(placeOf(number, from+i), r)
	}
	db.saveRemedies(number, c.Records, from)
}

// deleteFrom removes the rows of a conversation's records, from one of them on.
func (db *DB) deleteFrom(number int64, record int) {
	from, to := placeOf(number, record), placeOf(number+1, 0)
	for _, place := range column[int64](db, "SELECT place FROM passages WHERE place >= ? AND place < ?", from, to) {
		db.exec("DELETE FROM search WHERE rowid = ?", place)
	}
	for _, table := range []string{"blocks", "passages", "edits", "remedies"} {
		db.exec("DELETE FROM "+table+" WHERE place >= ? AND place < ?", from, to)
	}
}

// derive writes the rows by which a record is found.
func (db *DB) derive(place int64, r conversation.Record) {
	if r.ChangedFile() {
		db.exec("INSERT INTO edits VALUES (?, ?)", place, r.Text)
	}
	passages := r.Passages()
	for piece, passage := range passages[:min(len(passages), 1<<pieceBits)] {
		db.exec("INSERT INTO passages VALUES (?, ?, ?)", place+int64(piece), r.At, passage)
		db.index(place+int64(piece), passage)
	}
}

func (db *DB) index(place int64, passage string) {
	db.exec("INSERT INTO search (rowid, terms) VALUES (?, ?)", place, words.Terms(passage))
}

// saveRemedies writes anew those that a change from one record on can affect. A
// remedy is filed under the command that passed, so earlier ones stand.
func (db *DB) saveRemedies(number int64, records []conversation.Record, from int) {
	for _, remedy := range conversation.Remedies(records, from) {
		// With OR REPLACE, SQLite would flush the search terms once for every conversation.
		db.exec("INSERT INTO remedies VALUES (?, ?, ?, ?)",
			placeOf(number, remedy.Place)+int64(remedy.Nth), remedy.Symptom, records[remedy.Place].At, encode(db, remedy))
	}
}

// Delete removes a conversation, and all that stems from it.
func (db *DB) Delete(id string) {
	if number := db.numberOf(id); number != 0 {
		db.deleteFrom(number, 0)
	}
	db.exec("DELETE FROM conversations WHERE id = ?", id)
	db.exec("DELETE FROM claims WHERE conversation = ?", id)
}

// A Filter selects conversations. Its zero value selects all that have any activity.
type Filter struct {
	Client, Card string
}

const filtered = `FROM conversations WHERE last > 0 AND ?1 IN ('', client)
	AND (?2 = '' OR id IN (SELECT conversation FROM claims WHERE card = ?2))`

// List returns the conversations that f selects, the latest first. A limit of 0 is none.
func (db *DB) List(f Filter, limit, offset int) []conversation.Head {
	if limit == 0 {
		limit = -1
	}
	return documents[conversation.Head](db, "SELECT head "+filtered+" ORDER BY last DESC, id LIMIT ?3 OFFSET ?4", f.Client, f.Card, limit, offset)
}

// Count returns how many conversations f selects.
func (db *DB) Count(f Filter) int {
	return value[int](db, "SELECT count(*) "+filtered, f.Client, f.Card)
}

// Latest returns the last few conversations of a worktree, the latest first.
func (db *DB) Latest(worktree string, limit int) []conversation.Head {
	return documents[conversation.Head](db,
		"SELECT head FROM conversations WHERE worktree = ? AND last > 0 ORDER BY last DESC LIMIT ?", worktree, limit)
}

// Watched returns the last few conversations whose client's process is known.
func (db *DB) Watched(limit int) []conversation.Head {
	return documents[conversation.Head](db, "SELECT head FROM conversations WHERE watched ORDER BY last DESC LIMIT ?", limit)
}

// Starting returns the first few conversations whose ids, or whose clients' ids, start so.
func (db *DB) Starting(prefix string, limit int) []conversation.Head {
	return documents[conversation.Head](db, `SELECT head FROM conversations WHERE last > 0 AND
		(substr(id, 1, length(?1)) = lower(?1) OR substr(CAST(head AS TEXT) ->> 'clientId', 1, length(?1)) = ?1) LIMIT ?2`, prefix, limit)
}

// IDs lists every conversation.
func (db *DB) IDs() []string {
	return column[string](db, "SELECT id FROM conversations ORDER BY number")
}
