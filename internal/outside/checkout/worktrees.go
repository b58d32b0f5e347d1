package checkout

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// Tops returns the top folder of every worktree of the repository, without
// starting git.
func (c Checkout) Tops() []string {
	tops := []string{c.Top}
	common := cmp.Or(follow(filepath.Join(c.GitDir, "commondir"), ""), c.GitDir)
	if filepath.Base(common) == ".git" {
		tops = append(tops, filepath.Dir(common))
	}
	linked, _ := os.ReadDir(filepath.Join(common, "worktrees")) // Most repositories have none.
	for _, entry := range linked {
		if dotGit := follow(filepath.Join(common, "worktrees", entry.Name(), "gitdir"), ""); dotGit != "" {
			tops = append(tops, filepath.Dir(dotGit))
		}
	}
	slices.Sort(tops)
	return slices.Compact(tops)
}

// HeadMoved returns when HEAD last moved, by its reflog. It reports false if the
// repository keeps that in no file.
func (c Checkout) HeadMoved() (time.Time, bool) {
	info, err := os.Stat(filepath.Join(c.GitDir, "logs", "HEAD"))
	if err != nil {
		return time.Time{}, false
	}
	return info.ModTime(), true
}

// CommittedSince reports whether HEAD has a commit, made after a time, that
// changed any of the first hundred of files.
func (c Checkout) CommittedSince(ctx context.Context, then time.Time, files []string) bool {
	args := []string{"rev-list", "--max-count=1", fmt.Sprint("--max-age=", then.Unix()+1), "HEAD", "--"}
	for _, file := range files[:min(len(files), 100)] {
		args = append(args, ":(literal)"+file)
	}
	commit, err := c.Git().Line(ctx, args...)
	return err == nil && commit != ""
}
