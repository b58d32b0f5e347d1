// Package review finds the change that the work on a card made to the code.
package review

import (
	"context"
	"slices"

	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/outside/checkout"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/project/prove"
	"github.com/dipper/dipper/internal/project/recording"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/rules/journey"
	"github.com/dipper/dipper/internal/store/index"
)

// MostPatch is the bytes in the longest patch that a Change holds.
const MostPatch = 1 << 20

// A Change is what the work on a card did to the code.
type Change struct {
	// Commits are those that the patch covers, oldest first.
	Commits []Commit `json:"commits"`
	// Uncommitted is true if the patch ends with what is not committed in the work's worktree.
	Uncommitted bool `json:"uncommitted"`
	// Patch is a unified diff. It is the net change if the commits follow each
	// other, and else that of each commit in turn.
	Patch string `json:"patch"`
	// Truncated is true if the patch was cut at 1 MiB, or at 200 new files.
	Truncated bool `json:"truncated"`
	// Missing says which parts of the work this checkout cannot show.
	Missing []string `json:"missing"`
}

// A Commit is one commit of the work, as this checkout has it.
type Commit struct {
	ID      string `json:"id"`
	Subject string `json:"subject"`
}

// A finder gathers the change of one card.
type finder struct {
	p    *project.Project
	v    *index.View
	card card.Card
	// records are the commits that were named for the card, oldest first.
	records []journey.Record
	patch   checkout.Patch
	change  Change
}

// ChangeOf returns the change of a card: the commits from where its work began
// to where it was left, any others that were recorded for it, and what is still
// uncommitted if its worktree is on this machine.
func ChangeOf(ctx context.Context, p *project.Project, v *index.View, c card.Card) (Change, error) {
	f := finder{p: p, v: v, card: c, patch: checkout.Patch{Room: MostPatch}, change: Change{Commits: []Commit{}, Missing: []string{}}}
	f.records = index.Records().Keyed(v, index.MadeForKey(c.ID), index.Page{})
	slices.Reverse(f.records)

	s := f.site(ctx)
	if err := f.addCommits(ctx, s); err != nil {
		return Change{}, err
	}
	if err := f.addUncommitted(ctx, s); err != nil {
		return Change{}, err
	}
	f.change.Patch, f.change.Truncated = f.patch.Text.String(), f.patch.Cut
	return f.change, nil
}

// addCommits adds the line of commits that leads to the site, and before it the
// recorded ones that are not on that line.
func (f *finder) addCommits(ctx context.Context, s site) error {
	var line []checkout.Step
	base := f.baseOf(ctx, s)
	if base != "" {
		var err error
		line, err = s.repository.Steps(ctx, base, s.head)
		if err != nil {
			return err
		}
	}
	own, whole := f.ownSteps(ctx, s, base, line)

	for _, commit := range f.recordedBeside(ctx, line) {
		steps, err := f.p.Checkout.Steps(ctx, "", commit)
		if err == nil {
			err = f.addEach(ctx, f.p.Checkout, steps)
		}
		if err != nil {
			return err
		}
	}
	if s.head != "" && !s.present && (len(f.records) == 0 || len(f.change.Missing) > 0) {
		f.change.Missing = append(f.change.Missing, "commit "+short(s.head)+", at which the work was left, is not in this repository")
	}
	if len(own) == 0 || !whole {
		return f.addEach(ctx, s.repository, own)
	}
	f.list(own)
	return s.repository.DiffBetween(ctx, &f.patch, base, s.head)
}

// ownSteps returns the card's own commits on line, and whether the net change
// since base is theirs alone. A merge of what base has already leaves it so. Any
// other merge may bring in the work of others, so it is named and not shown.
func (f *finder) ownSteps(ctx context.Context, s site, base string, line []checkout.Step) (own []checkout.Step, whole bool) {
	whole = true
	for _, step := range line {
		bringsMore := slices.ContainsFunc(step.Merged, func(parent string) bool { return !s.repository.IsAncestor(ctx, parent, base) })
		switch {
		case f.isAnothers(step.ID):
			whole = false
		case bringsMore:
			whole = false
			f.change.Missing = append(f.change.Missing, "what the merge "+short(step.ID)+" brought in; see it with `git show --first-parent "+short(step.ID)+"`")
		case len(step.Merged) == 0:
			own = append(own, step)
		}
	}
	return own, whole
}

func short(commit string) string { return text.Line(journey.Short(commit), 40) }

func (f *finder) list(steps []checkout.Step) {
	for _, step := range steps {
		f.change.Commits = append(f.change.Commits, Commit{ID: step.ID, Subject: text.Line(step.Subject, 200)})
	}
}

func (f *finder) addEach(ctx context.Context, repository checkout.Checkout, steps []checkout.Step) error {
	f.list(steps)
	for _, step := range steps {
		if err := repository.DiffOf(ctx, &f.patch, step.ID); err != nil {
			return err
		}
	}
	return nil
}

// isAnothers reports whether a commit is on record for other cards only.
func (f *finder) isAnothers(commit string) bool {
	cards := recording.RecordOf(f.v, commit).Cards.Values()
	return len(cards) > 0 && !slices.Contains(cards, f.card.ID)
}

// recordedBeside returns the commits that carry the card's records which are not
// on line. One that this repository lacks is looked for as a rebase or a squash.
func (f *finder) recordedBeside(ctx context.Context, line []checkout.Step) []string {
	var commits []string
	var absent []journey.Record
	for _, r := range f.records {
		// An amended commit keeps its subject.
		onLine := slices.ContainsFunc(line, func(step checkout.Step) bool {
			return slices.ContainsFunc(r.Versions, func(v journey.Version) bool { return v.Commit == step.ID || v.Subject == step.Subject })
		})
		if onLine {
			continue
		}
		if at := slices.IndexFunc(r.Versions, func(v journey.Version) bool { return f.p.Checkout.Has(ctx, v.Commit) }); at >= 0 {
			commits = append(commits, r.Versions[at].Commit)
		} else {
			absent = append(absent, r)
		}
	}

	rewrites := f.rewritesOf(ctx, absent)
	for _, r := range absent {
		switch rewrite := rewrites[r.ID].Rewrite.Commit; {
		case rewrite == "":
			f.change.Missing = append(f.change.Missing, "commit "+short(r.ID)+" is not in this repository, in any form")
		case !slices.ContainsFunc(line, func(step checkout.Step) bool { return step.ID == rewrite }):
			commits = append(commits, rewrite)
		}
	}
	return event.Distinct(commits)
}

func (f *finder) rewritesOf(ctx context.Context, records []journey.Record) map[string]journey.Finding {
	search := journey.NewSearch(slices.Clone(records))
	if len(records) == 0 || f.p.Checkout.Walk(ctx, search.Visit) != nil {
		return nil
	}
	found, _ := recording.Follow(ctx, f.p, search, nil) // What cannot be followed is reported as missing.
	return found
}

func (f *finder) addUncommitted(ctx context.Context, s site) error {
	if !s.unfinished {
		if s.lostFiles > 0 {
			f.change.Missing = append(f.change.Missing, "the work left "+text.Count(s.lostFiles, "uncommitted file")+
				" in a worktree that is not on this machine, or that has moved on")
		}
		return nil
	}
	before := prove.StartOf(f.p, f.card.ID)
	room := f.patch.Room
	err := s.worktree.DiffUncommitted(ctx, &f.patch, s.now, func(path string) bool {
		signature, wasDirty := before.Dirty[path]
		return !wasDirty || signature != s.now.Dirty[path]
	})
	f.change.Uncommitted = f.patch.Room < room
	return err
}
