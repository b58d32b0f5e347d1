package app

import (
	"github.com/dipper/dipper/internal/cards"
	"github.com/dipper/dipper/internal/fault"
	"github.com/dipper/dipper/internal/index"
	"github.com/dipper/dipper/internal/memory/event"
	"github.com/dipper/dipper/internal/memory/notes"
	"github.com/dipper/dipper/internal/text"
)

// asNotes returns a handoff's words as notes, for a card or for none. The first
// holds its summary and next step.
func (r CheckpointRequest) asNotes(card string) []notes.Note {
	summary := text.Join("\nNext: ", "Handoff with no work session: "+r.Summary, r.Next)
	return append([]notes.Note{{Kind: notes.Observation, Text: summary, Card: card}}, r.notes(card)...)
}

// leaveAsNotes saves the words of a handoff that found no work session, since
// its writer may be gone before it can read why. It returns their events, and
// that reason with where they are.
func (p *project) leaveAsNotes(v *index.View, req CheckpointRequest, reason error) ([]event.Draft, error) {
	card, _ := findCardID(v, req.Card) // A name that finds no card is the reason.
	where := "project-wide"
	if card != "" {
		where = "on " + cards.Callsign(card)
	}
	refusal := fault.From(reason)
	return p.addNew(v, req.asNotes(card)), refusal.WithHint("your summary and notes are saved as notes %s, and nothing else is; %s", where, refusal.Hint)
}

// takeBackNotes returns the events that retract what leaveAsNotes saved for an
// actor, now that the same handoff stands on a card.
func takeBackNotes(v *index.View, req CheckpointRequest, actor, card string) (drafts []event.Draft) {
	// Of those on the card itself, the handoff replaces only the summary.
	for _, left := range [][]notes.Note{req.asNotes(""), req.asNotes(card)[:1]} {
		if _, ok := saidBy(v, actor, left[0]); !ok {
			continue
		}
		for _, n := range left {
			if said, ok := saidBy(v, actor, n); ok && len(said.Answers) == 0 {
				drafts = append(drafts, said.Draft(notes.Retracted{Reason: "the handoff was sent again, on " + cards.Callsign(card)}))
			}
		}
	}
	return drafts
}
