package project

import (
	"context"
	"sync"

	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/outside/checkout"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/rules/fingerprint"
	"github.com/dipper/dipper/internal/rules/note"
	"github.com/dipper/dipper/internal/store/index"
)

// A Note is a note as users see it.
type Note struct {
	ID   string    `json:"id"`
	Kind note.Kind `json:"kind"`
	Text string    `json:"text"`
	// Card is null for a project-wide note.
	Card *string `json:"card"`
	// Personal is true for a note of the owner's personal memory.
	Personal bool     `json:"personal,omitempty"`
	Paths    []string `json:"paths"`
	event.Stamp
	// Branch is the branch on which it was written, if that is known.
	Branch       string          `json:"branch,omitempty"`
	Answers      []note.Answer   `json:"answers"`
	Supersedes   string          `json:"supersedes,omitempty"`
	SupersededBy string          `json:"supersededBy,omitempty"`
	Retracted    bool            `json:"retracted"`
	Retraction   *note.Retracted `json:"retraction,omitempty"`
	fingerprint.Result
	// Confirmed says who last anchored it again.
	Confirmed event.Stamp `json:"confirmed,omitzero"`
}

// Notes shows notes with their freshness.
func (p *Project) Notes(ctx context.Context, list []note.Note) []Note {
	shown := p.ReadCode(ctx, Everything, list, nil).Notes(list)
	for i := range shown {
		shown[i].Personal = p.Personal
	}
	return shown
}

// Notes shows notes with their freshness.
func (a CodeReading) Notes(list []note.Note) []Note {
	return lists.Map(list, func(n note.Note) Note {
		shown := Note{
			ID: n.ID, Kind: n.Kind, Text: n.Text, Card: OrNull(n.Card), Paths: lists.NonNil(n.Paths), Stamp: n.Added, Confirmed: n.Confirmed, Branch: n.WrittenOn.Branch,
			Answers: lists.NonNil(n.Answers), Supersedes: n.Supersedes, SupersededBy: n.SupersededBy, Retracted: n.Retracted,
			Result: fingerprint.Result{State: fingerprint.Unanchored},
		}
		if n.Ages() {
			shown.Result = a.OfNote(n)
		}
		if n.Retracted {
			shown.Retraction = &note.Retracted{Reason: n.Reason}
		}
		return shown
	})
}

// SaidBy returns the newest live note in which actor said just what n says.
func SaidBy(v *index.View, actor string, n note.Note) (note.Note, bool) {
	n.Added.Actor = actor
	return index.Notes().Newest(v, index.RetryKey(n.Digest()))
}

// NewNote returns the id of n and the event that adds it, or the id of the
// same note that the actor has just added, and no event.
func (p *Project) NewNote(v *index.View, n note.Note) (string, []event.Draft) {
	if first, ok := SaidBy(v, p.Actor, n); ok && p.IsRecent(first.Added.Time) {
		return first.ID, nil
	}
	n.ID = NewID()
	n.WrittenOn = p.Origin()
	return n.ID, []event.Draft{n.Add()}
}

// Origin returns the branch that the caller's worktree is on, and its commit. On a
// detached HEAD it has only the commit.
func (p *Project) Origin() note.Origin {
	if p.origin == nil {
		return note.Origin{}
	}
	return p.origin()
}

// originOf returns a function that finds a worktree's origin on first use.
func originOf(ctx context.Context, c checkout.Checkout) func() note.Origin {
	return sync.OnceValue(func() note.Origin {
		branch, head := c.Position(ctx)
		return note.Origin{Branch: branch, Head: head}
	})
}
