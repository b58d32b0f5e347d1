package checkout

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/base/gitcmd"
)

// A Status is where a worktree stands.
type Status struct {
	// Branch is empty on a detached HEAD.
	Branch string `json:"branch"`
	// Head is empty before the first commit.
	Head string `json:"head"`
	// Dirty maps each changed or untracked file to its size and time, by which
	// a second edit can be told.
	Dirty map[string]string `json:"dirty"`
}

// Status asks git where the worktree stands.
func (c Checkout) Status(ctx context.Context) (Status, error) {
	out, err := c.Git().Run(ctx, "status", "--porcelain=v2", "-z", "--branch",
		"--no-ahead-behind", "--no-renames", "--untracked-files=all")
	if err != nil {
		return Status{}, err
	}
	s := Status{Dirty: map[string]string{}}
	// Each kind of entry has this many fields; the path is the last.
	widths := map[string]int{"1": 9, "u": 11, "?": 2}
	for _, entry := range gitcmd.Fields(out) {
		if head, ok := strings.CutPrefix(entry, "# branch.oid "); ok && head != "(initial)" {
			s.Head = head
		}
		if branch, ok := strings.CutPrefix(entry, "# branch.head "); ok && branch != "(detached)" {
			s.Branch = branch
		}
		kind, _, _ := strings.Cut(entry, " ")
		if fields := strings.SplitN(entry, " ", widths[kind]); len(fields) > 0 {
			path := fields[len(fields)-1]
			s.Dirty[path] = c.signature(path)
		}
	}
	return s, nil
}

func (c Checkout) signature(path string) string {
	info, err := os.Lstat(filepath.Join(c.Top, path))
	if err != nil {
		return "gone"
	}
	return fmt.Sprint(info.Size(), info.ModTime().UnixNano())
}

// Since lists what happened in the worktree after it stood at then: commits,
// newest first, and the files that they or uncommitted edits changed.
func (c Checkout) Since(ctx context.Context, then Status) (commits, files []string, err error) {
	now, err := c.Status(ctx)
	if err != nil {
		return nil, nil, err
	}
	for path, signature := range now.Dirty {
		if then.Dirty[path] != signature {
			files = append(files, path)
		}
	}
	for path, signature := range then.Dirty {
		if _, dirty := now.Dirty[path]; !dirty && c.signature(path) != signature {
			files = append(files, path)
		}
	}
	if now.Head != then.Head && now.Head != "" {
		var committed []string
		commits, committed, err = c.log(ctx, then.Head)
		if err != nil {
			return nil, nil, err
		}
		files = append(files, committed...)
	}
	slices.Sort(files)
	return commits, slices.Compact(files), nil
}

// log returns the latest commits of HEAD that after lacks, and their files.
func (c Checkout) log(ctx context.Context, after string) (commits, files []string, err error) {
	args := []string{"log", "-z", "--max-count=100", "--name-only", "--no-renames", "--no-show-signature",
		"--ignore-missing", "--format=/%h %s", "HEAD"}
	if after != "" {
		args = append(args, "^"+after)
	}
	out, err := c.Git().Run(ctx, append(args, "--")...)
	for _, field := range gitcmd.Fields(out) {
		// No path in a repository starts with a slash.
		if commit, ok := strings.CutPrefix(field, "/"); ok {
			commits = append(commits, commit)
		} else if file := strings.TrimPrefix(field, "\n"); file != "" {
			files = append(files, file)
		}
	}
	return commits, files, err
}
