package gitstore

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/dipper/dipper/internal/base/disk"
)

// advance stores objects and moves the head to next. If it fails, the head has
// not moved.
//
// A power cut must never leave a name without its content, or a head without
// its objects. So the drive is flushed three times: after the contents, after
// the objects' names, and after the head.
func (w *Writer) advance(ctx context.Context, next string, objects []object) error {
	s := w.store
	if err := s.writeObjects(objects, func() error { return s.stageHead(next) }); err != nil {
		return fmt.Errorf("write to the store: %w", err)
	}
	if err := s.shelter(objects); err != nil {
		return fmt.Errorf("write to the store: %w", err)
	}
	if err := s.swapHead(ctx, w.head); err != nil {
		return fmt.Errorf("publish the write: %w", err)
	}

	// Readers can see the write now, so a caller that was told of a failure would repeat it.
	s.recordHead(w.head, next)
	w.head = next
	err := s.writeOutDir(filepath.Dir(s.branchLock()))
	if err == nil {
		err = s.flushDrive()
	}
	if err == nil {
		err = s.shelter(objects)
	}
	if err != nil && s.Warn != nil {
		s.Warn(fmt.Errorf("the write is saved, but the disk has not confirmed it, so run `dipper doctor`: %w", err))
	}
	return nil
}

// writeLoose durably writes objects as loose files.
func (s *Store) writeLoose(objects []object) error { return s.writeObjects(objects) }

// writeObjects is writeLoose, and runs each of alongside before the first flush.
func (s *Store) writeObjects(objects []object, alongside ...func() error) (err error) {
	// A `git gc` may remove a temporary file, or a folder while it is empty.
	for range 5 {
		err = s.tryWriteObjects(objects, alongside)
		if !errors.Is(err, fs.ErrNotExist) {
			break
		}
	}
	return err
}

// A stagedObject is an object's content under a temporary name.
type stagedObject struct {
	staged, path string
	// madeDir is true if its folder is new.
	madeDir bool
}

func (s *Store) tryWriteObjects(objects []object, alongside []func() error) error {
	files := make([]stagedObject, len(objects))
	work := slices.Clone(alongside)
	for i, o := range objects {
		work = append(work, func() error { return s.stageObject(o, &files[i]) })
	}
	err := sideBySide(work)
	if err == nil {
		err = s.flushDrive()
	}
	if err == nil && len(files) > 0 {
		err = s.nameObjects(files)
	}
	if err != nil {
		for _, f := range files {
			_ = os.Remove(f.staged) // It may be renamed or never made, and upkeep sweeps up the rest.
		}
	}
	return err
}

func (s *Store) stageObject(o object, f *stagedObject) error {
	f.path = s.objects.path(o.hash)
	dir := filepath.Dir(f.path)
	f.madeDir = os.Mkdir(dir, disk.DirMode) == nil
	err := s.steps(func() (err error) {
		// git knows this prefix: fsck passes over it, and gc sweeps it up.
		f.staged, err = disk.Stage(dir, "tmp_obj_", deflate(objectHeader(o.kind, len(o.data)), o.data), false)
		return err
	})
	if err != nil {
		return err
	}
	return s.writeOut(f.staged)
}

// nameObjects durably gives staged objects their own names.
func (s *Store) nameObjects(files []stagedObject) error {
	changed := map[string]bool{}
	for _, f := range files {
		if err := s.steps(func() error { return os.Rename(f.staged, f.path) }); err != nil {
			return err
		}
		changed[filepath.Dir(f.path)] = true
		if f.madeDir {
			changed[filepath.Join(s.dir, "objects")] = true
		}
	}
	var work []func() error
	for dir := range changed {
		work = append(work, func() error { return s.writeOutDir(dir) })
	}
	if err := sideBySide(work); err != nil {
		return err
	}
	return s.flushDrive()
}

// sideBySide does work at once, since waiting for the disk is most of the cost of a write.
func sideBySide(work []func() error) error {
	var group errgroup.Group
	group.SetLimit(16)
	for _, do := range work {
		group.Go(do)
	}
	return group.Wait()
}

// A syncKind is one way of waiting for the disk.
type syncKind int

const (
	syncFile syncKind = iota
	syncFolder
	syncDrive
)

func (s *Store) writeOut(path string) error   { return s.sync(syncFile, path, disk.WriteOut) }
func (s *Store) writeOutDir(dir string) error { return s.sync(syncFolder, dir, disk.WriteOutDir) }
func (s *Store) flushDrive() error            { return s.sync(syncDrive, s.dir, disk.FlushDrive) }

func (s *Store) sync(kind syncKind, path string, do func(string) error) error {
	if s.beforeSync != nil {
		s.beforeSync(kind, path)
	}
	return s.steps(func() error { return do(path) })
}

// steps changes the disk one step after another, until one fails.
func (s *Store) steps(steps ...func() error) error {
	for _, step := range steps {
		if s.beforeStep != nil {
			if err := s.beforeStep(); err != nil {
				return err
			}
		}
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}
