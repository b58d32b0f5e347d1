package gitstore

import (
	"bytes"
	"context"
	"crypto/sha1"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/objfile"

	"github.com/dipper/dipper/internal/base/gitcmd"
)

// Damage is what is wrong with a store. Its zero value is none.
type Damage struct {
	// Flaws puts each thing that is wrong into a line.
	Flaws []string
	head  bool
	// loose and packs hold the paths of bad files, those of packs without extension.
	loose, packs []string
}

func (d *Damage) add(format string, args ...any) {
	d.Flaws = append(d.Flaws, fmt.Sprintf(format, args...))
}

// Inspect reads every object, and checks that the head reaches only sound
// ones. It changes nothing.
func (s *Store) Inspect(ctx context.Context) (Damage, error) {
	var d Damage
	for _, folder := range []string{"objects", "refs"} {
		if _, err := os.Stat(filepath.Join(s.dir, folder)); errors.Is(err, fs.ErrNotExist) {
			d.add("its folder %s is gone", folder)
			return d, nil // git does not take it for a repository.
		}
	}
	for _, stem := range s.packs() {
		if flaw := packFlaw(stem); flaw != "" {
			d.packs = append(d.packs, stem)
			d.add("%s.pack %s", filepath.Base(stem), flaw)
		}
	}
	for _, h := range s.looseObjects() {
		if !soundLoose(s.objects.path(h), h) {
			d.loose = append(d.loose, s.objects.path(h))
			d.add("object %s is damaged", h)
		}
	}
	head, err := s.Head()
	d.head = err != nil || head == ""
	if d.head {
		d.add("the head, %s, is damaged or missing", Branch)
		return d, nil
	}

	missing, err := s.unreached(ctx, head)
	if failure, ok := errors.AsType[*gitcmd.Error](err); ok {
		last := failure.Stderr[strings.LastIndex(failure.Stderr, "\n")+1:]
		d.add("git cannot follow the history: %s", last)
	} else if err != nil {
		return d, err
	}
	for _, id := range missing {
		d.add("object %s is missing", id)
	}
	if len(d.Flaws) == 0 {
		return d, nil
	}
	// What the damage means for the user goes first.
	var lost Damage
	err = s.eachFile(ctx, head, func(f File) {
		if errors.Is(f.Problem, ErrDamaged) {
			lost.add("the events in %s cannot be read", f.Path)
		}
	})
	if err != nil && !errors.Is(err, ErrDamaged) {
		return d, err
	}
	at := len(d.packs)
	d.Flaws = slices.Insert(d.Flaws, at, lost.Flaws...)
	return d, nil
}

// eachFile visits every file of a commit, readable or not.
func (s *Store) eachFile(ctx context.Context, commit string, visit func(File)) error {
	s.objects.close() // A running git may still have a pack that is gone.
	diff, err := s.Diff(ctx, "", commit)
	if err != nil {
		return err
	}
	return s.Read(ctx, diff.Added, func(f File) error {
		visit(f)
		return nil
	})
}

// unreached returns the ids of the folders and files that a commit's history
// names and the store lacks. A missing commit is a failure of git.
func (s *Store) unreached(ctx context.Context, commit string) ([]string, error) {
	ctx, cancel := context.WithTimeout(ctx, time.Hour)
	defer cancel()
	out, err := gitcmd.Store(s.dir).Line(ctx, "rev-list", "--objects", "--quiet", "--missing=print", commit, "--")
	return strings.Fields(strings.ReplaceAll(out, "?", "")), err
}

// soundLoose reports whether a loose object is what its id says, or has been packed meanwhile.
func soundLoose(path string, h plumbing.Hash) bool {
	f, err := os.Open(path)
	if err != nil {
		return errors.Is(err, fs.ErrNotExist)
	}
	defer f.Close()
	r, err := objfile.NewReader(f)
	if err != nil {
		return false
	}
	defer r.Close()
	_, _, err = r.Header()
	if err == nil {
		_, err = io.Copy(io.Discard, r)
	}
	return err == nil && r.Hash() == h
}

// packFlaw says what is wrong with a pack or its index, or nothing.
func packFlaw(stem string) string {
	indexErr := checkTrailer(stem + ".idx")
	packErr := checkTrailer(stem + ".pack")
	switch {
	case errors.Is(packErr, fs.ErrNotExist): // A repack has just replaced it.
		return ""
	case packErr != nil:
		return "is damaged"
	case errors.Is(indexErr, fs.ErrNotExist):
		return "has no index"
	case indexErr != nil:
		return "has a damaged index"
	}
	return ""
}

// checkTrailer checks a file that ends in the SHA-1 of all before it.
func checkTrailer(path string) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return err
	}
	sum := sha1.New()
	if _, err := io.CopyN(sum, f, max(0, info.Size()-sha1.Size)); err != nil {
		return err
	}
	trailer, err := io.ReadAll(f)
	if err == nil && !bytes.Equal(trailer, sum.Sum(nil)) {
		err = ErrDamaged
	}
	return err
}

// StaleLocks returns the paths of git's locks in the store that nobody holds.
// git keeps one for milliseconds, so a young one is watched for a while.
func (s *Store) StaleLocks(ctx context.Context) []string {
	const watch = 2 * time.Second
	var stale []string
	for _, name := range []string{Branch, "packed-refs", "HEAD", "config"} {
		path := filepath.Join(s.dir, name+".lock")
		first, err := os.Stat(path)
		if err != nil {
			continue
		}
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(min(watch, watch-time.Since(first.ModTime()))):
		}
		if again, err := os.Stat(path); err == nil && os.SameFile(first, again) && again.ModTime().Equal(first.ModTime()) {
			stale = append(stale, path)
		}
	}
	return stale
}

// ClearLocks removes the locks that are stale while no Dipper writes.
func (s *Store) ClearLocks(ctx context.Context) error {
	return s.locked(ctx, func() (err error) {
		for _, path := range s.StaleLocks(ctx) {
			err = errors.Join(err, removeIfThere(path))
		}
		return err
	})
}
