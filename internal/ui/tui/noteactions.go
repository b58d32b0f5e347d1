package tui

import (
	"context"
	"strings"

	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/note"
	"github.com/dipper/dipper/memory"
)

// noteFields are the fields of a note's form, filled from n.
func noteFields(n memory.Note) []*field {
	return []*field{
		newField("Note", manyLines, n.Text, "What the next agent should know"),
		newField("Kind", oneLine, string(n.Kind), strings.Join(note.Observation.Choices(), ", ")),
		newField("Paths", members, joinMembers(n.Paths), "The files that it is about, one on a line"),
	}
}

func noteRequest(e entry) memory.AddNoteRequest {
	return memory.AddNoteRequest{
		Text: strings.TrimSpace(e.values[0]), Kind: note.Kind(strings.TrimSpace(e.values[1])), Paths: splitMembers(e.values[2]), Authored: e.author,
	}
}

// addNote opens a form for a note on the card with this id, or with none on the whole project.
func (m *model) addNote(cardID string) {
	on := "the project"
	if cardID != "" {
		on = callsignOf(cardID)
	}
	m.open(&form{title: "Note on " + on, verb: "Add", fields: noteFields(memory.Note{}), save: func(ctx context.Context, e entry) (effect, error) {
		req := noteRequest(e)
		req.Card = cardID
		added, err := memory.AddNote(ctx, m.memory, req)
		return func() {
			m.notes.restart(m)
			m.say("Added the " + string(added.Kind) + " to " + on)
		}, err
	}})
}

// correctNote writes a note that supersedes n.
func (m *model) correctNote(n memory.Note) {
	m.open(&form{title: "Correct note " + note.Short(n.ID), verb: "Replace", fields: noteFields(n), save: func(ctx context.Context, e entry) (effect, error) {
		req := noteRequest(e)
		req.Supersedes = n.ID
		_, err := memory.AddNote(ctx, m.memory, req)
		return func() {
			m.notes.restart(m)
			m.say("Replaced the note")
		}, err
	}})
}

func (m *model) confirmNote(n memory.Note) {
	change(m, bind(m, memory.ConfirmNote, memory.ConfirmRequest{Note: n.ID}), "Confirmed that the note still holds")
}

func (m *model) retractNote(n memory.Note) {
	m.open(&form{
		title: "Retract note " + note.Short(n.ID), verb: "Retract", intro: n.Text,
		fields: []*field{newField("Reason", oneLine, "", "Why it does not hold")},
		save: func(ctx context.Context, e entry) (effect, error) {
			_, err := memory.RetractNote(ctx, m.memory, memory.RetractRequest{Note: n.ID, Reason: strings.TrimSpace(e.values[0]), Authored: e.author})
			return m.saying("Retracted the note"), err
		},
	})
}

// answer opens a form for the answer to the question with this id.
func (m *model) answer(id, callsign, question string) {
	m.open(&form{
		title: text.Join(" on ", "Question", callsign), intro: question, verb: "Answer",
		fields: []*field{newField("Answer", manyLines, "", "It goes into the brief of whoever works on this next")},
		save: func(ctx context.Context, e entry) (effect, error) {
			_, err := memory.AnswerNote(ctx, m.memory, memory.AnswerRequest{Note: id, Text: strings.TrimSpace(e.values[0]), Authored: e.author})
			return m.saying("Answered"), err
		},
	})
}
