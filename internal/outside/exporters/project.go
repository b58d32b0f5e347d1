// Package exporters writes a project in forms that other programs, and people,
// can read without Dipper.
package exporters

import (
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/rules/library"
	"github.com/dipper/dipper/internal/rules/note"
	"github.com/dipper/dipper/internal/rules/star"
)

// A Project is all that an export shows. Every list is oldest first.
type Project struct {
	ID, Name string
	Cards    []Card
	// Queue holds ids of cards.
	Queue     []string
	Tranches  []card.Tranche
	Notes     []note.Note
	Documents []library.Document
	Stars     []Star
	Juries    []Jury
	// Progress is checkpoints and handoffs.
	Progress, Evidence, Journey []Entry
}

// A Card is a card with its history.
type Card struct {
	card.Card
	// Bead is empty unless it came from Beads.
	Bead    Bead
	History []Entry
}

// A Bead is what a card was in Beads.
type Bead struct {
	ID string
	// Design, Notes and Closed are the ids of the notes that those texts became.
	Design, Notes, Closed string
	// Outcome is the id of the note that a settled decision has on its card.
	Outcome string
}

// An Entry is something that happened, in words.
type Entry struct {
	// Cards are the ids of those that it is about.
	Cards      []string
	Kind, Text string
	event.Stamp
}

// A Star is a finish line with its evidence and verdicts.
type Star struct {
	Name string
	star.Star
	Updated event.Stamp
	Log     []Entry
}

// A Jury is one run of a jury.
type Jury struct {
	ID, Title string
	// Card is empty unless it was convened for one.
	Card   string
	Opened event.Stamp
	// Account is the whole run as plain text.
	Account string
	Replies []string
	Rulings []Ruling
}

// A Ruling is the answer that stands to one decision of a jury.
type Ruling struct {
	Label, Title, Question, Answer, Grounds string
	Alternatives                            []string
	// Cards are the ids of those that were built on it.
	Cards []string
}

// byCard files entries under each of their cards, and those of none under "".
func byCard(lists ...[]Entry) map[string][]Entry {
	filed := map[string][]Entry{}
	for _, list := range lists {
		for _, e := range list {
			for _, id := range e.Cards {
				filed[id] = append(filed[id], e)
			}
			if len(e.Cards) == 0 {
				filed[""] = append(filed[""], e)
			}
		}
	}
	return filed
}

// ending says why a note no longer holds, or nothing if it does.
func ending(n note.Note) string {
	switch {
	case n.Retracted && n.Reason != "":
		return "retracted: " + n.Reason
	case n.Retracted:
		return "retracted"
	case n.SupersededBy != "":
		return "superseded by note " + note.Short(n.SupersededBy)
	}
	return ""
}

// entryOf tells a note with its answers and its fate.
func entryOf(n note.Note) Entry {
	e := Entry{Kind: string(n.Kind), Text: n.Text, Stamp: n.Added}
	if n.Card != "" {
		e.Cards = []string{n.Card}
	}
	for _, a := range n.Answers {
		e.Text += "\n\nAnswer from " + a.Actor + ": " + a.Text
	}
	for _, path := range n.Paths {
		e.Text += "\n\nPath: " + path
	}
	if end := ending(n); end != "" {
		e.Text += "\n\n(" + end + ")"
	}
	return e
}
