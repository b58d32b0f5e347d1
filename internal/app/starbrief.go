package app

import (
	"context"
	"fmt"
	"strings"

	"github.com/dipper/dipper/internal/freshness"
	"github.com/dipper/dipper/internal/index"
	"github.com/dipper/dipper/internal/memory/event"
	"github.com/dipper/dipper/internal/stars"
	"github.com/dipper/dipper/internal/text"
)

// A StarView is a star, with what its gate last found.
type StarView struct {
	Name     string `json:"name"`
	Revision string `json:"revision"`
	stars.Star
	Updated   event.Stamp      `json:"updated"`
	Conflicts []event.Conflict `json:"conflicts"`
	// Evidence counts its lines of evidence.
	Evidence int `json:"evidence"`
	// Standings is as old as Verdict.
	Standings []stars.Standing `json:"standings"`
	// Verdict is null if the gate has never run.
	Verdict *StarVerdict `json:"verdict"`
}

// A StarVerdict is a recorded verdict, and whether it still applies.
type StarVerdict struct {
	Met      bool          `json:"met"`
	Outcome  stars.Outcome `json:"outcome"`
	Summary  string        `json:"summary"`
	Revision string        `json:"revision"`
	// Weakest is the number of the requirement to work on, in that revision.
	Weakest int `json:"weakest,omitempty"`
	event.Stamp
	// Freshness is fresh while the star, its cards and the code are as the gate
	// saw them. Otherwise Reason says what is not.
	Freshness freshness.State `json:"freshness"`
	Reason    string          `json:"reason,omitempty"`
}

// Word is "met" or "not met".
func (v StarVerdict) Word() string {
	if v.Met {
		return "met"
	}
	return "not met"
}

// Age is the freshness, with its reason.
func (v StarVerdict) Age() string { return text.Join(": ", v.Freshness.String(), v.Reason) }

// starViews reads the checkout at most once, and only for a verdict that nothing else has made stale.
func (p *project) starViews(ctx context.Context, v *index.View, records []stars.Record) []StarView {
	var prints []freshness.Fingerprint
	var waiting []*StarVerdict
	views := each(records, func(r stars.Record) StarView {
		last, gated := index.Verdicts().Latest(v, index.Filter{Tag: r.Name})
		view := StarView{
			Name: r.Name, Revision: r.Revision(), Star: r.Star(), Updated: r.Updated, Conflicts: listed(r.Conflicts()),
			Evidence: index.StarEvidence().Count(v, evidenceOfStar(r.Name)), Standings: r.Star().Standings(last.Verdict),
		}
		if !gated {
			return view
		}
		view.Verdict = &StarVerdict{
			Met: last.Outcome == stars.Met, Outcome: last.Outcome, Summary: last.Summary, Revision: last.Revision, Weakest: last.Weakest,
			Stamp: last.Stamp, Freshness: freshness.Stale, Reason: overtaken(v, r, last),
		}
		if view.Verdict.Reason == "" {
			prints, waiting = append(prints, last.Fingerprint), append(waiting, view.Verdict)
		}
		return view
	})
	for i, code := range p.starFreshness(ctx, prints) {
		waiting[i].Freshness, waiting[i].Reason = code.State, text.Line(code.Reason, 160)
		if code.State == freshness.Stale {
			waiting[i].Reason = "the code has changed"
			if len(code.Changed) > 0 {
				waiting[i].Reason = strings.TrimPrefix(code.String(), "stale: ")
			}
		}
	}
	return views
}

// overtaken says what in memory has changed under a verdict, if anything.
func overtaken(v *index.View, r stars.Record, last stars.Recorded) string {
	open, unknown := openCards(v, r.Star())
	switch {
	case last.Revision != r.Revision() || r.Versions.Conflicted():
		return "the star has changed"
	case len(open)+len(unknown) != last.OpenCards:
		return "its cards have changed"
	case last.Judged() && index.StarEvidence().Count(v, evidenceOfStar(r.Name)) != last.Evidence:
		return "there is new evidence"
	}
	return ""
}

// starLines tells orient of the last verdict, and whether it is still fresh.
func (p *project) starLines(ctx context.Context, v *index.View) []string {
	last, gated := index.Verdicts().Latest(v, index.Filter{})
	if !gated {
		return nil
	}
	r, _ := index.Stars().Get(v, last.Star)
	if !r.Live() {
		var newest int64
		for _, other := range index.Stars().List(v, index.Filter{}, index.Page{}) {
			if last, _ = index.Verdicts().Latest(v, index.Filter{Tag: other.Name}); last.Clock > newest {
				r, newest = other, last.Clock
			}
		}
	}
	if !r.Live() {
		return nil
	}
	verdict := p.starViews(ctx, v, []stars.Record{r})[0].Verdict
	if verdict == nil {
		return nil // The index has failed, and the view says so.
	}
	name, next := text.Line(r.Name, 64), ""
	if all := r.Star().Requirements; verdict.Revision == r.Revision() && verdict.Weakest > 0 && verdict.Weakest <= len(all) {
		next = "; next: " + text.Line(all[verdict.Weakest-1], 120)
	}
	return []string{fmt.Sprintf("Star %s: %s %s (%s): %s%s (dipper star gate %[1]s)",
		name, verdict.Word(), text.Ago(verdict.Time, p.Now()), verdict.Age(), text.Line(verdict.Summary, 120), next)}
}
