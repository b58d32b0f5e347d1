package tui

import (
	"context"
	"strings"

	"github.com/dipper/dipper/cards"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/fingerprint"
	"github.com/dipper/dipper/internal/rules/note"
	"github.com/dipper/dipper/internal/ui/tui/paint"
	"github.com/dipper/dipper/memory"
)

// A noteFilter says which notes are listed. The zero one lists all that stand.
type noteFilter struct {
	// card is the id of the one card whose notes are listed.
	card string
	kind note.Kind
	// stale keeps only the stale ones, and withdrawn adds those that are superseded or retracted.
	stale, withdrawn bool
}

func (f noteFilter) String() string {
	title := "All notes"
	switch {
	case f.stale:
		title = "Stale notes"
	case f.withdrawn:
		title = "All notes, and those withdrawn"
	case f.kind != "":
		title = "Only " + string(f.kind) + " notes"
	}
	if f.card != "" {
		title += " on " + card.Callsign(f.card)
	}
	return title
}

// A notesScreen is the project's notes, newest first.
type notesScreen struct {
	pagedList[memory.Note]
	filter noteFilter
}

func (m *model) fetchNotes() {
	f := m.notes.filter
	m.notes.fetch(m, func(n memory.Note) string { return n.ID }, func(ctx context.Context, paging memory.Paging) ([]memory.Note, memory.Paged, error) {
		req := memory.ListNotesRequest{Card: f.card, Kind: f.kind, Stale: f.stale, All: f.withdrawn, Paging: paging}
		list, err := memory.ListNotes(ctx, m.memory, req)
		return list.Notes, list.Paged, err
	})
}

func (m *model) filterNotes(filter noteFilter) {
	m.notes.filter = filter
	m.notes.restart(m)
}

func (m *model) showNotesOf(c cards.Card) {
	m.filterNotes(noteFilter{card: c.ID})
	m.show(notesTab)
}

func (m *model) chooseNoteFilter() {
	filters := []noteFilter{{}, {stale: true}, {withdrawn: true}}
	for _, kind := range note.Observation.Choices() {
		filters = append(filters, noteFilter{kind: note.Kind(kind)})
	}
	var options []option
	for _, f := range filters {
		f.card = m.notes.filter.card
		options = append(options, option{label: paint.Plain.Text(f.String()), chosen: f == m.notes.filter, pick: func() { m.filterNotes(f) }})
	}
	m.open(newMenu("Notes", options))
}

func noteInk(kind note.Kind) paint.Ink {
	switch kind {
	case note.Decision:
		return paint.Green
	case note.DeadEnd:
		return paint.Red
	case note.Question:
		return paint.Yellow
	case note.Assumption:
		return paint.Violet
	case note.Rule:
		return paint.Cyan
	}
	return paint.Muted
}

// stands reports whether a note is neither retracted nor superseded.
func stands(n memory.Note) bool { return !n.Retracted && n.SupersededBy == "" }

func isOpenQuestion(n memory.Note) bool {
	return stands(n) && n.Kind == note.Question && len(n.Answers) == 0
}

// noteHeading gives a note's kind, and whatever keeps it from being taken at its word.
func noteHeading(n memory.Note) paint.Line {
	var state paint.Line
	switch {
	case n.Retracted:
		state = paint.Red.Text("retracted")
	case n.SupersededBy != "":
		state = paint.Red.Text("superseded")
	case n.State == fingerprint.Stale:
		state = paint.Yellow.Text("stale")
	case n.State == fingerprint.Unknown:
		state = paint.Yellow.Text("freshness unknown")
	case isOpenQuestion(n):
		state = paint.Yellow.Text("open")
	}
	return paint.Between(dot(), noteInk(n.Kind).Bold(string(n.Kind)), state)
}

func cardOfNote(n memory.Note) string {
	if n.Card == nil {
		return ""
	}
	return *n.Card
}

func callsignOf(id string) string {
	if id == "" {
		return ""
	}
	return card.Callsign(id)
}

func (m *model) drawNotes(c *paint.Canvas, box paint.Rect) {
	m.notes.draw(m, c, box, m.notes.filter.String(), "No notes here.", func(n memory.Note) (head, aside, body paint.Line) {
		return noteHeading(n), paint.Muted.Text(callsignOf(cardOfNote(n))), paint.Plain.Text("  " + text.Line(n.Text, 300))
	})
}

func (m *model) noteSubject(n memory.Note) subject {
	return subject{id: "note:" + n.ID, title: "Note " + note.Short(n.ID), version: m.notes.key.generation, read: func(_ context.Context, width int) ([]paint.Line, error) {
		return m.page(width).note(n), nil
	}}
}

func (p *page) note(n memory.Note) []paint.Line {
	p.flow(noteHeading(n), dot(), paint.Muted.Text(p.byline(n.Stamp)))
	p.prose("", "", n.Text)
	p.noteTail("", n)
	p.gap()
	p.fact("Card", callsignOf(cardOfNote(n)))
	p.fact("Paths", strings.Join(n.Paths, ", "))
	p.fact("Branch", n.Branch)
	if n.SupersededBy != "" {
		p.fact("Replaced", "by note "+note.Short(n.SupersededBy))
	}
	if n.Retraction != nil {
		p.fact("Retracted", n.Retraction.Reason)
	}
	return p.lines
}

// noteTail adds what follows the text of a note: why it may no longer hold, and its answers.
func (p *page) noteTail(indent paint.Line, n memory.Note) {
	switch n.State {
	case fingerprint.Stale:
		p.verbatim(indent, paint.Yellow, n.String())
	case fingerprint.Unknown:
		p.verbatim(indent, paint.Yellow, text.Join(": ", "freshness unknown", n.Reason))
	}
	for _, a := range n.Answers {
		p.item(indent+paint.Muted.Text("↳ "), a.Text)
	}
}
