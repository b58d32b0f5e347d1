package checkout

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/base/gitcmd"
)

// RenamedTo returns the present name of a file or a folder that git knows to
// have been moved, in commits or in the index. It is empty if there is none.
func (c Checkout) RenamedTo(ctx context.Context, path string) string {
	const mostMoves = 10
	for range mostMoves {
		path = c.nextName(ctx, strings.TrimSuffix(path, "/"))
		if _, err := os.Lstat(filepath.Join(c.Top, path)); path == "" || err == nil {
			return path
		}
	}
	return ""
}

// nextName returns what path was called after it was last moved, or "".
func (c Checkout) nextName(ctx context.Context, path string) string {
	renames := []string{"-z", "--name-status", "--find-renames", "--diff-filter=R"}
	staged, _ := c.Git().Run(ctx, append([]string{"diff-index", "--cached", "HEAD"}, renames...)...) // There may be no commit yet.
	if next := movedTo(path, staged); next != "" {
		return next
	}
	removal, err := c.Git().Line(ctx, "--literal-pathspecs", "rev-list", "--max-count=1", "HEAD", "--", path)
	if err != nil || removal == "" {
		return ""
	}
	committed, _ := c.Git().Run(ctx, append([]string{"diff-tree", "-r", "--no-commit-id", removal}, renames...)...) // Then nothing is followed.
	return movedTo(path, committed)
}

// movedTo reads git's list of renames. A folder has moved if all the files that
// left it went to the same places in another.
func movedTo(path string, renames []byte) string {
	folder := ""
	for rename := range slices.Chunk(gitcmd.Fields(renames), 3) {
		if len(rename) < 3 {
			break
		}
		from, to := rename[1], rename[2]
		if from == path {
			return to
		}
		inside, wasInside := strings.CutPrefix(from, path+"/")
		if !wasInside {
			continue
		}
		newFolder, keptItsPlace := strings.CutSuffix(to, "/"+inside)
		if !keptItsPlace || folder != "" && folder != newFolder {
			return ""
		}
		folder = newFolder
	}
	return folder
}
