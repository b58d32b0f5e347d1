package freshness

import (
	"context"
	"slices"

	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/fingerprint"
	"github.com/dipper/dipper/internal/store/index"
)

// StaleEvidence is a card's latest result of a command, on code that has changed since.
type StaleEvidence struct {
	ID       string `json:"id"`
	Card     string `json:"card"`
	Callsign string `json:"callsign"`
	Command  string `json:"command"`
	// Finished is true if the card is done.
	Finished bool `json:"finished"`
	fingerprint.Result
}

// staleEvidence lists that of unfinished cards first, and none of retired ones.
func staleEvidence(ctx context.Context, p *project.Project, v *index.View) []StaleEvidence {
	g := v.Graph()
	var open, finished []card.Evidence
	for _, id := range v.CardsWithEvidence() {
		if n := g.Node(id); n.Open() {
			open = append(open, project.LatestEvidence(v, id)...)
		} else if !n.Retired {
			finished = append(finished, project.LatestEvidence(v, id)...)
		}
	}
	var stale []StaleEvidence
	for i, e := range p.Evidence(ctx, v, slices.Concat(open, finished)) {
		if e.State == fingerprint.Stale {
			stale = append(stale, StaleEvidence{ID: e.ID, Card: e.Card, Callsign: card.Callsign(e.Card), Command: e.Command, Finished: i >= len(open), Result: e.Result})
		}
	}
	return stale
}
