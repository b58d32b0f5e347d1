package project

import (
	"cmp"
	"strings"

	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/rules/journey"
	"github.com/dipper/dipper/internal/rules/note"
	"github.com/dipper/dipper/internal/store/index"
)

// A JourneyEntry is a commit's record or a decision, as users see it.
type JourneyEntry struct {
	// Kind is commit or decision.
	Kind string `json:"kind"`
	// ID is that of the commit that was recorded, or of the note.
	ID string `json:"id"`
	// Card is the first of Cards, or null.
	Card    *string  `json:"card"`
	Cards   []string `json:"cards"`
	Summary string   `json:"summary"`
	Why     string   `json:"why,omitempty"`
	event.Stamp
	// Commit is the one that the record was last followed to, and Proof says how.
	Commit    string           `json:"commit,omitempty"`
	Proof     journey.Proof    `json:"proof,omitempty"`
	Subject   string           `json:"subject,omitempty"`
	Branch    string           `json:"branch,omitempty"`
	PatchID   string           `json:"patchId,omitempty"`
	Conflicts []event.Conflict `json:"conflicts"`
	Retracted bool             `json:"retracted,omitempty"`
}

// RecordEntry shows a commit's record.
func RecordEntry(r journey.Record) JourneyEntry {
	first, last := r.Versions[0], r.Latest()
	return JourneyEntry{
		Kind: journey.SubjectKind, ID: r.ID, Card: OrNull(r.Card()), Cards: r.Cards.Values(), Summary: r.Gist(), Why: r.Why.Value(),
		Stamp: r.Recorded, Commit: last.Commit, Proof: last.Proof, Subject: first.Subject, Branch: cmp.Or(last.Branch, first.Branch),
		PatchID: first.PatchID, Conflicts: lists.NonNil(r.Conflicts()), Retracted: r.Retracted,
	}
}

// StepEntry shows a record or a decision.
func StepEntry(s index.Step) JourneyEntry {
	if s.Record.ID != "" {
		return RecordEntry(s.Record)
	}
	n := s.Decision
	return JourneyEntry{Kind: string(note.Decision), ID: n.ID, Card: OrNull(n.Card), Cards: lists.NonNil(strings.Fields(n.Card)), Summary: n.Text, Stamp: n.Added, Conflicts: []event.Conflict{}}
}

// Said returns what the entry tells: a commit's subject, then whatever was added to it.
func (e JourneyEntry) Said() string {
	return text.Join(" | why: ", text.Join(" | ", event.Distinct([]string{e.Subject, e.Summary})...), e.Why)
}

// Owners names the entry's cards.
func (e JourneyEntry) Owners() string { return strings.Join(lists.Map(e.Cards, card.Callsign), ", ") }
