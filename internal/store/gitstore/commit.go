package gitstore

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"golang.org/x/sync/errgroup"

	"github.com/dipper/dipper/internal/base/disk"
)

// A commit gathers the objects of one write.
type commit struct {
	writer  *Writer
	files   map[string]entry // by path
	objects []object
	// merged is the second parent, if there is one.
	merged string
}

type object struct {
	kind plumbing.ObjectType
	hash plumbing.Hash
	data []byte
}

func (w *Writer) newCommit() *commit { return &commit{writer: w, files: map[string]entry{}} }

func (c *commit) add(kind plumbing.ObjectType, data []byte) plumbing.Hash {
	h := hashOf(kind, data)
	c.objects = append(c.objects, object{kind, h, data})
	return h
}

func (c *commit) addFile(path string, content []byte) {
	c.files[path] = entry{filemode.Regular, c.add(plumbing.BlobObject, content)}
}

// graft adds files, by their paths below t, and returns the new folder.
func (c *commit) graft(ctx context.Context, t tree, files map[string]entry) (entry, error) {
	below := map[string]map[string]entry{}
	for path, e := range files {
		dir, rest, nested := strings.Cut(path, "/")
		if !nested {
			t[path] = e
			continue
		}
		if below[dir] == nil {
			below[dir] = map[string]entry{}
		}
		below[dir][rest] = e
	}
	for dir, files := range below {
		sub, err := c.writer.store.readTree(ctx, t[dir])
		if err != nil {
			return entry{}, err
		}
		t[dir], err = c.graft(ctx, sub, files)
		if err != nil {
			return entry{}, err
		}
	}
	return entry{filemode.Dir, c.add(plumbing.TreeObject, t.encode())}, nil
}

// graftOnHead returns the head's top folder with the commit's files added.
func (c *commit) graftOnHead(ctx context.Context) (top entry, err error) {
	root, err := c.writer.store.rootOf(ctx, c.writer.head)
	if err == nil {
		top, err = c.graft(ctx, root, c.files)
	}
	if err != nil {
		return entry{}, fmt.Errorf("read the store's head: %w", err)
	}
	return top, nil
}

const committerEmail = "dipper@localhost"

// seal publishes the commit with top as its tree.
func (c *commit) seal(ctx context.Context, top entry, message string, now time.Time) error {
	id := c.addCommit(top, message, now)
	return c.writer.advance(ctx, id, c.objects)
}

func (c *commit) addCommit(top entry, message string, now time.Time) string {
	body := fmt.Appendf(nil, "tree %s\n", top.hash)
	for _, parent := range []string{c.writer.head, c.merged} {
		if parent != "" {
			body = fmt.Appendf(body, "parent %s\n", parent)
		}
	}
	who := fmt.Sprintf("Dipper <%s> %d +0000", committerEmail, max(0, now.Unix()))
	body = fmt.Appendf(body, "author %s\ncommitter %s\n\n%s\n", who, who, message)
	return c.add(plumbing.CommitObject, body).String()
}

// advance stores objects and moves the head to next. The head moves only once
// all that it names is on the disk.
func (w *Writer) advance(ctx context.Context, next string, objects []object) error {
	s := w.store
	var staging errgroup.Group
	staging.Go(func() error { return s.stageHead(next) })
	if err := errors.Join(s.writeLoose(objects), staging.Wait()); err != nil {
		return fmt.Errorf("write to the store: %w", err)
	}
	if err := s.shelter(objects); err != nil {
		return fmt.Errorf("write to the store: %w", err)
	}
	if err := s.swapHead(ctx, w.head); err != nil {
		return fmt.Errorf("publish the write: %w", err)
	}
	w.head = next
	if err := s.shelter(objects); err != nil {
		return fmt.Errorf("write to the store: %w", err)
	}
	return nil
}

// writeLoose writes objects side by side, since waiting for the disk is most
// of the cost of a write.
func (s *Store) writeLoose(objects []object) error {
	var group errgroup.Group
	group.SetLimit(16)
	for _, o := range objects {
		group.Go(func() error {
			return s.writeObjectFile(s.objects.path(o.hash), deflate(objectHeader(o.kind, len(o.data)), o.data))
		})
	}
	return group.Wait()
}

func (s *Store) writeObjectFile(path string, data []byte) error {
	dir := filepath.Dir(path)
	var err error
	// A `git gc` alongside may remove the folder while it is empty.
	for range 5 {
		made := os.Mkdir(dir, disk.DirMode) == nil
		var staged string
		// git knows this prefix: fsck passes over it, and gc sweeps it up.
		err = s.steps(
			func() (err error) {
				staged, err = disk.Stage(dir, "tmp_obj_", data, true)
				return err
			},
			func() error { return os.Rename(staged, path) },
			func() error { return disk.SyncDir(dir) },
		)
		if err == nil && made {
			err = s.steps(func() error { return disk.SyncDir(filepath.Dir(dir)) })
		}
		if !errors.Is(err, fs.ErrNotExist) {
			break
		}
	}
	return err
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
