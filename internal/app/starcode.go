package app

import (
	"context"
	"slices"

	"github.com/dipper/dipper/freshness"
)

// starCode reads the code that a star's evidence and verdicts are about: the whole checkout.
func (p *project) starCode(ctx context.Context) freshness.Snapshot {
	return p.worktree().Read(ctx, nil)
}

// starFreshness compares fingerprints with the present code. For none it runs no git.
func (p *project) starFreshness(ctx context.Context, prints []freshness.Fingerprint) []freshness.Result {
	if len(prints) == 0 {
		return nil
	}
	return compareAll(p.starCode(ctx), prints)
}

// compareAll compares a run of equal fingerprints once: each comparison walks the whole checkout.
func compareAll(code freshness.Snapshot, prints []freshness.Fingerprint) []freshness.Result {
	results := make([]freshness.Result, len(prints))
	for i, f := range prints {
		if i > 0 && f.Same(prints[i-1]) {
			results[i] = results[i-1]
		} else {
			results[i] = code.Compare(f)
		}
	}
	return results
}

// codeAfter returns the code that a verdict is about, once commands have run
// on before. Files that they only added are part of it. If tracked files changed
// meanwhile it is the earlier code, so that the verdict is stale from the start.
func (p *project) codeAfter(ctx context.Context, before freshness.Snapshot) freshness.Snapshot {
	after := p.starCode(ctx)
	changed, _, err := after.Since(before)
	if err != nil {
		return before
	}
	if i := slices.IndexFunc(changed, func(c freshness.Change) bool { return c.Tracked }); i >= 0 {
		p.warn("%s changed while the gate ran, so its verdict is stale already; run it again", changed[i].Path)
		return before
	}
	return after
}
