package index

import (
	"strings"

	"github.com/dipper/dipper/internal/rules/event"
)

// Commands returns, in order, up to limit of the distinct commands after the
// given one that stars and unfinished cards would run.
func (v *View) Commands(after string, limit int) []string {
	// One seek for each, however many cards share it.
	keys := column[string](v, `WITH RECURSIVE found(key) AS (
		SELECT (SELECT min(key) FROM keys WHERE key > ?1 AND key < ?2)
		UNION ALL SELECT (SELECT min(key) FROM keys WHERE key > found.key AND key < ?2) FROM found WHERE key IS NOT NULL
	) SELECT key FROM found WHERE key IS NOT NULL LIMIT ?3`, CommandKey(after), CommandKey(lastRune), limit)
	return commandsIn(keys)
}

func commandsIn(keys []string) []string {
	var commands []string
	for _, key := range keys {
		if command, ok := strings.CutPrefix(key, CommandKey("")); ok {
			commands = append(commands, command)
		}
	}
	return commands
}

// Runners returns up to limit of the stars and unfinished cards that would run a command.
func (v *View) Runners(command string, limit int) []event.Subject {
	return column[event.Subject](v, "SELECT kind || ':' || id FROM keys CROSS JOIN subjects USING (sid) WHERE key = ? ORDER BY keys.clock LIMIT ?",
		CommandKey(command), limit)
}

// CommandsOf returns the commands that a subject is filed under, and whether it is live.
func (v *View) CommandsOf(s event.Subject) ([]string, bool) {
	var state []byte
	v.row("SELECT state FROM subjects WHERE kind = ? AND id = ?", s.Kind(), s.ID())(&state)
	e := v.entryOf(s.Kind(), state)
	return commandsIn(e.keys), e.live
}

// A Bookmark is a place in the order in which events entered the index.
type Bookmark struct {
	Row   int64  `json:"row"`
	Event string `json:"event"`
}

// Bookmark returns the place after the last event.
func (v *View) Bookmark() Bookmark {
	var b Bookmark
	v.row("SELECT rowid, id FROM events ORDER BY rowid DESC LIMIT 1")(&b.Row, &b.Event)
	return b
}

// Touched returns the subjects of the events after b. It reports false if b is
// no place in this index.
func (v *View) Touched(b Bookmark) ([]event.Subject, bool) {
	if v.count("events WHERE rowid = ? AND id = ?", b.Row, b.Event) == 0 {
		return nil, false
	}
	return column[event.Subject](v,
		"SELECT kind || ':' || id FROM subjects WHERE sid IN (SELECT sid FROM events NOT INDEXED WHERE rowid > ?)", b.Row), true
}
