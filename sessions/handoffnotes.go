package sessions

import (
	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/rules/note"
	"github.com/dipper/dipper/internal/store/index"
)

// asNotes returns a handoff's words as notes, for a card or for none. The first
// holds its summary and next step.
func (r CheckpointRequest) asNotes(card string) []note.Note {
	summary := text.Join("\nNext: ", "Handoff with no work session: "+r.Summary, r.Next)
	return append([]note.Note{{Kind: note.Observation, Text: summary, Card: card}}, r.notes(card)...)
}

// leaveAsNotes saves the words of a handoff that found no work session, since
// its writer may be gone before it can read why. It returns their events, and
// that reason with where they are.
func leaveAsNotes(p *project.Project, v *index.View, req CheckpointRequest, reason error) ([]event.Draft, error) {
	cardID, _ := project.FindCardID(v, req.Card) // A name that finds no card is the reason.
	where := "project-wide"
	if cardID != "" {
		where = "on " + card.Callsign(cardID)
	}
	refusal := fault.From(reason)
	return addNew(p, v, req.asNotes(cardID)), refusal.WithHint("your summary and notes are saved as notes %s, and nothing else is; %s", where, refusal.Hint)
}

// takeBackNotes returns the events that retract what leaveAsNotes saved for an
// actor, now that the same handoff stands on a card.
func takeBackNotes(v *index.View, req CheckpointRequest, actor, cardID string) (drafts []event.Draft) {
	// Of those on the card itself, the handoff replaces only the summary.
	for _, left := range [][]note.Note{req.asNotes(""), req.asNotes(cardID)[:1]} {
		if _, ok := project.SaidBy(v, actor, left[0]); !ok {
			continue
		}
		for _, n := range left {
			if said, ok := project.SaidBy(v, actor, n); ok && len(said.Answers) == 0 {
				drafts = append(drafts, said.Draft(note.Retracted{Reason: "the handoff was sent again, on " + card.Callsign(cardID)}))
			}
		}
	}
	return drafts
}
