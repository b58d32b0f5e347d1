package checkout

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/base/digest"
	"github.com/dipper/dipper/internal/base/gitcmd"
)

// A File is a path that git tracks or would track.
type File struct {
	// Path ends in a slash for an untracked repository inside this one.
	Path string
	// Mode and Object are the index's. They are empty for an untracked file.
	Mode, Object string
	// Skipped is true if the worktree is not expected to hold the file.
	Skipped bool
}

// Files lists the tracked and the unignored untracked files at or below the
// given paths, or all of them for none. A file in conflict comes once for each
// side. closed lists the folders that git could not read.
func (c Checkout) Files(ctx context.Context, below []string) (files []File, closed []string, err error) {
	ctx, cancel := context.WithTimeout(ctx, gitcmd.Deadline)
	defer cancel()
	// A file monitor may lag behind the very edit that is being looked for.
	args := []string{"--literal-pathspecs", "-c", "core.fsmonitor=false",
		"ls-files", "-z", "-t", "--stage", "--cached", "--others", "--exclude-standard", "--"}
	var stdout, stderr strings.Builder
	cmd := c.Git().Command(ctx, append(args, below...)...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); err != nil {
		if exit, ok := errors.AsType[*exec.ExitError](err); ok && ctx.Err() == nil {
			return nil, nil, &gitcmd.Error{Command: "ls-files", Exit: exit.ExitCode(), Stderr: strings.TrimSpace(stderr.String())}
		}
		return nil, nil, fmt.Errorf("git ls-files: %w", errors.Join(ctx.Err(), err))
	}

	files = make([]File, 0, strings.Count(stdout.String(), "\x00"))
	for record := range strings.SplitSeq(stdout.String(), "\x00") {
		if path, untracked := strings.CutPrefix(record, "? "); untracked {
			files = append(files, File{Path: path})
		} else if head, path, ok := strings.Cut(record, "\t"); ok && len(head) > len("H 100644 0") {
			files = append(files, File{Path: path, Mode: head[2:8], Object: head[9 : len(head)-2], Skipped: head[0] == 'S'})
		}
	}
	for line := range strings.Lines(stderr.String()) {
		rest, isWarning := strings.CutPrefix(line, "warning: could not open directory '")
		if !isWarning {
			continue
		}
		dir := strings.TrimSuffix(rest[:max(0, strings.LastIndex(rest, "': "))], "/")
		// Git says the same of a folder that it was asked about and that does not exist.
		if _, err := os.Lstat(filepath.Join(c.Top, dir)); !errors.Is(err, fs.ErrNotExist) {
			closed = append(closed, dir)
		}
	}
	return files, closed, nil
}

// Settings is the configuration that decides how commits appear in a worktree.
type Settings struct {
	// LineEndings is lf, input, crlf or autocrlf.
	LineEndings string
	// Sparse is a digest of the sparse-checkout patterns, or empty if all is checked out.
	Sparse string
	// FileMode and Symlinks say whether git believes the file system about them.
	FileMode, Symlinks bool
}

// Settings asks git for the worktree's settings.
func (c Checkout) Settings(ctx context.Context) (Settings, error) {
	out, err := c.Git().Run(ctx, "config", "-z", "--get-regexp", `^core\.(autocrlf|eol|sparsecheckout|filemode|symlinks)$`)
	if err != nil && !gitcmd.Exited(err, 1) {
		return Settings{}, err
	}
	core := map[string]string{"filemode": "true", "symlinks": "true", "eol": "native"}
	for _, field := range gitcmd.Fields(out) {
		key, value, ok := strings.Cut(field, "\n")
		if !ok {
			value = "true"
		}
		core[strings.TrimPrefix(key, "core.")] = strings.ToLower(value)
	}
	on := func(key string) bool { return !slices.Contains([]string{"", "false", "no", "off", "0"}, core[key]) }

	s := Settings{LineEndings: "lf", FileMode: on("filemode"), Symlinks: on("symlinks")}
	switch {
	case core["autocrlf"] == "input":
		s.LineEndings = "input"
	case on("autocrlf"):
		s.LineEndings = "autocrlf"
	case core["eol"] == "crlf" || core["eol"] == "native" && runtime.GOOS == "windows":
		s.LineEndings = "crlf"
	}
	if on("sparsecheckout") {
		patterns, err := os.ReadFile(filepath.Join(c.GitDir, "info", "sparse-checkout"))
		if err != nil && !errors.Is(err, os.ErrNotExist) {
			return Settings{}, err
		}
		s.Sparse = digest.Of(bytes.Fields(patterns))
	}
	return s, nil
}

// Inner returns the repository whose worktree is the folder dir of this one.
func (c Checkout) Inner(dir string) (Checkout, bool) {
	inner := Checkout{Top: filepath.Join(c.Top, dir), GitDir: filepath.Join(c.Top, dir, ".git")}
	info, err := os.Stat(inner.GitDir)
	if err == nil && info.Mode().IsRegular() {
		inner.GitDir = follow(inner.GitDir, "gitdir: ")
	}
	return inner, err == nil
}

// Linked reports whether c was made by `git worktree add`.
func (c Checkout) Linked() bool {
	return c.GitDir != "" && follow(filepath.Join(c.GitDir, "commondir"), "") != ""
}
