package checkout

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"
)

const branchPrefix = "refs/heads/"

// IsCommitID reports whether s has the form of a full commit id.
func IsCommitID(s string) bool {
	return (len(s) == 40 || len(s) == 64) && strings.Trim(s, "0123456789abcdef") == ""
}

// Position returns the worktree's branch and its commit. The branch is empty on a
// detached HEAD, and both are before the first commit. Every new note asks this,
// so a branch that has a file of its own is read directly.
func (c Checkout) Position(ctx context.Context) (branch, head string) {
	firstLine := func(elem ...string) string {
		data, _ := os.ReadFile(filepath.Join(elem...)) // What cannot be read is left to git.
		return strings.TrimSpace(string(data))
	}
	common := cmp.Or(follow(filepath.Join(c.GitDir, "commondir"), ""), c.GitDir)
	ref := strings.TrimPrefix(firstLine(c.GitDir, "HEAD"), "ref: ")
	head = firstLine(common, ref)
	if !IsCommitID(head) {
		out, err := c.Git().Line(ctx, "rev-parse", "HEAD", "--symbolic-full-name", "HEAD")
		if err != nil {
			return "", ""
		}
		head, ref, _ = strings.Cut(out, "\n")
	}
	branch, onBranch := strings.CutPrefix(ref, branchPrefix)
	if !onBranch {
		return "", head
	}
	return branch, head
}

// Tips returns the commit of each of the branches that exists here, or else on origin.
func (c Checkout) Tips(ctx context.Context, branches []string) (map[string]string, error) {
	const originPrefix = "refs/remotes/origin/"
	args := []string{"for-each-ref", "--format=%(objectname) %(refname)"}
	for _, branch := range branches {
		args = append(args, branchPrefix+branch, originPrefix+branch)
	}
	at := map[string]string{}
	err := c.lines(ctx, "", func(line string) bool {
		commit, ref, _ := strings.Cut(line, " ")
		at[ref] = commit
		return true
	}, args...)
	tips := map[string]string{}
	for _, branch := range branches {
		tips[branch] = cmp.Or(at[branchPrefix+branch], at[originPrefix+branch])
	}
	return tips, err
}

// Holding tells, for each of the commits with these full ids that the repository
// has, whether HEAD holds it.
func (c Checkout) Holding(ctx context.Context, ids []string) (map[string]bool, error) {
	commits, err := c.Describe(ctx, ids)
	if err != nil || len(commits) == 0 {
		return nil, err
	}
	held := map[string]bool{}
	for _, commit := range commits {
		held[commit.ID] = true
	}
	err = c.lines(ctx, strings.Join(ids, "\n")+"\n", func(id string) bool {
		if held[id] {
			held[id] = false
		}
		return true
	}, "rev-list", "--ignore-missing", "--stdin", "^HEAD", "--")
	return held, err
}
