package index

import (
	"github.com/dipper/dipper/internal/text"
	"github.com/dipper/dipper/memory/notes"
)

// Notes is the notes, tagged with their kind.
func Notes() Kind[notes.Note] {
	return Kind[notes.Note]{notes.SubjectKind, (*notes.Note).Apply, noteEntry, notes.Describe}
}

func noteEntry(n notes.Note) entry {
	e := entry{card: n.Card, tag: string(n.Kind), live: n.Live()}
	if !n.Live() {
		return e
	}
	e.keys = []string{RetryKey(n.Digest())}
	parts := []string{n.Text}
	for _, a := range n.Answers {
		parts = append(parts, a.Text)
	}
	e.found = found{kind: "note", body: text.Join("\n", append(parts, n.Paths...)...)}
	if n.Open() {
		e.waiting = []Waiting{{Kind: WaitQuestion, Text: n.Text, Hint: "dipper note answer " + notes.Short(n.ID) + " TEXT"}}
	}
	return e
}
