package app

import (
	"context"
	"slices"

	"github.com/dipper/dipper/internal/cards"
	"github.com/dipper/dipper/internal/freshness"
	"github.com/dipper/dipper/internal/index"
)

// StaleEvidence is a card's latest result of a command, on code that has changed since.
type StaleEvidence struct {
	ID       string `json:"id"`
	Card     string `json:"card"`
	Callsign string `json:"callsign"`
	Command  string `json:"command"`
	// Finished is true if the card is done.
	Finished bool `json:"finished"`
	freshness.Result
}

// staleEvidence lists that of unfinished cards first, and none of retired ones.
func (p *project) staleEvidence(ctx context.Context, v *index.View) []StaleEvidence {
	g := v.Graph()
	var open, finished []cards.Evidence
	for _, id := range v.CardsWithEvidence() {
		if n := g.Node(id); n.Open() {
			open = append(open, latestEvidence(v, id)...)
		} else if !n.Retired {
			finished = append(finished, latestEvidence(v, id)...)
		}
	}
	var stale []StaleEvidence
	for i, e := range p.evidence(ctx, v, slices.Concat(open, finished)) {
		if e.State == freshness.Stale {
			stale = append(stale, StaleEvidence{e.ID, e.Card, cards.Callsign(e.Card), e.Command, i >= len(open), e.Result})
		}
	}
	return stale
}
