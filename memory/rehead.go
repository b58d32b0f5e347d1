package memory

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/dipper/dipper/internal/disk"
	"github.com/dipper/dipper/internal/gitcmd"
)

// findHead replaces a lost head with the union of every whole commit of the
// project that no other follows. The lost one is among them.
func (s *Store) findHead(ctx context.Context, projectID string, now time.Time) error {
	// fsck fails on the damaged ref, and lists all the same.
	out, _ := gitcmd.Store(s.dir).Line(ctx, "fsck", "--connectivity-only", "--dangling", "--no-progress")
	for line := range strings.SplitSeq(out, "\n") {
		tip, isTip := strings.CutPrefix(line, "dangling commit ")
		if !isTip {
			continue
		}
		h, _ := s.Header(ctx, tip) // One without a header is of no project.
		if missing, err := s.unreached(ctx, tip); h.ProjectID != projectID || err != nil || len(missing) > 0 {
			continue
		}
		err := s.locked(ctx, func() error {
			if head, err := s.Head(); err == nil && head != "" {
				return nil
			}
			return s.replaceHead(tip)
		})
		if err == nil {
			_, err = s.Merge(ctx, Arrival{Commit: tip, ProjectID: projectID}, now)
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

// Salvage starts the store's history again from every file that can still be
// read or is remembered, and gives up the rest. It is the way out where Repair
// has found no copy of an object, without which git can push nothing. The new
// history merges with the old one on other machines.
func (s *Store) Salvage(ctx context.Context, from Sources, now time.Time) error {
	return s.locked(ctx, func() error {
		files := map[string][]byte{}
		maps.Copy(files, from.Files)
		head, _ := s.Head() // With none, what is remembered is all there is.
		err := s.eachFile(ctx, head, func(f File) {
			if f.Problem == nil {
				files[f.Path] = f.Content
			}
		})
		if err != nil && !errors.Is(err, ErrDamaged) {
			return err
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
		return s.replaceHead(root)
	})
}
