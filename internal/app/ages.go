package app

import (
	"context"
	"slices"

	"github.com/dipper/dipper/internal/cards"
	"github.com/dipper/dipper/internal/freshness"
	"github.com/dipper/dipper/internal/memory/notes"
)

// A reach says how much of the checkout a command may read to tell freshness.
// What rests on more stays unknown.
type reach int

const (
	// scopesOnly never reads the whole checkout.
	scopesOnly reach = iota
	// allNotes does so for a note that is anchored to it.
	allNotes
	// everything also does so for the evidence of a card without paths.
	everything
)

// ages tells the freshness of the notes and evidence that one command shows,
// from one listing of the checkout.
type ages struct {
	// code is now without what checks have written.
	now, code freshness.Snapshot
	reach     reach
}

// age reads what the notes and the evidence rest on. If that is nothing, it runs no git.
func (p *project) age(ctx context.Context, r reach, list []notes.Note, evidence []cards.Evidence) ages {
	a := ages{reach: r}
	var scopes [][]string
	for _, e := range evidence {
		if e.Fingerprint.Digest != "" && !a.beyond(e.Fingerprint, everything) {
			scopes = append(scopes, e.Fingerprint.Paths)
		}
	}
	var outputs freshness.Outputs
	if len(scopes) > 0 {
		outputs = p.outputsFile().Recall()
	}
	for _, n := range list {
		if n.Anchor.Digest != "" && !a.beyond(n.Anchor, allNotes) {
			scopes = append(scopes, n.Anchor.Paths)
		}
	}
	a.now = p.worktree().Read(ctx, scopes...)
	a.code = a.now.Without(outputs)
	return a
}

// beyond reports whether f is of the whole checkout, and a lacks the reach that this needs.
func (a ages) beyond(f freshness.Fingerprint, needed reach) bool {
	return a.reach < needed && f.Digest != "" && (len(f.Paths) == 0 || slices.Contains(f.Paths, "."))
}

func (a ages) ofNote(n notes.Note) freshness.Result {
	if a.beyond(n.Anchor, allNotes) {
		return freshness.Result{Reason: "it rests on the whole checkout, which `dipper note list` compares"}
	}
	return a.now.Compare(n.Anchor)
}

func (a ages) ofEvidence(e cards.Evidence) freshness.Result {
	if a.beyond(e.Fingerprint, everything) {
		return freshness.Result{Reason: "it rests on the whole checkout, which `dipper evidence` compares"}
	}
	return a.code.Compare(e.Fingerprint)
}
