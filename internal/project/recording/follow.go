package recording

import (
	"context"
	"errors"
	"slices"

	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/outside/checkout"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/rules/journey"
)

// unfollowed is what a partial clone costs a search.
const unfollowed = "so some rewrites may not be followed"

// Follow looks for rewrites of the records that a search did not meet. among,
// unless it is nil, holds the only commits to look at.
func Follow(ctx context.Context, p *project.Project, s *journey.Search, among map[string]bool) (_ map[string]journey.Finding, err error) {
	candidates := slices.DeleteFunc(s.Candidates(), func(c journey.Commit) bool { return among != nil && !among[c.ID] })
	if len(candidates) == 0 {
		return nil, nil
	}
	s.Ranges, err = branchRanges(ctx, p, s.Missing())
	if err != nil {
		return nil, err
	}
	candidates, err = p.Checkout.Touching(ctx, candidates, s.Worth())
	if despitePartial(p, err, unfollowed) != nil {
		return nil, err
	}
	diffs, err := p.Checkout.Diffs(ctx, lists.Map(candidates, checkout.SpanOf))
	if despitePartial(p, err, unfollowed) != nil {
		return nil, err
	}
	byCommit := make(map[string]journey.Diff, len(diffs))
	for i, d := range diffs {
		byCommit[candidates[i].ID] = d
	}
	return s.Follow(candidates, byCommit), nil
}

// branchRanges returns what the branches of the newest records add to the trunk
// now, where this clone has them. A branch may have gained commits since its
// last record, and a squash merge takes those too.
func branchRanges(ctx context.Context, p *project.Project, records []journey.Record) ([]journey.Range, error) {
	var refs []string
	for _, r := range records {
		if branch := r.Latest().Branch; branch != "" {
			refs = append(refs, "refs/heads/"+branch, "refs/remotes/origin/"+branch)
		}
	}
	tips, _ := p.Checkout.Resolve(ctx, event.Distinct(refs)) // A branch need not exist.
	var ranges []journey.Range
	var spans []checkout.Span
	for _, tip := range tips[:min(len(tips), project.Few)] {
		base, commits, err := p.Checkout.SinceTrunk(ctx, tip, "")
		if err != nil {
			return nil, err
		}
		if len(commits) > 1 {
			ranges = append(ranges, journey.RangeOf(base, commits))
			spans = append(spans, checkout.Span{From: base, To: tip})
		}
	}
	diffs, err := p.Checkout.Diffs(ctx, spans)
	for i, d := range diffs {
		ranges[i].Change = d.Change()
	}
	return ranges, despitePartial(p, err, unfollowed)
}

// despitePartial turns the lack of content in a partial clone into a warning.
func despitePartial(p *project.Project, err error, consequence string) error {
	if errors.Is(err, checkout.ErrPartial) {
		p.Warnf("%v, %s", err, consequence)
		return nil
	}
	return err
}

// DistinctRecords returns records without repeats, each where it first stood.
func DistinctRecords(records []journey.Record) []journey.Record {
	seen := map[string]bool{}
	return slices.DeleteFunc(records, func(r journey.Record) bool {
		repeated := seen[r.ID]
		seen[r.ID] = true
		return repeated
	})
}
