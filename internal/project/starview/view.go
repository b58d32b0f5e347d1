package starview

import (
	"context"
	"fmt"
	"strings"

	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/rules/fingerprint"
	"github.com/dipper/dipper/internal/rules/star"
	"github.com/dipper/dipper/internal/store/index"
)

// A View is a star, with what its gate last found.
type View struct {
	Name     string `json:"name"`
	Revision string `json:"revision"`
	star.Star
	Updated   event.Stamp      `json:"updated"`
	Conflicts []event.Conflict `json:"conflicts"`
	// Evidence counts its lines of evidence.
	Evidence int `json:"evidence"`
	// Standings is as old as Verdict.
	Standings []star.Standing `json:"standings"`
	// Verdict is null if the gate has never run.
	Verdict *Verdict `json:"verdict"`
}

// A Verdict is a recorded verdict, and whether it still applies.
type Verdict struct {
	Met      bool         `json:"met"`
	Outcome  star.Outcome `json:"outcome"`
	Summary  string       `json:"summary"`
	Revision string       `json:"revision"`
	// Weakest is the number of the requirement to work on, in that revision.
	Weakest int `json:"weakest,omitempty"`
	event.Stamp
	// Freshness is fresh while the star, its cards and the code are as the gate
	// saw them. Otherwise Reason says what is not.
	Freshness fingerprint.State `json:"freshness"`
	Reason    string            `json:"reason,omitempty"`
}

// Word is "met" or "not met".
func (v Verdict) Word() string {
	if v.Met {
		return "met"
	}
	return "not met"
}

// Age is the freshness, with its reason.
func (v Verdict) Age() string { return text.Join(": ", v.Freshness.String(), v.Reason) }

// Views reads the checkout at most once, and only for a verdict that nothing else has made stale.
func Views(ctx context.Context, p *project.Project, v *index.View, records []star.Record) []View {
	var prints []fingerprint.Fingerprint
	var waiting []*Verdict
	views := lists.Map(records, func(r star.Record) View {
		last, gated := index.Verdicts().Latest(v, index.Filter{Tag: r.Name})
		view := View{
			Name: r.Name, Revision: r.Revision(), Star: r.Star(), Updated: r.Updated, Conflicts: lists.NonNil(r.Conflicts()),
			Evidence: index.StarEvidence().Count(v, EvidenceOfStar(r.Name)), Standings: r.Star().Standings(last.Verdict),
		}
		if !gated {
			return view
		}
		view.Verdict = &Verdict{
			Met: last.Outcome == star.Met, Outcome: last.Outcome, Summary: last.Summary, Revision: last.Revision, Weakest: last.Weakest,
			Stamp: last.Stamp, Freshness: fingerprint.Stale, Reason: overtaken(v, r, last),
		}
		if view.Verdict.Reason == "" {
			prints = append(prints, last.Fingerprint)
			waiting = append(waiting, view.Verdict)
		}
		return view
	})
	for i, code := range StarFreshness(ctx, p, prints) {
		waiting[i].Freshness, waiting[i].Reason = code.State, text.Line(code.Reason, 160)
		if code.State == fingerprint.Stale {
			waiting[i].Reason = "the code has changed"
			if len(code.Changed) > 0 {
				waiting[i].Reason = strings.TrimPrefix(code.String(), "stale: ")
			}
		}
	}
	return views
}

// overtaken says what in memory has changed under a verdict, if anything.
func overtaken(v *index.View, r star.Record, last star.Recorded) string {
	open, unknown := OpenCards(v, r.Star())
	switch {
	case last.Revision != r.Revision() || r.Versions.Conflicted():
		return "the star has changed"
	case len(open)+len(unknown) != last.OpenCards:
		return "its cards have changed"
	case last.Judged() && index.StarEvidence().Count(v, EvidenceOfStar(r.Name)) != last.Evidence:
		return "there is new evidence"
	}
	return ""
}

// OrientLines tells orient of the last verdict, and whether it is still fresh.
func OrientLines(ctx context.Context, p *project.Project, v *index.View) []string {
	last, gated := index.Verdicts().Latest(v, index.Filter{})
	if !gated {
		return nil
	}
	r, _ := index.Stars().Get(v, last.Star)
	if !r.Live() {
		var newest int64
		for _, other := range index.Stars().List(v, index.Filter{}, index.Page{}) {
			last, _ = index.Verdicts().Latest(v, index.Filter{Tag: other.Name})
			if last.Clock > newest {
				r, newest = other, last.Clock
			}
		}
	}
	if !r.Live() {
		return nil
	}
	verdict := Views(ctx, p, v, []star.Record{r})[0].Verdict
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
