package gitstore

import (
	"context"
	"fmt"
	"time"
)

// restorerEmail signs a commit that was made from remembered files. The index
// forgets a file's damaged and repeated lines, so in a merge the file that
// Dipper first wrote must outrank it.
const restorerEmail = "dipper-restore@localhost"

// Restore makes a store in dir that holds the files which are remembered of a
// lost one. Its history merges with the lost one's on other machines.
func Restore(ctx context.Context, dir string, from Sources, now time.Time) error {
	s, err := Init(dir)
	if err != nil {
		return err
	}
	defer s.Close()
	return s.Write(ctx, func(w *Writer) error {
		c := w.newCommit()
		c.committer = restorerEmail
		top, err := c.whole(ctx, from.ProjectID, from.Files)
		if err != nil {
			return fmt.Errorf("restore the store: %w", err)
		}
		root := c.addCommit(top, "restore the store from its index", now)
		if err := s.takeIn(ctx, c.objects); err != nil {
			return fmt.Errorf("restore the store: %w", err)
		}
		return w.advance(ctx, root, nil)
	})
}
