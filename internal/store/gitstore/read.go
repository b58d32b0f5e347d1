package gitstore

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
)

// A File is a file of events, one a line.
type File struct {
	Path string
	// Content is set by Read.
	Content []byte
	// Problem says why the file, or the folder at Path, cannot be read.
	Problem error
	hash    plumbing.Hash
}

// Lines yields the file's events as stored, each with its line number.
func (f File) Lines() iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		n := 0
		for line := range bytes.Lines(f.Content) {
			n++
			line = bytes.TrimSuffix(line, []byte("\n"))
			if len(line) > 0 && !yield(n, line) {
				return
			}
		}
	}
}

// A Diff is how one commit's files differ from another's.
type Diff struct {
	// Added lists the new files, by path.
	Added []File
	// Lost is true if a file was removed or altered, which Dipper never does.
	Lost bool
}

// Paths returns the path of each file that was added.
func (d Diff) Paths() []string {
	paths := make([]string, len(d.Added))
	for i, f := range d.Added {
		paths[i] = f.Path
	}
	return paths
}

// maxDepth is how many folders deep a file of events lies.
const maxDepth = 2

// Diff compares two commits; from may be "" for none. It reads only the
// folders that differ.
func (s *Store) Diff(ctx context.Context, from, to string) (Diff, error) {
	var d Diff
	before, err := s.rootOf(ctx, from)
	if err != nil {
		return d, fmt.Errorf("read commit %s: %w", from, err)
	}
	after, err := s.rootOf(ctx, to)
	if err != nil {
		return d, fmt.Errorf("read commit %s: %w", to, err)
	}
	d.Lost = from != "" && before[headerFile] != after[headerFile]
	delete(before, headerFile)
	delete(after, headerFile)
	return d, s.diffTrees(ctx, &d, "", before, after)
}

// ReadAll hands every file of a commit to visit, as Read does. It lists one top
// folder at a time, so its memory does not grow with the store.
func (s *Store) ReadAll(ctx context.Context, commit string, visit func(File) error) error {
	root, err := s.rootOf(ctx, commit)
	if err != nil {
		return fmt.Errorf("read commit %s: %w", commit, err)
	}
	delete(root, headerFile)
	for _, name := range root.names() {
		var d Diff
		if err := s.diffTrees(ctx, &d, "", nil, tree{name: root[name]}); err != nil {
			return err
		}
		if err := s.Read(ctx, d.Added, visit); err != nil {
			return err
		}
	}
	return nil
}

func (s *Store) diffTrees(ctx context.Context, d *Diff, dir string, before, after tree) error {
	for name, old := range before {
		if now := after[name]; now != old && (!old.isDir() || !now.isDir()) {
			d.Lost = true
		}
	}
	changed := tree{}
	for name, e := range after {
		if e != before[name] {
			changed[name] = e
		}
	}
	for _, name := range changed.names() {
		e, path := changed[name], dir+name
		switch {
		case e.isDir() && strings.Count(dir, "/") < maxDepth:
			old, oldErr := s.readTree(ctx, before[name])
			now, err := s.readTree(ctx, e)
			d.Lost = d.Lost || oldErr != nil
			if errors.Is(err, ErrDamaged) {
				d.Added = append(d.Added, File{Path: path, Problem: err})
				continue
			}
			if err == nil {
				err = s.diffTrees(ctx, d, path+"/", old, now)
			}
			if err != nil {
				return err
			}
		case e.mode == filemode.Regular && isEventPath(path):
			d.Added = append(d.Added, File{Path: path, hash: e.hash})
		default:
			d.Added = append(d.Added, File{Path: path, Problem: errors.New("not a file of events; it is left alone")})
		}
	}
	return nil
}

// Read hands each of files to visit with its Content, or with its Problem if
// it is damaged. Loose files may come before packed ones.
func (s *Store) Read(ctx context.Context, files []File, visit func(File) error) error {
	deliver := func(f File, err error) error {
		if err != nil && !errors.Is(err, ErrDamaged) {
			return fmt.Errorf("read %s: %w", f.Path, err)
		}
		if err != nil {
			f.Problem = err
		}
		return visit(f)
	}

	// Of many files, most are packed, and one listing costs less than a look for each.
	var loose map[plumbing.Hash]bool
	if len(files) > 1000 {
		loose = map[plumbing.Hash]bool{}
		for _, h := range s.looseObjects() {
			loose[h] = true
		}
	}
	var packed []File
	for _, f := range files {
		var err error
		if f.Problem == nil && loose != nil && !loose[f.hash] {
			err = fs.ErrNotExist
		} else if f.Problem == nil {
			f.Content, err = s.objects.readLoose(f.hash, plumbing.BlobObject)
		}
		if errors.Is(err, fs.ErrNotExist) {
			packed = append(packed, f)
		} else if err := deliver(f, err); err != nil {
			return err
		}
	}

	for len(packed) > 0 {
		var hashes []plumbing.Hash
		for _, f := range packed[:min(len(packed), maxAsked)] {
			hashes = append(hashes, f.hash)
		}
		if err := s.objects.ask(ctx, hashes...); err != nil {
			return err
		}
		for range hashes {
			f := packed[0]
			packed = packed[1:]
			var readErr error
			f.Content, readErr = s.objects.answer(ctx, f.hash, plumbing.BlobObject)
			if err := deliver(f, readErr); err != nil {
				s.objects.close()
				return err
			}
			if readErr != nil {
				break
			}
		}
	}
	return nil
}
