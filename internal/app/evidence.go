package app

import (
	"context"
	"slices"

	"github.com/dipper/dipper/internal/cards"
	"github.com/dipper/dipper/internal/freshness"
	"github.com/dipper/dipper/internal/index"
	"github.com/dipper/dipper/internal/memory/event"
)

// Evidence is one result that stands behind a card.
type Evidence struct {
	cards.Evidence
	// Kind is proven if Dipper ran the command, and else reported.
	Kind string `json:"kind"`
	// ExitCode is null in a report that gave none.
	ExitCode *int `json:"exitCode"`
	// Passed is true if Dipper saw it succeed on code that held still.
	Passed  bool   `json:"passed"`
	Outcome string `json:"outcome"`
	// Reused is true for an earlier pass that was taken in place of a new run.
	Reused bool `json:"reused,omitempty"`
	freshness.Result
}

func evidenceOf(e cards.Evidence, r freshness.Result) Evidence {
	shown := Evidence{Evidence: e, Kind: "reported", ExitCode: e.ExitCode, Passed: e.Passed(), Outcome: e.Outcome(), Result: r}
	shown.Output, shown.Fingerprint.Files = ends(e.Output, 3*keptOutput), nil
	if e.Run == nil {
		return shown
	}
	shown.Kind, shown.Run = "proven", new(*e.Run)
	shown.Checkout.Files = nil
	shown.Disturbed, shown.Meanwhile, shown.Wrote = listed(e.Disturbed), listed(e.Meanwhile), listed(e.Wrote)
	if e.Void != "" && r.State == freshness.Fresh {
		shown.Result = freshness.Result{Reason: e.Void}
	}
	return shown
}

// evidence shows results with their freshness. It reads the whole checkout if
// any of them is of a card without paths.
func (p *project) evidence(ctx context.Context, v *index.View, list []cards.Evidence) []Evidence {
	return p.age(ctx, everything, nil, list).evidence(v, list)
}

// evidence shows results that were aged, each judged by its card's paths.
func (a ages) evidence(v *index.View, list []cards.Evidence) []Evidence {
	paths := map[string][]string{}
	return each(list, func(e cards.Evidence) Evidence {
		r := a.ofEvidence(e)
		if covered := e.Fingerprint.Paths; r.State == freshness.Fresh && len(covered) > 0 {
			if _, ok := paths[e.Card]; !ok {
				c, _ := index.Cards().Get(v, e.Card)
				paths[e.Card] = c.Paths.Values()
			}
			if now := paths[e.Card]; len(now) == 0 || len(event.Without(now, covered)) > 0 {
				r = freshness.Result{Reason: "the card's paths have changed since"}
			}
		}
		return evidenceOf(e, r)
	})
}

// latestEvidence returns, of a card's recent results, the last for each
// command. A report never hides a run.
func latestEvidence(v *index.View, card string) []cards.Evidence {
	var latest []cards.Evidence
	for _, e := range index.Evidence().List(v, index.Filter{Card: card}, index.Page{Limit: few}) {
		if e.Command == "" || !slices.ContainsFunc(latest, func(l cards.Evidence) bool { return l.Command == e.Command && (l.Run != nil || e.Run == nil) }) {
			latest = append(latest, e)
		}
	}
	return latest
}

// ListEvidenceRequest selects evidence: that of a card, that of no card, or all.
type ListEvidenceRequest struct {
	Card        string `json:"card,omitempty"`
	ProjectWide bool   `json:"projectWide,omitempty"`
	Paging
}

// Problems lists what is wrong with r.
func (r ListEvidenceRequest) Problems() []string {
	if r.Card != "" && r.ProjectWide {
		return []string{"name a card or ask for the evidence of none (--project-wide), but not both"}
	}
	return r.Paging.Problems()
}

// An EvidenceList is a part of a list of results, newest first.
type EvidenceList struct {
	Evidence []Evidence `json:"evidence"`
	Paged
}

// ListEvidence lists results with their freshness.
func (a *App) ListEvidence(ctx context.Context, req ListEvidenceRequest) (EvidenceList, error) {
	return query(ctx, a, &req, func(p *project, v *index.View) (EvidenceList, error) {
		card, err := findCardID(v, req.Card)
		if err != nil {
			return EvidenceList{}, err
		}
		f := index.Filter{Card: card, ProjectWide: req.ProjectWide}
		return EvidenceList{p.evidence(ctx, v, index.Evidence().List(v, f, req.page())), req.of(index.Evidence().Count(v, f))}, nil
	})
}
