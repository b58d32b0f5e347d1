package gitstore

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/dipper/dipper/internal/base/disk"
)

// headsDir holds an empty file that is named after the head.
//
// When one copy of a store is laid over another, as rsync or `cp -a` do, the
// branch's file of one replaces the other's, and the commits of the loser dangle.
// These files have different names, so both survive, and tell of the loss.
const headsDir = "dipper-heads"

// recordHead notes that the head has moved. A write stands without it.
func (s *Store) recordHead(old, next string) {
	dir := filepath.Join(s.dir, headsDir)
	if old != "" && os.Rename(filepath.Join(dir, old), filepath.Join(dir, next)) == nil {
		return
	}
	_ = os.Mkdir(dir, disk.DirMode)
	_ = os.WriteFile(filepath.Join(dir, next), nil, disk.FileMode)
}

// formerHeads returns the commits that are recorded as the head and are not.
func (s *Store) formerHeads() (head string, former []string) {
	// In this order, a write in between can only show a head that is behind.
	recorded := s.names(headsDir)
	head, err := s.Head()
	if err != nil || head == "" {
		return "", nil
	}
	return head, slices.DeleteFunc(recorded, func(name string) bool { return name == head || !plumbing.IsHash(name) })
}

// Strays returns the commits that were once the head of this store, or of a
// copy that was laid over it, and that the head no longer follows. Each is
// whole, and is for Merge and then ForgetHead. Usually there is none, which
// takes one look into a folder.
func (s *Store) Strays(ctx context.Context) []string {
	head, former := s.formerHeads()
	var strays []string
	for _, commit := range former {
		switch {
		case s.Descends(ctx, head, commit):
			s.ForgetHead(commit)
		case s.Supersedes(ctx, commit) && s.markUnpurged() == nil: // It has only erased text to add.
			s.ForgetHead(commit)
		case s.isWhole(ctx, commit): // If not, the copy may still be under way.
			strays = append(strays, commit)
		}
	}
	return strays
}

// ForgetHead drops the record of a former head.
func (s *Store) ForgetHead(commit string) {
	if head, err := s.Head(); err == nil && head != commit {
		_ = os.Remove(filepath.Join(s.dir, headsDir, commit)) // If it stays, it is looked at again.
	}
}

// ForgetFormerHeads drops the record of every former head, whole or not.
func (s *Store) ForgetFormerHeads() {
	_, former := s.formerHeads()
	for _, commit := range former {
		s.ForgetHead(commit)
	}
}

func (s *Store) isWhole(ctx context.Context, commit string) bool {
	missing, err := s.unreached(ctx, commit)
	return err == nil && len(missing) == 0
}

// Dangling returns the whole commits of the project that no ref reaches, and
// that have files of events which the head lacks. Unlike Strays it looks at
// every object, so it also finds what an older Dipper wrote, and writes that
// were cut short before they were acknowledged.
func (s *Store) Dangling(ctx context.Context, projectID string) ([]string, error) {
	var dangling []string
	tips := s.tips(ctx, projectID)
	if len(tips) == 0 {
		return nil, ctx.Err()
	}
	head, err := s.Head()
	if err != nil {
		return nil, err
	}
	for _, tip := range tips {
		if s.addsFiles(ctx, head, tip) && s.isWhole(ctx, tip) {
			dangling = append(dangling, tip)
		}
	}
	return dangling, ctx.Err()
}

// addsFiles reports whether commit has a file of events at a path where head has none.
func (s *Store) addsFiles(ctx context.Context, head, commit string) bool {
	more, err := s.Diff(ctx, head, commit)
	if err != nil {
		return false
	}
	// A path in both differences has two contents, and merging keeps the head's.
	back, err := s.Diff(ctx, commit, head)
	if err != nil {
		return false
	}
	held := map[string]bool{}
	for _, f := range back.Added {
		held[f.Path] = true
	}
	return slices.ContainsFunc(more.Added, func(f File) bool { return f.Problem == nil && !held[f.Path] })
}
