// Package disk writes files so that a crash leaves the old content or the new,
// and takes locks that die with their process.
package disk

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"github.com/dipper/dipper/internal/base/fault"
)

// Permissions of everything under Dipper's root.
const (
	FileMode = 0o600
	DirMode  = 0o700
)

// Stage writes data to a new file in dir, which it makes if need be, and
// returns the file's path. With flush, the data is on the disk when it returns.
func Stage(dir, prefix string, data []byte, flush bool) (string, error) {
	f, err := os.CreateTemp(dir, prefix)
	if errors.Is(err, fs.ErrNotExist) {
		err = os.MkdirAll(dir, DirMode)
		if err == nil {
			f, err = os.CreateTemp(dir, prefix)
		}
	}
	if err != nil {
		return "", err
	}
	if err := Fill(f, data, flush); err != nil {
		return "", errors.Join(err, os.Remove(f.Name()))
	}
	return f.Name(), nil
}

// Fill writes data to f and closes it.
func Fill(f *os.File, data []byte, flush bool) error {
	_, err := f.Write(data)
	if err == nil && flush {
		err = f.Sync()
	}
	return errors.Join(err, f.Close())
}

// Replace puts data at path in one step. With flush, it survives a power cut.
func Replace(path string, data []byte, flush bool) error {
	staged, err := Stage(filepath.Dir(path), ".tmp-", data, flush)
	if err != nil {
		return err
	}
	if err := os.Rename(staged, path); err != nil {
		return errors.Join(err, os.Remove(staged))
	}
	if !flush {
		return nil
	}
	return SyncDir(filepath.Dir(path))
}

// SyncDir makes the names in dir durable. Windows has no such call, and needs none.
func SyncDir(dir string) error {
	if runtime.GOOS == "windows" {
		return nil
	}
	f, err := os.Open(dir)
	if err != nil {
		return err
	}
	return errors.Join(f.Sync(), f.Close())
}

// LockTimeout is how long a writer waits for its turn.
const LockTimeout = time.Minute

// Lock takes the operating system's lock on path, and returns how to release it.
func Lock(ctx context.Context, path string) (release func(), err error) {
	return LockWithin(ctx, path, LockTimeout)
}

// LockWithin is Lock with a timeout of its own.
func LockWithin(ctx context.Context, path string, timeout time.Duration) (release func(), err error) {
	wait, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	lock := flock.New(path, flock.SetFlag(os.O_CREATE|os.O_RDWR), flock.SetPermissions(FileMode))
	if _, err := lock.TryLockContext(wait, 3*time.Millisecond); err != nil {
		if ctx.Err() == nil && wait.Err() != nil {
			return nil, fault.Environment(fault.CodeLocked, "another process has held %s for over %.0f seconds", path, timeout.Seconds()).
				WithHint("let that dipper command finish, or end it, then run this one again")
		}
		return nil, fmt.Errorf("take the lock: %w", err)
	}
	return func() { _ = lock.Unlock() }, nil // Closing the file releases it in any case.
}

// Refused reports whether err means that this process may not write there.
func Refused(err error) bool {
	return errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS)
}

// Full reports whether err means that there is no room left.
func Full(err error) bool {
	return errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT)
}
