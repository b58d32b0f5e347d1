package gitstore

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/rules/erasure"
	"github.com/dipper/dipper/internal/rules/event"
)

// A Keeper looks after what lies outside the store when the store starts a new
// generation. Either function may be nil.
type Keeper struct {
	// Cursors returns ids that may name commits, from which Diff must go on working.
	Cursors func() []string
	// Losing is told what the store is about to lose, and which erasures are new
	// to it. If it fails, the store stays as it is.
	Losing func(erasure.Loss, []erasure.Erasure) error
}

// Files returns every file of events in a commit. It fails if one cannot be
// read, since nobody could then say what a new generation would keep or drop.
func (s *Store) Files(ctx context.Context, commit string) (erasure.Files, error) {
	files, unread, err := s.readableFiles(ctx, commit, nil)
	if err != nil {
		return nil, err
	}
	return files, refuseDamaged(unread)
}

func refuseDamaged(unread []File) error {
	for _, f := range unread {
		if errors.Is(f.Problem, ErrDamaged) {
			return fault.Environment(fault.CodeDamaged, "the events in %s cannot be read, so no text can be erased: %w", f.Path, f.Problem).
				WithHint("run `dipper doctor --fix`, then try again")
		}
	}
	return nil
}

// readableFiles returns a commit's files of events, and all else that it holds.
// It does not read again those that known has.
func (s *Store) readableFiles(ctx context.Context, commit string, known erasure.Files) (files erasure.Files, unread []File, err error) {
	diff, err := s.Diff(ctx, "", commit)
	if err != nil {
		return nil, nil, err
	}
	files = erasure.Files{}
	var wanted []File
	for _, f := range diff.Added {
		if content, held := known[f.Path]; held && hashOf(plumbing.BlobObject, content) == f.hash {
			files[f.Path] = content
		} else {
			wanted = append(wanted, f)
		}
	}
	err = s.Read(ctx, wanted, func(f File) error {
		if f.Problem != nil {
			unread = append(unread, f)
		} else {
			files[f.Path] = f.Content
		}
		return ctx.Err()
	})
	return files, unread, err
}

// A Renewal is a change to files that the store holds, which no ordinary commit may make.
type Renewal struct {
	// Before is what Files returned for the head, and After is what it becomes.
	Before, After erasure.Files
	Loss          erasure.Loss
	// Lines are further events, which go into new files.
	Lines []event.Encoded
	Keeper
}

// Renew starts the store's history again, from one commit. A failure or a kill
// leaves the old generation or the new. The old one's objects stay until Purge.
func (w *Writer) Renew(ctx context.Context, r Renewal, now time.Time) error {
	if len(r.Lines) > 0 {
		added, err := w.Prepare(ctx, r.Lines, "", now)
		if err != nil {
			return err
		}
		r.After = maps.Clone(r.After)
		for _, f := range added.files {
			r.After[f.Path] = f.Content
		}
	}
	return w.renew(ctx, r, renewalPlace{}, now)
}

// A renewalPlace says where a new generation stands among the commits.
type renewalPlace struct {
	// parent is a commit whose history holds no erased text, or "" for a new root.
	parent string
	// merged is an arrival whose events the generation takes in.
	merged string
}

func (w *Writer) renew(ctx context.Context, r Renewal, at renewalPlace, now time.Time) error {
	s := w.store
	header, err := s.Header(ctx, w.head)
	if err != nil {
		return err
	}
	c := (&Writer{store: s, head: at.parent}).newCommit()
	erasures := r.After.Erasures()
	if err := c.addHeader(header.ProjectID, r.After.Generation()); err != nil {
		return err
	}
	for path, content := range r.After {
		if old, held := r.Before[path]; held && bytes.Equal(old, content) {
			c.files[path] = entry{filemode.Regular, hashOf(plumbing.BlobObject, content)}
		} else {
			c.addFile(path, content)
		}
	}
	top, err := c.graft(ctx, tree{}, c.files)
	if err != nil {
		return err
	}
	next := at.parent
	if parentTop, _ := s.topOf(ctx, at.parent); parentTop != top {
		next = c.addCommit(top, "erase", now)
	}
	earlier, err := c.addEarlier(ctx, []string{w.head, at.merged}, r.Keeper)
	if err != nil {
		return fmt.Errorf("carry the cursors over: %w", err)
	}
	if r.Losing != nil {
		news := slices.DeleteFunc(erasures, func(e erasure.Erasure) bool { return slices.Contains(header.Erasures, e.ID) })
		if err := r.Losing(r.Loss, news); err != nil {
			return err
		}
	}
	err = s.steps(
		s.markUnpurged, // First, so that a generation which is never published goes too.
		func() error { return s.takeIn(ctx, c.objects) },
		func() error { return s.setEarlier(earlier) },
	)
	if err != nil {
		return fmt.Errorf("write the new generation: %w", err)
	}
	if next == w.head {
		return nil
	}
	return w.advance(ctx, next, nil)
}

// mergeAcross is Merge for an arrival that has erased text which the head
// holds, or holds text which the head has erased. The two cannot share history.
func (s *Store) mergeAcross(ctx context.Context, a Arrival, now time.Time) (merged Merged, err error) {
	err = s.Write(ctx, func(w *Writer) error {
		ours, unreadHere, err := s.readableFiles(ctx, w.head, nil)
		if err != nil {
			return err
		}
		theirs, unreadThere, err := s.readableFiles(ctx, a.Commit, ours)
		if err != nil {
			return err
		}
		// What is damaged here is not missed if it has just arrived whole.
		unreadHere = slices.DeleteFunc(unreadHere, func(f File) bool { return theirs[f.Path] != nil })
		if err := refuseDamaged(unreadHere); err != nil {
			return err
		}
		joined, loss := erasure.Join(ours, theirs)
		for _, path := range slices.Sorted(maps.Keys(joined)) {
			if _, held := ours[path]; !held {
				merged.Added = append(merged.Added, path)
			}
		}
		for _, f := range unreadThere {
			merged.Ignored = append(merged.Ignored, f.Path)
		}
		merged.Erased = len(loss.Edits)

		at := renewalPlace{merged: a.Commit}
		switch {
		case len(unreadThere) == 0 && s.extends(ctx, joined, a.Commit, theirs):
			at.parent = a.Commit
		case s.extends(ctx, joined, w.head, ours):
			at.parent = w.head
		}
		return w.renew(ctx, Renewal{Before: ours, After: joined, Loss: loss, Keeper: a.Keeper}, at, now)
	})
	return merged, err
}

// extends reports whether joined only adds to the files of a commit, and is of its generation.
func (s *Store) extends(ctx context.Context, joined erasure.Files, commit string, files erasure.Files) bool {
	for path, content := range files {
		if !bytes.Equal(joined[path], content) {
			return false
		}
	}
	header, err := s.Header(ctx, commit)
	return err == nil && slices.Equal(header.Erasures, joined.Generation())
}
