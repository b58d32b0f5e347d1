package gitstore

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/dipper/dipper/internal/base/disk"
	"github.com/dipper/dipper/internal/base/gitcmd"
)

// unpurgedFile is made before a new generation is published and removed when
// the old one is gone, so the next command can finish what a kill cut short.
func (s *Store) unpurgedFile() string { return filepath.Join(s.dir, "dipper-unpurged") }

func (s *Store) markUnpurged() error { return disk.Replace(s.unpurgedFile(), nil, true) }

// Unpurged reports whether objects with erased text may still lie in the store.
func (s *Store) Unpurged() bool {
	_, err := os.Stat(s.unpurgedFile())
	return err == nil
}

// Purge deletes every object that neither the head nor a stand-in reaches, and
// all else in the store that could hold erased text. Once the store has proved
// whole it calls also, which does the same outside it. Neither a fetch nor a new
// generation may run beside it.
func (s *Store) Purge(ctx context.Context, also func() error) error {
	release, err := s.lockUpkeep(ctx)
	if err != nil {
		return err
	}
	defer release()
	ctx, cancel := context.WithTimeout(ctx, time.Hour)
	defer cancel()
	if err := s.Write(ctx, func(w *Writer) error { return s.dropUnreached(ctx, w.head) }); err != nil {
		return fmt.Errorf("remove the erased text from the store: %w", err)
	}
	return s.steps(also, func() error { return removeIfThere(s.unpurgedFile()) })
}

func (s *Store) dropUnreached(ctx context.Context, head string) error {
	if head == "" {
		return fmt.Errorf("%w: it has no head", ErrDamaged) // Nothing would be kept.
	}
	var pack string
	return s.steps(
		func() error { return s.dropRefsBut(ctx, Branch, earlierRef) },
		func() (err error) {
			pack, err = s.packReachable(ctx, head)
			return err
		},
		func() error { return s.dropObjectsBut(pack) },
		s.dropKeepsakes,
		func() error { return s.warm(ctx, head) },
	)
}

// dropRefsBut deletes what a fetch or a person has left pointing into the old generation.
func (s *Store) dropRefsBut(ctx context.Context, kept ...string) error {
	git := gitcmd.Store(s.dir)
	refs, err := git.Line(ctx, "for-each-ref", "--format=%(refname)")
	var deletions strings.Builder
	for ref := range strings.FieldsSeq(refs) {
		if !slices.Contains(kept, ref) {
			deletions.WriteString("delete " + ref + "\n")
		}
	}
	if err == nil && deletions.Len() > 0 {
		_, err = git.Feed(ctx, strings.NewReader(deletions.String()), "update-ref", "--no-deref", "--stdin")
	}
	return err
}

// packReachable writes one pack of all that must stay, and returns its name without extension.
func (s *Store) packReachable(ctx context.Context, head string) (string, error) {
	tips := head + "\n"
	if s.standIns(ctx) != nil {
		tips += earlierRef + "\n"
	}
	// Deltas that exist are kept where their base stays, and no new ones are sought.
	git := gitcmd.Store(s.dir).With("pack.packSizeLimit=0", "pack.useBitmaps=false", "core.commitGraph=false")
	id, err := git.Feed(ctx, strings.NewReader(tips),
		"pack-objects", "--revs", "--quiet", "--window=0", "--delta-base-offset", filepath.Join("objects", "pack", "pack"))
	if err != nil {
		return "", err
	}
	return "pack-" + strings.TrimSpace(string(id)), disk.SyncDir(filepath.Join(s.dir, "objects", "pack"))
}

// dropObjectsBut empties the folder of objects of all but one pack.
func (s *Store) dropObjectsBut(pack string) error {
	s.objects.close()
	objects := filepath.Join(s.dir, "objects")
	err := filepath.WalkDir(objects, func(path string, e fs.DirEntry, err error) error {
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return nil
		case err != nil || e.IsDir() || strings.HasPrefix(e.Name(), pack+"."):
			return err
		}
		return removeIfThere(path)
	})
	return errors.Join(err, disk.SyncDir(filepath.Join(objects, "pack")))
}

// dropKeepsakes removes reflogs, and what a repair has kept.
func (s *Store) dropKeepsakes() error {
	var err error
	for _, path := range []string{s.asideDir(), filepath.Join(s.dir, "dipper-spare"), filepath.Join(s.dir, "logs")} {
		err = errors.Join(err, os.RemoveAll(path))
	}
	return err
}

func renameDurably(from, to string) error {
	if err := os.Rename(from, to); err != nil {
		return err
	}
	return disk.SyncDir(filepath.Dir(to))
}
