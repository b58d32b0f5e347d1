package app

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dipper/dipper/internal/cards"
	"github.com/dipper/dipper/internal/index"
	"github.com/dipper/dipper/internal/journey"
	"github.com/dipper/dipper/internal/memory/event"
	"github.com/dipper/dipper/internal/sessions"
	"github.com/dipper/dipper/internal/text"
)

// A footing is recorded work that a card builds on.
type footing struct {
	whose   string
	records []journey.Record
}

// absentCode warns of commits that a card's brief counts on and this checkout
// lacks. It runs git once if there are any. Only before it would warn does it
// read diffs, briefly, to see whether they were rebased or squashed.
func (p *project) absentCode(ctx context.Context, v *index.View, s sessions.Situation) []string {
	footings := footingsOf(v, s)
	var all []journey.Record
	for _, f := range footings {
		all = append(all, f.records...)
	}
	if len(all) == 0 {
		return nil
	}
	search := journey.NewSearch(distinctRecords(all))
	if err := p.checkout.Walk(ctx, search.Visit); err != nil {
		return []string{"Unknown whether this checkout has the commits that the card builds on: " + err.Error()}
	}
	briefly, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	rewritten, err := p.follow(briefly, search, nil)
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
			warnings = append(warnings, p.absence(f.whose, absent))
		}
	}
	return warnings
}

func (p *project) absence(whose string, absent []journey.Record) string {
	branches := event.Distinct(each(absent, func(r journey.Record) string {
		if branch := cmp.Or(r.Latest().Branch, r.Versions[0].Branch); branch != "" {
			return "branch " + text.Line(branch, 80)
		}
		return "no branch"
	}))
	commits := each(absent[:min(len(absent), 3)], func(r journey.Record) string { return journey.Short(r.Latest().Commit) })
	if len(absent) > len(commits) {
		commits = append(commits, text.Ellipsis)
	}
	lacks := "This checkout lacks"
	if p.checkout.Shallow() {
		lacks = "This shallow clone may lack"
	}
	return fmt.Sprintf("%s %s of %s, on %s (%s). Merge that work, or if it was rebased or squashed run `dipper reconcile --apply`.",
		lacks, text.Count(len(absent), "commit"), whose, strings.Join(branches, " and "), strings.Join(commits, " "))
}

// footingsOf returns the commits of the card's last handoff, and the latest of
// each finished dependency and of its children.
func footingsOf(v *index.View, s sessions.Situation) []footing {
	handoff := footing{whose: "the last handoff"}
	for _, commit := range s.Handoff.Commits {
		if r := recordOf(v, commit); r.ID != "" && !r.Retracted {
			handoff.records = append(handoff.records, r)
		}
	}
	footings, g := []footing{handoff}, v.Graph()
	for _, d := range cards.Dependencies(g, s.Card.ID) {
		if d.Node.Status != cards.Done {
			continue
		}
		f := footing{whose: "finished dependency " + cards.Callsign(d.ID)}
		for next, seen := []string{d.ID}, 0; len(next) > 0 && seen < few; seen++ {
			f.records = append(f.records, index.Records().Keyed(v, index.MadeForKey(next[0]), index.Page{Limit: few})...)
			next = append(next[1:], g.Children(next[0])...)
		}
		f.records = distinctRecords(f.records)
		footings = append(footings, f)
	}
	return footings
}
