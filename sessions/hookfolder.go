package sessions

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/base/digest"
	"github.com/dipper/dipper/internal/base/disk"
	"github.com/dipper/dipper/internal/outside/checkout"
	"github.com/dipper/dipper/internal/outside/worktree"
	"github.com/dipper/dipper/internal/rules/gate"
	"github.com/dipper/dipper/internal/store/local"
	"github.com/dipper/dipper/memory"
)

// A gateFolder is the folder in which the stop gate looks for progress: the
// checkout, or outside one the caller's folder.
type gateFolder struct {
	top string
	// worktree is zero outside a checkout.
	worktree worktree.Worktree
	// root is Dipper's own, whose files are no progress.
	root string
}

func gateFolderOf(m *memory.Memory, c checkout.Checkout) gateFolder {
	if c.Top == "" {
		return gateFolder{top: disk.Resolved(m.Dir), root: disk.Resolved(m.Root)}
	}
	w := worktree.Worktree{Top: c.Top, GitDir: c.GitDir, Cache: local.Root(m.Root).Fingerprints()}
	if armed := armedIn(m, c); armed.linked() {
		w.Cache = armed.home.Cache("fingerprints")
	}
	return gateFolder{top: c.Top, worktree: w}
}

// identity names the folder however its path is spelled, where the system can tell.
func (g gateFolder) identity() string {
	info, err := os.Stat(g.top)
	if err != nil || disk.Inode(info) == 0 {
		return strings.ToLower(g.top)
	}
	return fmt.Sprint(strings.ToLower(filepath.Base(g.top)), " ", disk.Inode(info))
}

// A folderContent is a folder's content at one moment.
type folderContent struct {
	// digest is empty if the content is unknown.
	digest   string
	snapshot *worktree.Snapshot
}

func (g gateFolder) read(ctx context.Context) folderContent {
	if g.worktree.Top == "" {
		return folderContent{digest: g.listing()}
	}
	snapshot := g.worktree.Read(ctx, nil)
	return folderContent{digest: snapshot.Fingerprint(nil).Digest, snapshot: &snapshot}
}

// listing stands in for a fingerprint where there is no git: it names the sizes
// and times of a folder's files, or is empty if they are too many.
func (g gateFolder) listing() string {
	const most = 20000
	var files []string
	seen := 0
	err := filepath.WalkDir(g.top, func(path string, entry fs.DirEntry, err error) error {
		seen++
		if err != nil || seen > most {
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

func (s folderContent) mark(known goalSurvey) gate.Mark {
	if s.digest == "" {
		return ""
	}
	return gate.Mark(s.digest + " " + known.evidence)
}

// disturbed reports whether tracked files have changed since an earlier reading.
func (s folderContent) disturbed(earlier folderContent) bool {
	if s.snapshot == nil || s.digest == earlier.digest {
		return false
	}
	changed, _, err := s.snapshot.Since(*earlier.snapshot)
	return err != nil || slices.ContainsFunc(changed, func(c worktree.Change) bool { return c.Tracked })
}
