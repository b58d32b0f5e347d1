package gitstore

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/dipper/dipper/internal/base/disk"
	"github.com/dipper/dipper/internal/base/gitcmd"
)

// tips returns the project's commits that neither the head nor another commit follows.
func (s *Store) tips(ctx context.Context, projectID string) []string {
	// fsck fails on the damage, and lists all the same.
	out, _ := gitcmd.Store(s.dir).Line(ctx, "fsck", "--connectivity-only", "--dangling", "--no-progress")
	var tips []string
	for line := range strings.SplitSeq(out, "\n") {
		if tip, ok := strings.CutPrefix(line, "dangling commit "); ok {
			if h, err := s.Header(ctx, tip); err == nil && h.ProjectID == projectID {
				tips = append(tips, tip)
			}
		}
	}
	return tips
}

// findHead replaces a lost head with the union of every whole commit of the
// project that no other follows. The lost one is among them.
func (s *Store) findHead(ctx context.Context, from Sources, now time.Time) error {
	for _, tip := range s.tips(ctx, from.ProjectID) {
		if missing, err := s.unreached(ctx, tip); err != nil || len(missing) > 0 {
			continue
		}
		err := s.locked(ctx, func() error {
			if head, err := s.Head(); err == nil && head != "" {
				return nil
			}
			return s.replaceHead(tip)
		})
		if err == nil {
			_, err = s.Merge(ctx, Arrival{Commit: tip, ProjectID: from.ProjectID, Keeper: from.Keeper}, now)
		}
		if err != nil {
			return err
		}
	}
	return ctx.Err()
}

func (s *Store) replaceHead(commit string) error {
	ref := filepath.Join(s.dir, Branch)
	if err := s.keepAside(ref); err != nil {
		return err
	}
	staged, err := disk.Stage(s.dir, "dipper-found-head", []byte(commit+"\n"), true)
	if err != nil {
		return err
	}
	return s.steps(
		func() error { return os.MkdirAll(filepath.Dir(ref), disk.DirMode) },
		func() error { return os.Rename(staged, ref) },
		func() error { return disk.SyncDir(filepath.Dir(ref)) },
	)
}

// latest returns the head, or if its files cannot be listed, the commits that came closest to it.
func (s *Store) latest(ctx context.Context, projectID string) []string {
	head, err := s.Head()
	if err != nil || head == "" {
		return s.tips(ctx, projectID)
	}
	if _, err := s.rootOf(ctx, head); err == nil {
		return []string{head}
	}
	parents, err := gitcmd.Store(s.dir).Line(ctx, "rev-parse", head+"^@")
	if err != nil {
		return s.tips(ctx, projectID)
	}
	return strings.Fields(parents)
}

// Salvage starts the store's history again from every file that can still be
// read or is remembered, and gives up the rest. It is the way out where Repair
// has found no copy of an object, without which git can push nothing. The new
// history merges with the old one on other machines.
func (s *Store) Salvage(ctx context.Context, from Sources, now time.Time) error {
	return s.locked(ctx, func() error {
		files := map[string][]byte{}
		maps.Copy(files, from.Files)
		keep := func(f File) {
			if f.Problem == nil {
				files[f.Path] = f.Content
			}
		}
		for _, commit := range s.latest(ctx, from.ProjectID) {
			if err := s.eachFile(ctx, commit, keep); err != nil && !errors.Is(err, ErrDamaged) {
				return err
			}
		}
		if len(files) == 0 {
			return errors.New("salvage the store: no event can be found from its head")
		}
		c := (&Writer{store: s}).newCommit()
		top, err := c.whole(ctx, from.ProjectID, files)
		if err != nil {
			return err
		}
		root := c.addCommit(top, "salvage the store", now)
		if err := s.takeIn(ctx, c.objects); err != nil {
			return err
		}
		if err := s.replaceHead(root); err != nil {
			return err
		}
		// The cursors' stand-ins may reach what was given up.
		return s.dropRefsBut(ctx, Branch)
	})
}
