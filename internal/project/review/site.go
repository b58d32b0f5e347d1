package review

import (
	"cmp"
	"context"

	"github.com/dipper/dipper/internal/outside/checkout"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/project/prove"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/rules/session"
)

// A site is where the work on a card stands.
type site struct {
	branch, head string
	// began is the commit at which the last handoff says that the work began.
	began string
	// repository is where head is looked for, and present says whether it is there.
	repository checkout.Checkout
	present    bool

	// unfinished is true if worktree, which stands as now, may still hold uncommitted work.
	unfinished bool
	worktree   checkout.Checkout
	now        checkout.Status
	// lostFiles counts the files that were left uncommitted, if they are out of reach.
	lostFiles int
}

// site returns where the work stands: in the worktree of whoever holds the card,
// or else where its proof or its last handoff left it.
func (f *finder) site(ctx context.Context) site {
	handoff, _ := project.LastProgress(f.v, f.card.ID, session.TypeHandoff)
	left := f.card.LastStatus.Proof.Site
	if left == (card.Site{}) {
		left = card.Site{Place: prove.PlaceOfWork(f.v, handoff), Branch: handoff.Code.Branch, Head: handoff.Code.Head, Dirty: handoff.Code.Dirty}
	}
	s := site{branch: left.Branch, head: left.Head, began: handoff.Code.Base, repository: f.p.Checkout, lostFiles: left.Dirty}

	claim := f.card.Claim.Value()
	if place, known := f.p.PlaceOf(cmp.Or(claim.Place, left.Place)); known {
		s.worktree, _ = checkout.Find(ctx, place.Top) // It may be gone.
	}
	if s.worktree.Top != "" {
		var err error
		s.now, err = s.worktree.Status(ctx)
		// On a branch of its own, what was left uncommitted may have been committed since.
		onOwnBranch := s.now.Branch == left.Branch && left.Branch != "" && !checkout.IsTrunk(left.Branch)
		asLeft := left.Dirty > 0 && (s.now.Head == left.Head || onOwnBranch)
		if err == nil && (claim.Place != "" || asLeft) {
			s.branch, s.head, s.unfinished = s.now.Branch, s.now.Head, true
		}
	}

	s.present = s.repository.Has(ctx, s.head)
	if !s.present && s.worktree.Top != "" && s.worktree.Has(ctx, s.head) {
		s.repository, s.present = s.worktree, true // Another clone on this machine.
	}
	return s
}

// baseOf returns the commit on which the work was built, or "" if that is
// unknown. Of where it began and where its branch leaves the trunk, the latest
// counts, so that what a rebase brought in is not taken for the work.
func (f *finder) baseOf(ctx context.Context, s site) string {
	if !s.present {
		return ""
	}
	candidates := []string{s.began}
	if s.began == "" {
		candidates[0] = prove.StartOf(f.p, f.card.ID).Head
	}
	if !checkout.IsTrunk(s.branch) {
		fork, _, _ := s.repository.SinceTrunk(ctx, s.head, s.branch) // A branch that was merged has none.
		candidates = append(candidates, fork)
		for _, r := range f.records {
			for _, run := range r.Ranges {
				candidates = append(candidates, run.Base)
			}
		}
	}
	base := ""
	for _, commit := range event.Distinct(candidates) {
		if commit != "" && s.repository.IsAncestor(ctx, commit, s.head) && (base == "" || s.repository.IsAncestor(ctx, base, commit)) {
			base = commit
		}
	}
	return base
}
