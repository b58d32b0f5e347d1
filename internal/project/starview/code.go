package starview

import (
	"context"

	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/outside/worktree"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/rules/fingerprint"
)

// StarCode reads the code that a star's evidence and verdicts are about: the whole
// checkout, without what commands have written into it.
func StarCode(ctx context.Context, p *project.Project) worktree.Snapshot {
	return p.Worktree().Read(ctx, nil).Without(p.OutputsFile().Recall())
}

// StarFreshness compares fingerprints with the present code. For none it runs no git.
func StarFreshness(ctx context.Context, p *project.Project, prints []fingerprint.Fingerprint) []fingerprint.Result {
	if len(prints) == 0 {
		return nil
	}
	return lists.Map(prints, StarCode(ctx, p).Compare)
}

// CodeAfter returns the code that a verdict is about, once commands have run on
// before. Untracked files that they wrote are outputs, as those of a card's checks
// are. If a tracked file changed it is the earlier code, so the verdict is stale at once.
func CodeAfter(ctx context.Context, p *project.Project, before worktree.Snapshot) worktree.Snapshot {
	after := p.Worktree().Read(ctx, nil)
	changed, _, err := after.Since(before)
	if err != nil {
		return before
	}
	wrote, moved := worktree.Outputs{}, ""
	for _, c := range changed {
		if c.Tracked {
			moved = c.Path
		} else {
			wrote[c.Path] = c.Content
		}
	}
	outputs := p.LearnOutputs(ctx, p.OutputsFile().Recall(), wrote)
	if moved != "" {
		p.Warnf("%s changed while the gate ran, so its verdict is stale already; run it again", moved)
		return before
	}
	return after.Without(outputs)
}
