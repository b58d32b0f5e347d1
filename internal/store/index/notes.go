package index

import (
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/note"
)

// Notes is the notes, tagged with their kind.
func Notes() Kind[note.Note] {
	return Kind[note.Note]{note.SubjectKind, (*note.Note).Apply, noteEntry, note.Describe}
}

// LessonTag is the kind by which Having finds dead ends and decisions alone.
const LessonTag = "lesson"

func noteEntry(n note.Note) entry {
	e := entry{card: n.Card, tag: string(n.Kind), live: n.Live()}
	if !n.Live() {
		return e
	}
	e.keys = append(scopeKeys(n.Paths), RetryKey(n.Digest()))
	parts := []string{n.Text}
	for _, a := range n.Answers {
		parts = append(parts, a.Text)
	}
	e.found = found{kind: "note", body: text.Join("\n", parts...), labels: text.Join("\n", n.Paths...)}
	if n.Kind == note.DeadEnd || n.Kind == note.Decision {
		e.found.tag = LessonTag
	}
	if n.Open() {
		e.waiting = []Waiting{{Kind: WaitQuestion, Text: n.Text, Hint: "dipper note answer " + note.Short(n.ID) + " TEXT"}}
	}
	return e
}

// NotesOn returns, newest first, the live notes of a kind that are on any of the cards.
func (v *View) NotesOn(cards []string, kind note.Kind, page Page) []note.Note {
	if len(cards) == 0 {
		return nil
	}
	// The test for an empty tag lets SQLite use the partial index.
	return Notes().states(v, `SELECT state FROM subjects WHERE sid IN (
		SELECT sid FROM subjects INDEXED BY subjects_of_tag
		WHERE kind = ? AND tag = ? AND tag != '' AND card IN (SELECT value FROM json_each(?)) AND live = 1
		ORDER BY clock DESC`+page.sql()+`) ORDER BY clock DESC, id DESC`, note.SubjectKind, string(kind), string(encode(v, cards)))
}

// NoteIn returns the note in a row, or zero if the row holds something else.
func (v *View) NoteIn(row Row) note.Note {
	n, _ := first(Notes().states(v, "SELECT state FROM subjects WHERE sid = ? AND +kind = ?", int64(row), note.SubjectKind))
	return n
}

// NotesIn returns, newest first, the notes of a kind that are in any of the rows.
func (v *View) NotesIn(rows []Row, kind note.Kind, page Page) []note.Note {
	if len(rows) == 0 {
		return nil
	}
	return Notes().states(v, `SELECT state FROM subjects NOT INDEXED
		WHERE sid IN (SELECT value FROM json_each(?)) AND kind = ? AND tag = ?
		ORDER BY clock DESC, id DESC`+page.sql(), string(encode(v, rows)), note.SubjectKind, string(kind))
}

// DoneChildren returns the ids of a card's children that are done and not
// retired, the one that was changed last first.
func (v *View) DoneChildren(id string) []string {
	return column[string](v, `SELECT cards.id FROM cards INDEXED BY cards_of_parent CROSS JOIN subjects USING (sid)
		WHERE parent = ? AND parent != '' AND stage = ? ORDER BY last_clock DESC, cards.id`, id, int(stageDone))
}
