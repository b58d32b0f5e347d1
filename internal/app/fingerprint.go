package app

import (
	"context"

	"github.com/dipper/dipper/internal/freshness"
)

func (p *project) worktree() freshness.Worktree {
	return freshness.Worktree{Top: p.checkout.Top, GitDir: p.checkout.GitDir, Cache: p.dir.cache("fingerprints")}
}

// fingerprint names the present content of paths, or of the whole checkout for
// none. If that cannot be read, the fingerprint compares as unknown.
func (p *project) fingerprint(ctx context.Context, paths []string) freshness.Fingerprint {
	return p.worktree().Read(ctx, paths).Fingerprint(paths)
}

// freshnessOfAll compares fingerprints with the checkout as it is now, at the
// cost of one listing. For none it runs no git.
func (p *project) freshnessOfAll(ctx context.Context, prints ...freshness.Fingerprint) []freshness.Result {
	return p.worktree().Check(ctx, nil, prints...)
}
