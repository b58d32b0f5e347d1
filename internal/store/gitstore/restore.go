package gitstore

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/dipper/dipper/internal/rules/event"
)

// restorerEmail signs a commit that was made from remembered files. The index
// forgets a file's damaged and repeated lines, so in a merge the file that
// Dipper first wrote must outrank it.
const restorerEmail = "dipper-restore@localhost"

// Restore makes a store in dir that holds the files which are remembered of a
// lost one. Its history merges with the lost one's on other machines. Whatever
// is left of the lost one in dir stays, and so does its head if it still has one.
func Restore(ctx context.Context, dir string, from Sources, now time.Time) error {
	s, err := Init(dir)
	if err != nil {
		return err
	}
	defer s.Close()
	return s.Write(ctx, func(w *Writer) error {
		if w.head != "" {
			return nil
		}
		root, err := s.commitRemembered(ctx, from, now)
		if err != nil {
			return err
		}
		return w.advance(ctx, root, nil)
	})
}

// Lacking returns a commit, for Merge, that holds the remembered files. It
// returns "" if the head has a file at each of their paths, or is another project's.
func (s *Store) Lacking(ctx context.Context, from Sources, now time.Time) (string, error) {
	head, err := s.Head()
	if err != nil {
		return "", err
	}
	header, err := s.Header(ctx, head)
	if err != nil || header.ProjectID != from.ProjectID {
		return "", err
	}
	held, err := s.Diff(ctx, "", head)
	if err != nil || len(event.Without(slices.Collect(maps.Keys(from.Files)), held.Paths())) == 0 {
		return "", err
	}
	return s.commitRemembered(ctx, from, now)
}

// commitRemembered stores a commit with no parent that holds the remembered files.
func (s *Store) commitRemembered(ctx context.Context, from Sources, now time.Time) (string, error) {
	c := (&Writer{store: s}).newCommit()
	c.committer = restorerEmail
	top, err := c.whole(ctx, from.ProjectID, from.Files)
	if err != nil {
		return "", fmt.Errorf("restore the store: %w", err)
	}
	root := c.addCommit(top, "restore the store from its index", now)
	if err := s.takeIn(ctx, c.objects); err != nil {
		return "", fmt.Errorf("restore the store: %w", err)
	}
	return root, nil
}
