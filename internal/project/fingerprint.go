package project

import (
	"context"
	"maps"
	"os"
	"path/filepath"

	"github.com/dipper/dipper/internal/outside/worktree"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/fingerprint"
	"github.com/dipper/dipper/internal/store/local"
)

// Worktree returns the reader of the caller's files.
func (p *Project) Worktree() worktree.Worktree {
	return worktree.Worktree{Top: p.Checkout.Top, GitDir: p.Checkout.GitDir, Cache: p.Home.Cache("fingerprints")}
}

// Fingerprint names the present content of paths, or of the whole checkout for
// none. If that cannot be read, the fingerprint compares as unknown.
func (p *Project) Fingerprint(ctx context.Context, paths []string) fingerprint.Fingerprint {
	return p.Worktree().Read(ctx, paths).Fingerprint(paths)
}

// FreshnessOfAll compares fingerprints with the checkout as it is now, at the
// cost of one listing. For none it runs no git.
func (p *Project) FreshnessOfAll(ctx context.Context, prints ...fingerprint.Fingerprint) []fingerprint.Result {
	return p.Worktree().Check(ctx, nil, prints...)
}

// OutputsFile holds the untracked files that checks and gates have written in this worktree.
func (p *Project) OutputsFile() local.File[worktree.Outputs] {
	return local.At[worktree.Outputs](p.Home.Outputs(p.PlaceID()))
}

// LearnOutputs remembers what a command wrote besides known, and forgets outputs
// that are gone. It returns them all.
func (p *Project) LearnOutputs(ctx context.Context, known, wrote worktree.Outputs) worktree.Outputs {
	if len(wrote) == 0 {
		return known
	}
	_, err := p.EnsurePlace(ctx)
	if err == nil {
		err = p.OutputsFile().Update(ctx, func(outputs *worktree.Outputs) error {
			known = worktree.Outputs{}
			maps.Copy(known, *outputs)
			maps.Copy(known, wrote)
			maps.DeleteFunc(known, func(path, _ string) bool {
				_, err := os.Lstat(filepath.Join(p.Checkout.Top, path))
				return err != nil
			})
			*outputs = known
			return nil
		})
	}
	p.WarnUnsaved(err)
	return known
}

// ReadCardCode reads the code that evidence for c is about.
func (p *Project) ReadCardCode(ctx context.Context, c card.Card) worktree.Snapshot {
	return p.Worktree().Read(ctx, c.Paths.Values()).Without(p.OutputsFile().Recall())
}
