package worktree

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/base/scope"
)

// Gap says why a scope that s was read for does not cover all that it names, or
// returns "". Its fingerprint would stay the same through edits to the rest.
func (s Snapshot) Gap(paths []string) string {
	if s.memo == nil {
		return ""
	}
	key := fmt.Sprintf("%q", paths)
	gap, known := s.memo.gaps[key]
	if !known {
		gap = s.findGap(paths)
		s.memo.gaps[key] = gap
	}
	return gap
}

func (s Snapshot) findGap(paths []string) string {
	for _, path := range paths {
		if s.Lacks(path) {
			return s.whyLacking(path)
		}
	}
	links := s.LinksOutOf(paths)
	switch {
	case len(links) == 0:
		return ""
	case links[0].Target == "":
		return links[0].Path + " is a link to something outside the checkout, or to nothing"
	}
	return links[0].Path + " is a link to " + links[0].Target + ", which the paths do not cover"
}

// Lacks reports whether a path that s was read for is known to cover no file.
func (s Snapshot) Lacks(path string) bool {
	files, reason := s.content([]string{path})
	return reason == "" && len(files) == 0
}

func (s Snapshot) whyLacking(path string) string {
	if reason := s.ignored([]string{path}); reason != "" {
		return reason
	}
	_, err := os.Lstat(filepath.Join(s.tree.Top, path))
	switch {
	case err == nil:
		return path + " holds no file"
	case scope.Base(path) != strings.TrimSuffix(path, "/"):
		return path + " matches no file"
	}
	return path + " does not exist"
}

// A Link is a symbolic link. A fingerprint holds where it points, and not what is there.
type Link struct {
	Path string
	// Target is from the top of the checkout. It is empty if the link leads out of that, or nowhere.
	Target string
}

// LinksOutOf lists the links in a scope that lead to something it does not
// cover. One that leaves the checkout counts only if a path is its very name.
func (s Snapshot) LinksOutOf(paths []string) []Link {
	var links []Link
	for _, f := range within(s.files, paths) {
		if f.mode != symlink {
			continue
		}
		target := s.tree.Resolve(f.path)
		isCovered := slices.ContainsFunc(paths, func(pattern string) bool { return scope.Covers(pattern, target) })
		isNamed := slices.Contains(paths, f.path) || slices.Contains(paths, f.path+"/")
		if target != "" && !isCovered || target == "" && isNamed {
			links = append(links, Link{f.path, target})
		}
	}
	return links
}

// Resolve returns the path that a path leads to once links are followed, or ""
// if that is outside the worktree or does not exist.
func (w Worktree) Resolve(path string) string {
	resolved, err := filepath.EvalSymlinks(filepath.Join(w.Top, path))
	if err != nil {
		return ""
	}
	below, err := filepath.Rel(w.Top, resolved)
	if err != nil || !filepath.IsLocal(below) {
		return ""
	}
	return filepath.ToSlash(below)
}

// Holding lists the files that have a content, as a fingerprint's Files gives it.
func (s Snapshot) Holding(content string) []string {
	var paths []string
	for _, f := range s.files {
		if f.err == nil && f.content() == content {
			paths = append(paths, f.path)
		}
	}
	return paths
}
