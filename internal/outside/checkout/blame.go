package checkout

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/dipper/dipper/internal/base/gitcmd"
	"github.com/dipper/dipper/internal/rules/journey"
)

// Lines is a run of lines, counted from 1. Its zero value is the whole file.
type Lines struct{ First, Last int }

// A Hunk is a run of a file's lines that one commit wrote.
type Hunk struct {
	// Commit is empty for lines that are not committed.
	Commit string
	// Path and Lines say where they stood in that commit.
	Path  string
	Lines Lines
}

// Blame returns who wrote lines of a file, as it is in the worktree, with the
// longest hunks first. It returns none for a file that git does not track.
func (c Checkout) Blame(ctx context.Context, path string, lines Lines) ([]Hunk, error) {
	args := []string{"blame", "--incremental", "--no-textconv", "--no-ignore-revs-file"}
	if lines.First > 0 {
		args = append(args, fmt.Sprintf("-L%d,%d", lines.First, lines.Last))
	}
	var hunks []Hunk
	var open *Hunk
	err := c.lines(ctx, "", func(line string) bool {
		if f := strings.Fields(line); open == nil && len(f) == 4 {
			first, _ := strconv.Atoi(f[1])
			count, _ := strconv.Atoi(f[3])
			open = (&Hunk{Lines: Lines{first, first + count - 1}})
			if strings.Trim(f[0], "0") != "" {
				open.Commit = f[0]
			}
		} else if name, ok := strings.CutPrefix(line, "filename "); ok && open != nil {
			open.Path = unquote(name)
			hunks, open = append(hunks, *open), nil
		}
		return true
	}, append(args, "--", path)...)
	if failure, ok := errors.AsType[*gitcmd.Error](err); ok && strings.Contains(failure.Stderr, "no such ") {
		return nil, nil
	}
	slices.SortStableFunc(hunks, func(a, b Hunk) int { return cmp.Compare(b.Lines.Count(), a.Lines.Count()) })
	return hunks, err
}

// Count returns how many lines there are in l.
func (l Lines) Count() int { return l.Last - l.First + 1 }

// PathHistory returns up to limit commits of HEAD that changed a file or
// folder, newest first, and the names that a file has had.
func (c Checkout) PathHistory(ctx context.Context, path string, isFolder bool, limit int) (commits []journey.Commit, names []string, err error) {
	if !isFolder {
		// Telling a rename takes content, which a partial clone may lack.
		commits, names, err = c.history(ctx, limit, "--follow", "--name-only", "HEAD", "--", path)
		if !errors.Is(err, ErrPartial) {
			return commits, names, err
		}
	}
	return c.history(ctx, limit, "HEAD", "--", path)
}

// HunkHistory returns up to limit commits that led to a hunk, newest first.
func (c Checkout) HunkHistory(ctx context.Context, h Hunk, limit int) ([]journey.Commit, error) {
	commits, _, err := c.history(ctx, limit, "--no-patch", fmt.Sprintf("-L%d,%d:%s", h.Lines.First, h.Lines.Last, h.Path), h.Commit, "--")
	return commits, err
}

func (c Checkout) history(ctx context.Context, limit int, args ...string) (commits []journey.Commit, names []string, err error) {
	err = c.lines(ctx, "", func(line string) bool {
		if commit, ok := parseCommit(line); ok {
			commits = append(commits, commit)
		} else if name := unquote(line); name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
		return true
	}, append([]string{
		"log", commitFormat, "--encoding=UTF-8", "--no-notes", "--no-ext-diff", "--no-textconv", "--ignore-missing", fmt.Sprint("--max-count=", limit),
	}, args...)...)
	return commits, names, err
}

// Describe returns the commits with the given full ids.
func (c Checkout) Describe(ctx context.Context, ids []string) (commits []journey.Commit, err error) {
	if len(ids) == 0 {
		return nil, nil
	}
	err = c.walk(ctx, func(commit journey.Commit) bool {
		commits = append(commits, commit)
		return true
	}, ids, "--no-walk", "--stdin")
	return commits, err
}
