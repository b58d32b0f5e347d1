package project

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/dipper/dipper/internal/base/scope"
)

// CleanPath returns a path as it is stored: from the top of the checkout. In a
// subfolder, one that starts with a dot or that exists there is taken from there.
// FILE:LINE stands for the file, unless a file has that very name.
func (p *Project) CleanPath(path string) (string, error) {
	path = p.WithoutLine(path)
	if filepath.IsAbs(path) {
		return p.FromTop(path)
	}
	here := filepath.Join(p.Dir, path)
	_, err := os.Lstat(filepath.Join(p.Dir, scope.Base(path)))
	first, _, _ := strings.Cut(filepath.ToSlash(path), "/")
	if first == "." || first == ".." || err == nil && scope.Base(path) != "." && path != "" {
		if strings.HasSuffix(path, "/") {
			here += "/"
		}
		return p.FromTop(here)
	}
	return scope.Clean(path)
}

// FiledPath is CleanPath for a path in a tranche or a manifest, which must mean
// the same from every folder.
func (p *Project) FiledPath(path string) (string, error) {
	path = p.WithoutLine(path)
	if filepath.IsAbs(path) {
		return p.FromTop(path)
	}
	return scope.Clean(path)
}

// WithoutLine returns the file of FILE:LINE, unless a file has that very name.
func (p *Project) WithoutLine(path string) string {
	file := scope.WithoutLine(path)
	if file == path {
		return path
	}
	for _, name := range []string{filepath.Join(p.Dir, path), filepath.Join(p.Checkout.Top, path)} {
		if _, err := os.Lstat(name); err == nil {
			return path
		}
	}
	return file
}

// FromTop returns an absolute path as it is stored: from the top of the checkout.
func (p *Project) FromTop(absolute string) (string, error) {
	// The caller's folder may be reached through a link that Top has resolved.
	dir, _ := filepath.EvalSymlinks(p.Dir)
	candidates := []string{absolute}
	if below, err := filepath.Rel(p.Dir, absolute); err == nil {
		candidates = append(candidates, filepath.Join(dir, below))
	}
	for _, path := range candidates {
		if rel, err := filepath.Rel(p.Checkout.Top, path); err == nil && filepath.IsLocal(rel) {
			if strings.HasSuffix(absolute, "/") {
				rel += "/"
			}
			return scope.Clean(filepath.ToSlash(rel))
		}
	}
	return "", fmt.Errorf("path %q is outside the checkout", absolute)
}
