package app

import (
	"context"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/dipper/dipper/internal/checkout"
	"github.com/dipper/dipper/internal/digest"
	"github.com/dipper/dipper/internal/freshness"
	"github.com/dipper/dipper/internal/gate"
)

// A ground is the folder in which the stop gate looks for progress: the
// checkout, or outside one the caller's folder.
type ground struct {
	top string
	// worktree is zero outside a checkout.
	worktree freshness.Worktree
	// root is Dipper's own, whose files are no progress.
	root string
}

func (a *App) groundOf(c checkout.Checkout) ground {
	if c.Top == "" {
		return ground{top: resolved(a.Dir), root: resolved(a.Root)}
	}
	w := freshness.Worktree{Top: c.Top, GitDir: c.GitDir, Cache: a.agentsDir("fingerprints")}
	if armed := a.armedIn(c); armed.linked() {
		w.Cache = armed.home.cache("fingerprints")
	}
	return ground{top: c.Top, worktree: w}
}

// A sighting is a ground's content at one moment.
type sighting struct {
	// digest is empty if the content is unknown.
	digest   string
	snapshot *freshness.Snapshot
}

func (g ground) read(ctx context.Context) sighting {
	if g.worktree.Top == "" {
		return sighting{digest: g.listing()}
	}
	snapshot := g.worktree.Read(ctx, nil)
	return sighting{snapshot.Fingerprint(nil).Digest, &snapshot}
}

// listing stands in for a fingerprint where there is no git: it names the sizes
// and times of a folder's files, or is empty if they are too many.
func (g ground) listing() string {
	const most = 20000
	var files []string
	seen := 0
	err := filepath.WalkDir(g.top, func(path string, entry fs.DirEntry, err error) error {
		if seen++; err != nil || seen > most {
			return fs.ErrInvalid
		}
		if path == g.root {
			return fs.SkipDir
		}
		if info, err := entry.Info(); err == nil && !entry.IsDir() {
			files = append(files, fmt.Sprint(path, " ", info.Size(), info.ModTime().UnixNano()))
		}
		return nil
	})
	if err != nil {
		return ""
	}
	return digest.Of(files)
}

func (s sighting) mark(known goalSurvey) gate.Mark {
	if s.digest == "" {
		return ""
	}
	return gate.Mark(s.digest + " " + known.evidence)
}

// disturbed reports whether tracked files have changed since an earlier sighting.
func (s sighting) disturbed(earlier sighting) bool {
	if s.snapshot == nil || s.digest == earlier.digest {
		return false
	}
	changed, _, err := s.snapshot.Since(*earlier.snapshot)
	return err != nil || slices.ContainsFunc(changed, func(c freshness.Change) bool { return c.Tracked })
}
