package app

import (
	"context"
	"maps"
	"os"
	"path/filepath"

	"github.com/dipper/dipper/internal/freshness"
	"github.com/dipper/dipper/internal/local"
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

// outputsFile holds the untracked files that checks and gates have written in this worktree.
func (p *project) outputsFile() local.File[freshness.Outputs] {
	return local.At[freshness.Outputs](p.dir.local("outputs", p.here()+".json"))
}

// learnOutputs remembers what a command wrote besides known, and forgets outputs
// that are gone. It returns them all.
func (p *project) learnOutputs(ctx context.Context, known, wrote freshness.Outputs) freshness.Outputs {
	if len(wrote) == 0 {
		return known
	}
	_, err := p.settle(ctx)
	if err == nil {
		err = p.outputsFile().Update(ctx, func(outputs *freshness.Outputs) error {
			known = freshness.Outputs{}
			maps.Copy(known, *outputs)
			maps.Copy(known, wrote)
			maps.DeleteFunc(known, func(path, _ string) bool {
				_, err := os.Lstat(filepath.Join(p.checkout.Top, path))
				return err != nil
			})
			*outputs = known
			return nil
		})
	}
	p.jot(err)
	return known
}
