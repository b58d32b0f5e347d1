package project

import (
	"context"
	"slices"

	"github.com/dipper/dipper/internal/outside/worktree"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/fingerprint"
	"github.com/dipper/dipper/internal/rules/note"
)

// A Reach says how much of the checkout a command may read to tell freshness.
// What rests on more stays unknown.
type Reach int

const (
	// scopesOnly never reads the whole checkout.
	scopesOnly Reach = iota
	// AllNotes does so for a note that is anchored to it.
	AllNotes
	// Everything also does so for the evidence of a card without paths.
	Everything
)

// CodeReading tells the freshness of the notes and evidence that one command shows,
// from one listing of the checkout.
type CodeReading struct {
	// code is now without what checks have written.
	Now, code worktree.Snapshot
	Reach     Reach
}

// ReadCode reads what the notes and the evidence rest on. If that is nothing, it runs no git.
func (p *Project) ReadCode(ctx context.Context, r Reach, list []note.Note, evidence []card.Evidence) CodeReading {
	a := CodeReading{Reach: r}
	var scopes [][]string
	for _, e := range evidence {
		if e.Fingerprint.Digest != "" && !a.beyond(e.Fingerprint, Everything) {
			scopes = append(scopes, e.Fingerprint.Paths)
		}
	}
	var outputs worktree.Outputs
	if len(scopes) > 0 {
		outputs = p.OutputsFile().Recall()
	}
	for _, n := range list {
		if n.Anchor.Digest != "" && !a.beyond(n.Anchor, AllNotes) {
			scopes = append(scopes, n.Anchor.Paths)
		}
	}
	a.Now = p.Worktree().Read(ctx, scopes...)
	a.code = a.Now.Without(outputs)
	return a
}

// beyond reports whether f is of the whole checkout, and a lacks the reach that this needs.
func (a CodeReading) beyond(f fingerprint.Fingerprint, needed Reach) bool {
	return a.Reach < needed && f.Digest != "" && (len(f.Paths) == 0 || slices.Contains(f.Paths, "."))
}

// OfNote tells whether the code that a note rests on has changed.
func (a CodeReading) OfNote(n note.Note) fingerprint.Result {
	if a.beyond(n.Anchor, AllNotes) {
		return fingerprint.Result{Reason: "it rests on the whole checkout, which `dipper note list` compares"}
	}
	return a.Now.Compare(n.Anchor)
}

func (a CodeReading) ofEvidence(e card.Evidence) fingerprint.Result {
	if a.beyond(e.Fingerprint, Everything) {
		return fingerprint.Result{Reason: "it rests on the whole checkout, which `dipper evidence` compares"}
	}
	return a.code.Compare(e.Fingerprint)
}
