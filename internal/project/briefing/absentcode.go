package briefing

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/project/recording"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/rules/journey"
	"github.com/dipper/dipper/internal/rules/session"
	"github.com/dipper/dipper/internal/store/index"
)

// A priorWork is recorded work that a card builds on.
type priorWork struct {
	whose   string
	records []journey.Record
}

// absentCode warns of commits that a card's brief counts on and this checkout
// lacks. It runs git once if there are any. Only before it would warn does it
// read diffs, briefly, to see whether they were rebased or squashed.
func absentCode(ctx context.Context, p *project.Project, v *index.View, s session.Situation) []string {
	footings := priorWorkOf(v, s)
	var all []journey.Record
	for _, f := range footings {
		all = append(all, f.records...)
	}
	if len(all) == 0 {
		return nil
	}
	search := journey.NewSearch(recording.DistinctRecords(all))
	if err := p.Checkout.Walk(ctx, search.Visit); err != nil {
		return []string{"Unknown whether this checkout has the commits that the card builds on: " + err.Error()}
	}
	briefly, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	rewritten, err := recording.Follow(briefly, p, search, nil)
	if err != nil {
		rewritten = search.Follow(search.Candidates(), nil)
	}

	var warnings []string
	for _, f := range footings {
		absent := slices.DeleteFunc(f.records, func(r journey.Record) bool {
			_, found := rewritten[r.ID]
			return found || len(search.Present(r)) > 0
		})
		if len(absent) > 0 {
			warnings = append(warnings, absence(p, f.whose, absent))
		}
	}
	return warnings
}

func absence(p *project.Project, whose string, absent []journey.Record) string {
	branches := event.Distinct(lists.Map(absent, func(r journey.Record) string {
		if branch := cmp.Or(r.Latest().Branch, r.Versions[0].Branch); branch != "" {
			return "branch " + text.Line(branch, 80)
		}
		return "no branch"
	}))
	commits := lists.Map(absent[:min(len(absent), 3)], func(r journey.Record) string { return journey.Short(r.Latest().Commit) })
	if len(absent) > len(commits) {
		commits = append(commits, text.Ellipsis)
	}
	lacks := "This checkout lacks"
	if p.Checkout.Shallow() {
		lacks = "This shallow clone may lack"
	}
	return fmt.Sprintf("%s %s of %s, on %s (%s). Merge that work, or if it was rebased or squashed run `dipper reconcile --apply`.",
		lacks, text.Count(len(absent), "commit"), whose, strings.Join(branches, " and "), strings.Join(commits, " "))
}

// priorWorkOf returns the commits of the card's last handoff, and the latest of
// each finished dependency and of its children.
func priorWorkOf(v *index.View, s session.Situation) []priorWork {
	handoff := priorWork{whose: "the last handoff"}
	for _, commit := range s.Handoff.Commits {
		if r := recording.RecordOf(v, commit); r.ID != "" && !r.Retracted {
			handoff.records = append(handoff.records, r)
		}
	}
	footings, g := []priorWork{handoff}, v.Graph()
	for _, d := range card.Dependencies(g, s.Card.ID) {
		if d.Node.Status != card.Done {
			continue
		}
		f := priorWork{whose: "finished dependency " + card.Callsign(d.ID)}
		for next, seen := []string{d.ID}, 0; len(next) > 0 && seen < project.Few; seen++ {
			f.records = append(f.records, index.Records().Keyed(v, index.MadeForKey(next[0]), index.Page{Limit: project.Few})...)
			next = append(next[1:], g.Children(next[0])...)
		}
		f.records = recording.DistinctRecords(f.records)
		footings = append(footings, f)
	}
	return footings
}
