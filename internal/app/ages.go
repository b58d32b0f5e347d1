package app

import (
	"context"
	"slices"

	"github.com/dipper/dipper/cards"
	"github.com/dipper/dipper/freshness"
	"github.com/dipper/dipper/memory/notes"
)

// A reach says how much of the checkout a command may read to tell freshness.
type reach bool

const (
	// scopesOnly leaves whatever rests on the whole checkout unknown.
	scopesOnly reach = false
	everything reach = true
)

// ages tells the freshness of the notes and evidence that one command shows,
// from one listing of the checkout.
type ages struct {
	now     freshness.Snapshot
	outputs freshness.Outputs
	reach   reach
}

// age reads what the notes and the evidence rest on. If that is nothing, it runs no git.
func (p *project) age(ctx context.Context, r reach, list []notes.Note, evidence []cards.Evidence) ages {
	a := ages{reach: r}
	var scopes [][]string
	add := func(f freshness.Fingerprint) {
		if f.Digest != "" && a.reaches(f) {
			scopes = append(scopes, f.Paths)
		}
	}
	for _, e := range evidence {
		add(e.Fingerprint)
	}
	if len(scopes) > 0 {
		a.outputs = p.outputsFile().Recall()
	}
	for _, n := range list {
		add(n.Anchor)
	}
	a.now = p.worktree().Read(ctx, scopes...)
	return a
}

func (a ages) reaches(f freshness.Fingerprint) bool {
	return a.reach == everything || len(f.Paths) > 0 && !slices.Contains(f.Paths, ".")
}

func (a ages) of(f freshness.Fingerprint, withoutOutputs bool) freshness.Result {
	switch {
	case f.Digest != "" && !a.reaches(f) && withoutOutputs:
		return freshness.Result{Reason: "it rests on the whole checkout, which `dipper evidence` compares"}
	case f.Digest != "" && !a.reaches(f):
		return freshness.Result{Reason: "it rests on the whole checkout, which `dipper note list` compares"}
	case withoutOutputs:
		return a.now.Without(a.outputs).Compare(f)
	}
	return a.now.Compare(f)
}
