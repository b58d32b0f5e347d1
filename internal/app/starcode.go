package app

import (
	"context"

	"github.com/dipper/dipper/internal/freshness"
)

// starCode reads the code that a star's evidence and verdicts are about: the whole
// checkout, without what commands have written into it.
func (p *project) starCode(ctx context.Context) freshness.Snapshot {
	return p.worktree().Read(ctx, nil).Without(p.outputsFile().Recall())
}

// starFreshness compares fingerprints with the present code. For none it runs no git.
func (p *project) starFreshness(ctx context.Context, prints []freshness.Fingerprint) []freshness.Result {
	if len(prints) == 0 {
		return nil
	}
	return each(prints, p.starCode(ctx).Compare)
}

// codeAfter returns the code that a verdict is about, once commands have run on
// before. Untracked files that they wrote are outputs, as those of a card's checks
// are. If a tracked file changed it is the earlier code, so the verdict is stale at once.
func (p *project) codeAfter(ctx context.Context, before freshness.Snapshot) freshness.Snapshot {
	after := p.worktree().Read(ctx, nil)
	changed, _, err := after.Since(before)
	if err != nil {
		return before
	}
	wrote, moved := freshness.Outputs{}, ""
	for _, c := range changed {
		if c.Tracked {
			moved = c.Path
		} else {
			wrote[c.Path] = c.Content
		}
	}
	outputs := p.learnOutputs(ctx, p.outputsFile().Recall(), wrote)
	if moved != "" {
		p.warn("%s changed while the gate ran, so its verdict is stale already; run it again", moved)
		return before
	}
	return after.Without(outputs)
}
