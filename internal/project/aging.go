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
	// ScopesOnly never reads the whole checkout.
	ScopesOnly Reach = iota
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
	r := a.Now.Compare(n.Anchor)
	if r.State != fingerprint.Fresh {
		return r
	}
	if gap := a.Now.Gap(n.Anchor.Paths); gap != "" {
		return fingerprint.Result{Reason: gap}
	}
	return r
}

func (a CodeReading) ofEvidence(e card.Evidence) fingerprint.Result {
	if a.beyond(e.Fingerprint, Everything) {
		return fingerprint.Result{Reason: "it rests on the whole checkout, which `dipper evidence` compares"}
	}
	r := a.code.Compare(e.Fingerprint)
	// A card may name files that its work has yet to make, or has removed. So
	// only a scope with no file at all says nothing.
	paths := e.Fingerprint.Paths
	coversFiles := func(path string) bool { return !a.Now.Lacks(path) }
	if r.State == fingerprint.Fresh && len(paths) > 0 && len(e.Fingerprint.Files) == 0 && !slices.ContainsFunc(paths, coversFiles) {
		return fingerprint.Result{Reason: "the card's paths cover no file"}
	}
	return r
}
