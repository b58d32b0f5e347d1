// Package scope interprets the paths of a card or a note: files, folders and
// globs, with forward slashes, from the top of the checkout.
package scope

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

const globCharacters = "*?[{"

// Clean returns the stored form of a path, or says why it cannot be one.
func Clean(p string) (string, error) {
	clean := path.Clean(strings.ReplaceAll(p, `\`, "/"))
	switch {
	case strings.TrimSpace(p) == "":
		return "", errors.New("a path is empty")
	case path.IsAbs(clean) || clean == ".." || strings.HasPrefix(clean, "../") || strings.Index(clean, ":/") == 1:
		return "", fmt.Errorf("path %q is outside the checkout", p)
	case strings.HasSuffix(p, "/") && clean != ".":
		return clean + "/", nil
	}
	return clean, nil
}

// Covers reports whether file is named by pattern or lies in a folder that is.
// A name with glob characters in it, such as pages/[id].tsx, also names itself.
func Covers(pattern, file string) bool {
	pattern = strings.TrimSuffix(pattern, "/")
	if pattern == "." || file == pattern || strings.HasPrefix(file, pattern+"/") {
		return true
	}
	if !strings.ContainsAny(pattern, globCharacters) {
		return false
	}
	matches, _ := doublestar.Match(pattern, file) // A malformed glob matches nothing.
	below, _ := doublestar.Match(pattern+"/**", file)
	return matches || below
}

// Base returns the longest leading part of pattern that has no glob in it, or ".".
func Base(pattern string) string {
	i := strings.IndexAny(pattern, globCharacters)
	if i < 0 {
		return strings.TrimSuffix(pattern, "/")
	}
	return path.Dir(pattern[:i] + "x")
}

// Overlap reports whether some file could be covered by both a and b. Where it
// cannot tell, it says yes.
func Overlap(a, b []string) bool {
	return slices.ContainsFunc(a, func(x string) bool {
		return slices.ContainsFunc(b, func(y string) bool { return meet(x, y) })
	})
}

func meet(a, b string) bool {
	if a == "." || b == "." {
		return true
	}
	as := strings.Split(path.Clean(a), "/")
	bs := strings.Split(path.Clean(b), "/")
	for i := range min(len(as), len(bs)) {
		if spansFolders(as[i]) || spansFolders(bs[i]) {
			return true
		}
		if !namesMeet(as[i], bs[i]) {
			return false
		}
	}
	return true
}

func spansFolders(segment string) bool {
	return segment == "**" || strings.Count(segment, "{") > strings.Count(segment, "}")
}

// namesMeet reports whether one name could match both segments.
func namesMeet(a, b string) bool {
	i := strings.IndexAny(a, globCharacters)
	j := strings.IndexAny(b, globCharacters)
	if i < 0 || j < 0 {
		return i >= 0 && Covers(a, b) || j >= 0 && Covers(b, a) || a == b
	}
	endA := a[strings.LastIndexAny(a, "*?]}")+1:]
	endB := b[strings.LastIndexAny(b, "*?]}")+1:]
	return (strings.HasPrefix(a[:i], b[:j]) || strings.HasPrefix(b[:j], a[:i])) &&
		(strings.HasSuffix(endA, endB) || strings.HasSuffix(endB, endA))
}

// A Union is many paths, arranged so that testing one more against all of them
// looks only at those in the same line of folders.
type Union struct {
	at    map[string][]string // by Base
	below map[string][]string // by each folder above Base
}

// NewUnion returns an empty Union.
func NewUnion() *Union { return &Union{map[string][]string{}, map[string][]string{}} }

// Add puts patterns into u.
func (u *Union) Add(patterns []string) {
	for _, p := range patterns {
		base := Base(p)
		u.at[base] = append(u.at[base], p)
		for _, dir := range above(base) {
			u.below[dir] = append(u.below[dir], p)
		}
	}
}

// Overlaps is Overlap between patterns and all that was added.
func (u *Union) Overlaps(patterns []string) bool {
	for _, p := range patterns {
		base, one := Base(p), []string{p}
		if Overlap(one, u.at[base]) || Overlap(one, u.below[base]) ||
			slices.ContainsFunc(above(base), func(dir string) bool { return Overlap(one, u.at[dir]) }) {
			return true
		}
	}
	return false
}

func above(p string) []string {
	var dirs []string
	for dir := path.Dir(p); dir != p; p, dir = dir, path.Dir(dir) {
		dirs = append(dirs, dir)
	}
	return dirs
}
