package prove

import (
	"context"
	"slices"

	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/outside/checkout"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/doubt"
	"github.com/dipper/dipper/internal/store/local"
)

func baselineFile(p *project.Project, cardID string) local.File[checkout.Status] {
	return local.At[checkout.Status](p.Home.Baseline(cardID))
}

// MarkStart remembers how the worktree stood when work on a card began, unless
// that is known already. What has changed since is the work.
func MarkStart(p *project.Project, cardID string, now checkout.Status) {
	if file := baselineFile(p, cardID); file.Recall().Head == "" {
		p.WarnUnsaved(file.Jot(now))
	}
}

// StartOf returns what MarkStart remembered, or zero.
func StartOf(p *project.Project, cardID string) checkout.Status {
	return baselineFile(p, cardID).Recall()
}

// ForgetStart undoes MarkStart for a card that is done. If the card is opened
// again, that is new work.
func ForgetStart(p *project.Project, cardID string) { p.WarnUnsaved(baselineFile(p, cardID).Remove()) }

// A baseline is the code as it was before a card's work.
type baseline struct {
	checkout checkout.Checkout
	// then has no Head in a repository without commits.
	then checkout.Status
}

// baselineOf returns where the work on c began. That is where it was started on
// this machine, or else where the branch leaves the trunk, or else HEAD. Changes
// that the branch has taken from the trunk since are not the work's.
func baselineOf(ctx context.Context, p *project.Project, c card.Card, now checkout.Status) baseline {
	b := baseline{p.Checkout, baselineFile(p, c.ID).Recall()}
	if now.Head == "" || b.then.Head == now.Head {
		return b
	}
	started := b.then.Head != "" && p.Checkout.IsAncestor(ctx, b.then.Head, now.Head)
	fork := ""
	if !checkout.IsTrunk(now.Branch) {
		fork, _, _ = p.Checkout.SinceTrunk(ctx, now.Head, now.Branch) // Without it, another baseline serves.
	}
	switch {
	case fork != "" && (!started || p.Checkout.IsAncestor(ctx, b.then.Head, fork)):
		b.then.Head = fork
	case b.then.Head == "":
		b.then.Head = now.Head
	case !started:
		// The commit was amended or rebased away.
		b.then.Head = p.Checkout.CommonAncestor(ctx, b.then.Head, now.Head)
	}
	return b
}

// scriptChanged reports whether a script that was there before the work is different now.
func (b baseline) scriptChanged(ctx context.Context, script doubt.Script) bool {
	if b.checkout.Untouched(b.then, script.Path) {
		return false
	}
	old, committed := "", false
	if b.then.Head != "" {
		old, committed = b.checkout.SourceAt(ctx, b.then.Head, script.Path)
	}
	if _, wasDirty := b.then.Dirty[script.Path]; wasDirty && !committed {
		return script.Entry == "" && doubt.IsNamedLikeAJudge(script.Path)
	}
	was := script.Text(old)
	return was != "" && was != script.Text(b.checkout.Source(script.Path))
}

// testDoubts returns the doubts about tests that the work deleted or set to be skipped.
func (b baseline) testDoubts(ctx context.Context, c card.Card) []doubt.Doubt {
	if b.then.Head == "" || !slices.ContainsFunc(c.Checks.Values(), doubt.MayRunTests) {
		return nil
	}
	edits, err := b.checkout.EditsSince(ctx, b.then.Head, func(path string) bool {
		return doubt.MayHoldTests(path) && !b.checkout.Untouched(b.then, path)
	})
	if err != nil {
		return []doubt.Doubt{{Kind: doubt.Weakened, Text: "Whether tests were deleted or skipped is unknown: " + text.Line(err.Error(), 200) + "."}}
	}
	return doubt.OfTestEdits(edits)
}
