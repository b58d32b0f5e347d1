package checkout

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/base/gitcmd"
	"github.com/dipper/dipper/internal/rules/doubt"
)

// mostSourceBytes is how much of a source file is read.
const mostSourceBytes = 1 << 20

// EditsSince returns how the worktree differs from a commit, in the files that
// wanted accepts. An untracked file counts as added whole.
func (c Checkout) EditsSince(ctx context.Context, commit string, wanted func(path string) bool) ([]doubt.FileEdit, error) {
	names, err := c.Git().Run(ctx, "diff-index", "-z", "--name-only", "--no-renames", commit, "--")
	if err != nil {
		return nil, err
	}
	unwanted := func(path string) bool { return !wanted(path) }
	changed := slices.DeleteFunc(gitcmd.Fields(names), unwanted)
	if len(changed) == 0 {
		return nil, nil
	}

	var patch editReader
	const pathsPerCall = 200
	for paths := range slices.Chunk(changed, pathsPerCall) {
		args := []string{"--literal-pathspecs", "diff-index", "--patch", "--unified=0", "--inter-hunk-context=0", "--text",
			"--no-renames", "--no-ext-diff", "--no-textconv", "--src-prefix=a/", "--dst-prefix=b/", commit, "--"}
		if err := c.lines(ctx, "", patch.read, append(args, paths...)...); err != nil {
			return nil, err
		}
	}

	names, err = c.Git().Run(ctx, "ls-files", "-z", "--others", "--exclude-standard")
	for _, path := range slices.DeleteFunc(gitcmd.Fields(names), unwanted) {
		whole := doubt.Hunk{Added: strings.Split(c.Source(path), "\n")}
		patch.edits = append(patch.edits, doubt.FileEdit{Path: path, IsNew: true, Hunks: []doubt.Hunk{whole}})
	}
	return patch.edits, err
}

// An editReader gathers the lines of a patch that has no context.
type editReader struct {
	edits []doubt.FileEdit
}

func (r *editReader) read(line string) bool {
	if names, ok := strings.CutPrefix(line, "diff --git "); ok {
		// Without renames, the two names are equally long.
		r.edits = append(r.edits, doubt.FileEdit{Path: strings.TrimPrefix(unquote(names[:len(names)/2]), "a/")})
		return true
	}
	if len(r.edits) == 0 || line == "" {
		return true
	}
	file := &r.edits[len(r.edits)-1]
	last := len(file.Hunks) - 1
	switch {
	case line[0] == '@':
		file.Hunks = append(file.Hunks, doubt.Hunk{})
	case last < 0:
		file.IsNew = file.IsNew || strings.HasPrefix(line, "new file ")
		file.Deleted = file.Deleted || strings.HasPrefix(line, "deleted file ")
	case line[0] == '+':
		file.Hunks[last].Added = append(file.Hunks[last].Added, line[1:])
	case line[0] == '-':
		file.Hunks[last].Removed = append(file.Hunks[last].Removed, line[1:])
	}
	return true
}

// Source returns the text of a file of the worktree, up to a megabyte. It is
// empty for one that is missing, unreadable or no regular file.
func (c Checkout) Source(path string) string {
	name := filepath.Join(c.Top, path)
	if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	f, err := os.Open(name)
	if err != nil {
		return ""
	}
	defer f.Close()
	data, _ := io.ReadAll(io.LimitReader(f, mostSourceBytes))
	return string(data)
}

// SourceAt is Source for the file as a commit has it. It reports false if the
// commit has no such file, or has a link there.
func (c Checkout) SourceAt(ctx context.Context, commit, path string) (string, bool) {
	entry, err := c.Git().Line(ctx, "--literal-pathspecs", "ls-tree", commit, "--", path)
	if err != nil || !strings.HasPrefix(entry, "100") {
		return "", false
	}
	data, err := c.Git().Run(ctx, "cat-file", "--filters", commit+":"+path)
	return string(data[:min(len(data), mostSourceBytes)]), err == nil
}

// Untouched reports whether a file that was dirty at then has not been written since.
func (c Checkout) Untouched(then Status, path string) bool {
	signature, wasDirty := then.Dirty[path]
	return wasDirty && signature == c.signature(path)
}

// Ignores reports whether git's ignore rules keep a path out of the repository.
func (c Checkout) Ignores(ctx context.Context, path string) bool {
	_, err := c.Git().Run(ctx, "check-ignore", "--quiet", "--", path)
	return err == nil
}
