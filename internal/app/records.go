package app

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/checkout"
	"github.com/dipper/dipper/internal/index"
	"github.com/dipper/dipper/internal/journey"
	"github.com/dipper/dipper/internal/memory/event"
	"github.com/dipper/dipper/internal/sessions"
	"github.com/dipper/dipper/internal/text"
)

// mostHandoff is how much of a handoff's summary each of its records repeats.
const mostHandoff = 400

// handoffRecords asks git about a handoff's commits, before the store is locked.
// The function that it returns gives the events that record them for a card.
func (p *project) handoffRecords(ctx context.Context, h sessions.Handoff) func(v *index.View, card string) []event.Draft {
	studied, err := p.study(ctx, h.Commits, h.Code)
	if err != nil {
		// Nothing may cost a handoff, so its commits are recorded by id alone.
		p.warn("the commits cannot be followed through a rewrite until you run `dipper record` on them: %v", err)
		studied = each(h.Commits, func(id string) journey.Recorded {
			return journey.Recorded{Version: journey.Version{Commit: id, Branch: h.Code.Branch}}
		})
	}
	return func(v *index.View, card string) (drafts []event.Draft) {
		for _, said := range studied {
			r := recordOf(v, said.Version.Commit)
			said.Handoff, said.Cards = text.Clip(h.Summary, mostHandoff), r.Cards.ChangeTo(append(r.Cards.Values(), card))
			drafts = append(drafts, r.Update(said)...)
		}
		return drafts
	}
}

// recordCommit asks git about a commit, before the store is locked. It returns the
// commit's full id, and a function that gives the events that record it, if any.
func (p *project) recordCommit(ctx context.Context, revision string) (string, func(*index.View) []event.Draft, error) {
	said, err := p.studyOne(ctx, revision)
	return said.Version.Commit, func(v *index.View) []event.Draft { return recordOf(v, said.Version.Commit).Update(said) }, err
}

// recordOf returns a commit's own record, or that of the one commit which it is
// a rewrite of. Otherwise it is zero.
func recordOf(v *index.View, commit string) journey.Record {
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

func (p *project) studyOne(ctx context.Context, revision string) (journey.Recorded, error) {
	ids, err := p.checkout.Resolve(ctx, []string{strings.TrimSpace(revision)})
	if err != nil {
		return journey.Recorded{}, err
	}
	studied, err := p.study(ctx, ids, sessions.Code{})
	if err != nil {
		return journey.Recorded{}, err
	}
	return studied[0], nil
}

// study returns what git knows of the commits with the given full ids, oldest
// first. The newest carries the ranges that a squash would leave: that of the
// commits themselves, and that of their branch.
func (p *project) study(ctx context.Context, ids []string, at sessions.Code) ([]journey.Recorded, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	history, err := p.checkout.Lineage(ctx, ids)
	if err != nil {
		return nil, err
	}
	commits := slices.DeleteFunc(slices.Clone(history), func(c journey.Commit) bool { return !slices.Contains(ids, c.ID) })
	if len(commits) < len(ids) {
		return nil, errors.New("git no longer lists the commit")
	}
	tip, branch := commits[0].ID, at.Branch
	if tip != at.Head {
		if branch, err = p.checkout.BranchOf(ctx, tip, ""); err != nil {
			return nil, err
		}
	}

	spans := each(commits, checkout.SpanOf)
	var ranges []journey.Range
	addRange := func(base, tip string, members []string) {
		if span := (checkout.Span{From: base, To: tip}); base != "" && !slices.Contains(spans, span) {
			spans, ranges = append(spans, span), append(ranges, journey.RangeOf(base, members))
		}
	}
	if run := journey.Run(history, ids); len(run) > 0 {
		addRange(run[len(run)-1].Parent(), run[0].ID, each(run, func(c journey.Commit) string { return c.ID }))
	}
	base, members, err := p.checkout.SinceTrunk(ctx, tip, branch)
	if err != nil {
		return nil, err
	}
	addRange(base, tip, members)

	diffs, err := p.checkout.Diffs(ctx, spans)
	if p.despitePartial(err, "so a rewrite of the commit may not be recognised") != nil {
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
