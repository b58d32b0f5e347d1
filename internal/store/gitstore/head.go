package gitstore

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/dipper/dipper/internal/base/disk"
	"github.com/dipper/dipper/internal/base/fault"
)

// Head returns the id of the store's latest commit, or "" if it has none.
func (s *Store) Head() (string, error) {
	// git writes packed-refs before it removes a loose ref, so this order
	// cannot miss the branch.
	data, err := os.ReadFile(filepath.Join(s.dir, Branch))
	head := strings.TrimSpace(string(data))
	if errors.Is(err, fs.ErrNotExist) {
		head, err = s.packedHead()
		if head == "" && err == nil {
			return "", nil
		}
	}
	if err != nil {
		return "", fmt.Errorf("read the store's head: %w", err)
	}
	if !plumbing.IsHash(head) {
		return "", fmt.Errorf("read the store's head: %w in %s", ErrDamaged, filepath.Join(s.dir, Branch))
	}
	return head, nil
}

func (s *Store) packedHead() (string, error) {
	data, err := os.ReadFile(filepath.Join(s.dir, "packed-refs"))
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	for line := range strings.Lines(string(data)) {
		if id, name, _ := strings.Cut(strings.TrimSpace(line), " "); name == Branch {
			return id, nil
		}
	}
	return "", err
}

// Changed returns a time, by this machine's clock, after which nothing has
// arrived in the store. It is zero if that cannot be told.
func (s *Store) Changed() time.Time {
	for _, name := range []string{Branch, "packed-refs"} {
		if info, err := os.Stat(filepath.Join(s.dir, name)); err == nil {
			return info.ModTime()
		}
	}
	return time.Time{}
}

// nextHead is the private file from which the branch's lock is hard-linked. A
// lock that shares its inode was left by a Dipper that was killed.
func (s *Store) nextHead() string { return filepath.Join(s.dir, "dipper-next-head") }

func (s *Store) branchLock() string { return filepath.Join(s.dir, Branch+".lock") }

// stageHead writes out the id that swapHead will publish.
func (s *Store) stageHead(commit string) error {
	var f *os.File
	err := s.steps(
		s.dropOwnLock,
		// After a write this file is the branch itself, so it must not be reused.
		func() error { return removeIfThere(s.nextHead()) },
		func() (err error) {
			f, err = os.OpenFile(s.nextHead(), os.O_WRONLY|os.O_CREATE|os.O_EXCL, disk.FileMode)
			return err
		},
		func() error { return disk.Fill(f, []byte(commit+"\n"), false) },
	)
	if err == nil {
		return s.writeOut(s.nextHead())
	}
	if f != nil {
		_ = f.Close() // It may be closed already.
	}
	return err
}

// dropOwnLock removes the branch's lock if a Dipper took it.
func (s *Store) dropOwnLock() error {
	if lock, err := os.Stat(s.branchLock()); err == nil {
		if staged, err := os.Stat(s.nextHead()); err == nil && os.SameFile(staged, lock) {
			return os.Remove(s.branchLock())
		}
	}
	return nil
}

func removeIfThere(path string) error {
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// swapHead moves the branch from old to the staged id, under git's own lock.
func (s *Store) swapHead(ctx context.Context, old string) error {
	err := s.steps(
		func() error { return s.lockBranch(ctx) },
		func() error {
			head, err := s.Head()
			if err == nil && head != old {
				err = fmt.Errorf("another program moved %s during the write", Branch)
			}
			return err
		},
		func() error { return os.Rename(s.branchLock(), filepath.Join(s.dir, Branch)) },
	)
	if err != nil {
		return errors.Join(err, s.steps(s.dropOwnLock))
	}
	return nil
}

// lockBranch waits out a git that holds the branch, as pack-refs briefly does.
func (s *Store) lockBranch(ctx context.Context) error {
	const patience = 5 * time.Second
	for start := time.Now(); ; time.Sleep(2 * time.Millisecond) {
		err := os.Link(s.nextHead(), s.branchLock())
		switch {
		case !errors.Is(err, fs.ErrExist):
			return explainLink(err)
		case ctx.Err() != nil:
			return ctx.Err()
		case time.Since(start) > patience:
			return fault.Environment(fault.CodeLocked, "git has locked the store's branch").
				WithHint("if no git is running on the store, run `dipper doctor --fix`, which removes %s", s.branchLock())
		}
	}
}

// explainLink names the cause if a hard link failed because the file system has
// none. Linux then answers EPERM, which would read as a root that is read-only.
func explainLink(err error) error {
	if !errors.Is(err, syscall.EPERM) && !errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	return fault.Environment(fault.CodeNoHardLinks, "Dipper's root is on a file system with no hard links, such as exFAT or FAT: %w", err).
		WithHint("point DIPPER_ROOT at a folder on another disk; the checkout can stay where it is")
}
