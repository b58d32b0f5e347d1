package worktree

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/base/scope"
	"github.com/dipper/dipper/internal/outside/checkout"
	"github.com/dipper/dipper/internal/rules/fingerprint"
)

// A Worktree is a git checkout to be fingerprinted.
type Worktree struct {
	// Top is its top folder, and GitDir its own git folder.
	Top, GitDir string
	// Cache is a disposable folder outside it, which worktrees may share. If it
	// is empty or cannot be written, every file is hashed each time, and a
	// large stale scope names no file.
	Cache string
}

// A Snapshot is the content of some scopes of a worktree at one moment. It is
// for one goroutine at a time.
type Snapshot struct {
	tree     Worktree
	settings checkout.Settings
	// read holds the patterns that were read. It is nil for the whole worktree.
	read    map[string]bool
	files   []file // by path
	outputs Outputs
	err     error
	memo    *memo
}

// Read takes one snapshot that serves all of scopes. An empty scope is the whole
// worktree. Read never fails: what it could not read compares as unknown.
func (w Worktree) Read(ctx context.Context, scopes ...[]string) Snapshot {
	s := Snapshot{tree: w, memo: newMemo()}
	var patterns []string
	if !slices.ContainsFunc(scopes, func(paths []string) bool { return len(paths) == 0 }) {
		s.read = map[string]bool{}
		for _, p := range slices.Concat(scopes...) {
			s.read[p] = true
		}
		patterns = slices.Sorted(maps.Keys(s.read))
		if len(patterns) == 0 {
			return s
		}
	}
	s.files, s.settings, s.err = w.scan(ctx, patterns)
	return s
}

// content returns the files of a scope, or the reason why they are not known.
func (s Snapshot) content(paths []string) ([]file, string) {
	if s.err != nil {
		return nil, "the checkout could not be read: " + s.err.Error()
	}
	if s.read != nil && (len(paths) == 0 || slices.ContainsFunc(paths, func(p string) bool { return !s.read[p] })) {
		return nil, "its paths were not read"
	}
	for _, p := range paths {
		if _, err := scope.Clean(p); err != nil {
			return nil, err.Error()
		}
		for _, dir := range folders(scope.Base(p) + "/") {
			if i, ok := search(s.files, dir); ok && s.files[i].mode == gitlink && s.files[i].err == nil && !scope.Covers(p, dir) {
				return nil, "submodule " + dir + " is not checked out"
			}
		}
	}
	files := within(s.files, paths)
	for _, f := range files {
		if f.err != nil {
			return nil, fmt.Sprintf("%s could not be read: %v", f.path, f.err)
		}
	}
	if len(s.outputs) > 0 {
		files = slices.DeleteFunc(slices.Clone(files), s.outputs.holds)
	}
	return files, ""
}

// Fingerprint names the content of one of the scopes that s was read for.
func (s Snapshot) Fingerprint(paths []string) fingerprint.Fingerprint {
	f := fingerprint.Fingerprint{Scheme: fingerprint.Scheme, Paths: paths, LineEndings: s.settings.LineEndings, Sparse: s.settings.Sparse}
	files, reason := s.content(paths)
	if reason == "" && len(files) == 0 {
		reason = s.ignored(paths)
	}
	f.Reason = reason
	if reason != "" {
		return f
	}
	list := encodeList(files)
	f.Digest = digestOf(list)
	f.Files = inline(files)
	if f.Files == nil && len(files) > 0 {
		s.tree.keepList(f.Digest, list)
	}
	return f
}

// ignored explains a scope that holds something, but nothing that git sees. Its
// fingerprint would stay fresh through every edit.
func (s Snapshot) ignored(paths []string) string {
	for _, p := range paths {
		name := filepath.Join(s.tree.Top, p)
		if _, err := os.Lstat(name); err == nil && p != "." && !emptyFolder(name) {
			return "git saw no file in " + p + ", which may be ignored"
		}
	}
	return ""
}

// within returns those of files, which are in order, that paths cover. A folder
// that could not be read is among them if it may hold any.
func within(files []file, paths []string) []file {
	if len(paths) == 0 {
		return files
	}
	var found []int
	for _, pattern := range paths {
		base := scope.Base(pattern)
		if base == "." {
			base = ""
		}
		for _, dir := range folders(base) {
			if i, ok := search(files, dir); ok && files[i].opaque() {
				found = append(found, i)
			}
		}
		for i, _ := search(files, base); i < len(files) && strings.HasPrefix(files[i].path, base); i++ {
			if f := files[i]; scope.Covers(pattern, f.path) || f.opaque() && scope.Overlap([]string{pattern}, []string{f.path}) {
				found = append(found, i)
			}
		}
	}
	slices.Sort(found)
	found = slices.Compact(found)
	covered := make([]file, len(found))
	for i, at := range found {
		covered[i] = files[at]
	}
	return covered
}

func search(files []file, path string) (int, bool) {
	return slices.BinarySearchFunc(files, path, func(f file, path string) int { return strings.Compare(f.path, path) })
}

// folders returns the folders above path, outermost first.
func folders(path string) []string {
	var dirs []string
	for i := range len(path) {
		if path[i] == '/' {
			dirs = append(dirs, path[:i])
		}
	}
	return dirs
}
