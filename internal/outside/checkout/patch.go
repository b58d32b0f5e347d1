package checkout

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/base/gitcmd"
)

// A Patch gathers the output of git's diffs, up to a size.
type Patch struct {
	Text strings.Builder
	// Room is how many more bytes it takes.
	Room int
	// Cut is true once something did not fit. The text still ends with a whole line.
	Cut bool
}

// patchFlags keep the user's diff programs and prefixes out of a patch.
func patchFlags() []string {
	return []string{"--patch", "--find-renames", "--no-ext-diff", "--no-textconv", "--no-color", "--src-prefix=a/", "--dst-prefix=b/"}
}

func (c Checkout) appendDiff(ctx context.Context, patch *Patch, command string, args ...string) error {
	if patch.Cut {
		return nil
	}
	return c.stream(ctx, "", func(r *bufio.Reader) error {
		data, err := io.ReadAll(io.LimitReader(r, int64(patch.Room)+1))
		if err != nil {
			return err
		}
		end := io.EOF
		if len(data) > patch.Room {
			data = data[:bytes.LastIndexByte(data[:patch.Room], '\n')+1]
			patch.Cut, end = true, errEnough
		}
		patch.Text.Write(data)
		patch.Room -= len(data)
		return end
	}, slices.Concat([]string{command}, patchFlags(), args)...)
}

// DiffBetween adds the net change from one commit to another.
func (c Checkout) DiffBetween(ctx context.Context, patch *Patch, base, tip string) error {
	return c.appendDiff(ctx, patch, "diff-tree", "-r", "--end-of-options", base, tip, "--")
}

// DiffOf adds the change of one commit.
func (c Checkout) DiffOf(ctx context.Context, patch *Patch, commit string) error {
	return c.appendDiff(ctx, patch, "diff-tree", "-r", "--root", "--no-commit-id", "--diff-merges=first-parent", "--end-of-options", commit, "--")
}

// mostNewFiles bounds the untracked files in a patch, since each takes a run of git.
const mostNewFiles = 200

// DiffUncommitted adds what the worktree has that its HEAD lacks, new files
// included, in the files that keep accepts. It changes nothing in the repository.
func (c Checkout) DiffUncommitted(ctx context.Context, patch *Patch, now Status, keep func(path string) bool) error {
	listing := []string{"ls-files", "-z", "--others", "--exclude-standard"}
	if now.Head == "" {
		listing = append(listing, "--cached")
	}
	out, err := c.Git().Run(ctx, listing...)
	if err != nil {
		return err
	}
	added := gitcmd.Fields(out)
	isNew := make(map[string]bool, len(added))
	for _, path := range added {
		isNew[path] = true
	}
	var edited []string
	for path := range now.Dirty {
		if !isNew[path] && keep(path) {
			edited = append(edited, path)
		}
	}
	slices.Sort(edited)
	for paths := range slices.Chunk(edited, 500) {
		if err := c.appendDiff(ctx, patch, "diff-index", append([]string{"HEAD", "--"}, paths...)...); err != nil {
			return err
		}
	}

	// A name that ends in a slash is a repository of its own.
	added = slices.DeleteFunc(added, func(path string) bool { return !keep(path) || strings.HasSuffix(path, "/") })
	for _, path := range added[:min(len(added), mostNewFiles)] {
		// With --no-index, git exits 1 to say that the files differ.
		err := c.appendDiff(ctx, patch, "diff", "--no-index", "--", os.DevNull, path)
		if err != nil && !gitcmd.Exited(err, 1) {
			return err
		}
	}
	patch.Cut = patch.Cut || len(added) > mostNewFiles
	return nil
}

// A Step is one commit on a line of first parents.
type Step struct {
	ID, Subject string
	// Merged has the further parents of a merge.
	Merged []string
}

// Steps returns, oldest first, the commits from base to tip along first parents.
// With no base it returns tip alone.
func (c Checkout) Steps(ctx context.Context, base, tip string) ([]Step, error) {
	args := []string{"rev-list", "--first-parent", "--reverse", "--no-commit-header", "--format=%H%x00%P%x00%s"}
	if base == "" {
		args = append(args, "--max-count=1", "--end-of-options", tip)
	} else {
		args = append(args, "--end-of-options", base+".."+tip)
	}
	var steps []Step
	err := c.lines(ctx, "", func(line string) bool {
		if fields := strings.SplitN(line, "\x00", 3); len(fields) == 3 {
			_, merged, _ := strings.Cut(fields[1], " ")
			steps = append(steps, Step{ID: fields[0], Subject: fields[2], Merged: strings.Fields(merged)})
		}
		return true
	}, append(args, "--")...)
	return steps, err
}

// Has reports whether the repository holds a commit.
func (c Checkout) Has(ctx context.Context, commit string) bool {
	found, _ := c.Resolve(ctx, []string{commit}) // Its absence is the answer.
	return commit != "" && len(found) == 1
}
