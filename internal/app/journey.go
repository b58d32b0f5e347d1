package app

import (
	"cmp"
	"context"
	"strings"

	"github.com/dipper/dipper/internal/cards"
	"github.com/dipper/dipper/internal/index"
	"github.com/dipper/dipper/internal/journey"
	"github.com/dipper/dipper/internal/memory/event"
	"github.com/dipper/dipper/internal/memory/notes"
	"github.com/dipper/dipper/internal/text"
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

func recordEntry(r journey.Record) JourneyEntry {
	first, last := r.Versions[0], r.Latest()
	return JourneyEntry{
		Kind: journey.SubjectKind, ID: r.ID, Card: orNull(r.Card()), Cards: r.Cards.Values(), Summary: r.Gist(), Why: r.Why.Value(),
		Stamp: r.Recorded, Commit: last.Commit, Proof: last.Proof, Subject: first.Subject, Branch: cmp.Or(last.Branch, first.Branch),
		PatchID: first.PatchID, Conflicts: listed(r.Conflicts()), Retracted: r.Retracted,
	}
}

func stepEntry(s index.Step) JourneyEntry {
	if s.Record.ID != "" {
		return recordEntry(s.Record)
	}
	n := s.Decision
	return JourneyEntry{Kind: string(notes.Decision), ID: n.ID, Card: orNull(n.Card), Cards: listed(strings.Fields(n.Card)), Summary: n.Text, Stamp: n.Added, Conflicts: []event.Conflict{}}
}

// Said returns what the entry tells: a commit's subject, then whatever was added to it.
func (e JourneyEntry) Said() string {
	return text.Join(" | why: ", text.Join(" | ", event.Distinct([]string{e.Subject, e.Summary})...), e.Why)
}

// Owners names the entry's cards.
func (e JourneyEntry) Owners() string { return strings.Join(each(e.Cards, cards.Callsign), ", ") }

// JourneyRequest selects a part of the Journey.
type JourneyRequest struct {
	Card        string `json:"card,omitempty"`
	NewestFirst bool   `json:"newestFirst,omitempty"`
	Paging
}

// A Journey is a part of the list of records and decisions.
type Journey struct {
	Entries []JourneyEntry `json:"entries"`
	Paged
}

// Journey lists the recorded commits with the decisions made along the way,
// oldest first. It runs no git.
func (a *App) Journey(ctx context.Context, req JourneyRequest) (Journey, error) {
	return query(ctx, a, &req, func(_ *project, v *index.View) (Journey, error) {
		card, err := findCardID(v, req.Card)
		if err != nil {
			return Journey{}, err
		}
		steps, total := v.Journey(card, req.NewestFirst, req.page())
		return Journey{each(steps, stepEntry), req.of(total)}, nil
	})
}
