package recording

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/outside/checkout"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/rules/journey"
	"github.com/dipper/dipper/internal/rules/session"
	"github.com/dipper/dipper/internal/store/index"
)

// RecordCommit asks git about a commit, before the store is locked. It returns the
// commit's full id, and a function that gives the events that record it, if any.
func RecordCommit(ctx context.Context, p *project.Project, revision string) (string, func(*index.View) []event.Draft, error) {
	said, err := StudyOne(ctx, p, revision)
	return said.Version.Commit, func(v *index.View) []event.Draft { return RecordOf(v, said.Version.Commit).Update(said) }, err
}

// RecordOf returns a commit's own record, or that of the one commit which it is
// a rewrite of. Otherwise it is zero.
func RecordOf(v *index.View, commit string) journey.Record {
	if r, ok := index.Records().Get(v, commit); ok {
		return r
	}
	if all := index.Records().Keyed(v, index.VersionKey(commit), index.Page{Limit: 2}); len(all) == 1 {
		if version, _ := all[0].Version(commit); version.Proof.Whole() {
			return all[0]
		}
	}
	return journey.Record{}
}

// StudyOne returns what git knows of one commit.
func StudyOne(ctx context.Context, p *project.Project, revision string) (journey.Recorded, error) {
	ids, err := p.Checkout.Resolve(ctx, []string{strings.TrimSpace(revision)})
	if err != nil {
		return journey.Recorded{}, err
	}
	studied, err := Study(ctx, p, ids, session.Code{})
	if err != nil {
		return journey.Recorded{}, err
	}
	return studied[0], nil
}

// Study returns what git knows of the commits with the given full ids, oldest
// first. The newest carries the ranges that a squash would leave: that of the
// commits themselves, and that of their branch.
func Study(ctx context.Context, p *project.Project, ids []string, at session.Code) ([]journey.Recorded, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	history, err := p.Checkout.Lineage(ctx, ids)
	if err != nil {
		return nil, err
	}
	commits := slices.DeleteFunc(slices.Clone(history), func(c journey.Commit) bool { return !slices.Contains(ids, c.ID) })
	if len(commits) < len(ids) {
		return nil, errors.New("git no longer lists the commit")
	}
	tip, branch := commits[0].ID, at.Branch
	if tip != at.Head {
		branch, err = p.Checkout.BranchOf(ctx, tip, "")
		if err != nil {
			return nil, err
		}
	}

	spans := lists.Map(commits, checkout.SpanOf)
	var ranges []journey.Range
	addRange := func(base, tip string, members []string) {
		if span := (checkout.Span{From: base, To: tip}); base != "" && !slices.Contains(spans, span) {
			spans = append(spans, span)
			ranges = append(ranges, journey.RangeOf(base, members))
		}
	}
	if run := journey.Run(history, ids); len(run) > 0 {
		addRange(run[len(run)-1].Parent(), run[0].ID, lists.Map(run, func(c journey.Commit) string { return c.ID }))
	}
	base, members, err := p.Checkout.SinceTrunk(ctx, tip, branch)
	if err != nil {
		return nil, err
	}
	addRange(base, tip, members)

	diffs, err := p.Checkout.Diffs(ctx, spans)
	if despitePartial(p, err, "so a rewrite of the commit may not be recognised") != nil {
		return nil, err
	}
	studied := make([]journey.Recorded, len(commits))
	for i, c := range commits {
		studied[i].Version = journey.VersionOf(c, diffs[i])
		studied[i].Version.Branch = branch
	}
	for i := range ranges {
		ranges[i].Change = diffs[len(commits)+i].Change()
	}
	studied[0].Ranges = ranges
	slices.Reverse(studied)
	return studied, nil
}
