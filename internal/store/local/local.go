// Package local keeps the state of this machine: small JSON files that never
// sync, and that the index cannot rebuild.
package local

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/dipper/dipper/internal/base/disk"
)

// A File holds one value of type T.
type File[T any] struct {
	Path string
}

// At returns the file at the joined path.
func At[T any](elem ...string) File[T] { return File[T]{filepath.Join(elem...)} }

// Read returns the value, or zero if the file does not exist. It takes no lock
// and writes nothing.
func (f File[T]) Read() (T, error) {
	var zero, v T
	data, err := os.ReadFile(f.Path)
	if errors.Is(err, fs.ErrNotExist) {
		return zero, nil
	}
	if err != nil {
		return zero, err
	}
	if err := json.Unmarshal(data, &v); err != nil {
		return zero, fmt.Errorf("read %s: %w", f.Path, err)
	}
	return v, nil
}

// Recall is Read for a value that is safe to forget: a damaged file counts as none.
func (f File[T]) Recall() T {
	v, _ := f.Read()
	return v
}

// Write replaces the value durably.
func (f File[T]) Write(v T) error { return f.write(v, true) }

// Jot replaces the value without waiting for the disk. A power cut may lose it.
func (f File[T]) Jot(v T) error { return f.write(v, false) }

func (f File[T]) write(v T, flush bool) error {
	data, err := json.Marshal(v)
	if err != nil {
		return fmt.Errorf("encode %s: %w", f.Path, err)
	}
	return disk.Replace(f.Path, append(data, '\n'), flush)
}

// Update changes the value durably under a lock, so that parallel updates all
// count. It starts from what Recall returns.
func (f File[T]) Update(ctx context.Context, change func(*T) error) error {
	if err := os.MkdirAll(filepath.Dir(f.Path), disk.DirMode); err != nil {
		return err
	}
	release, err := disk.Lock(ctx, f.Path+".lock")
	if err != nil {
		return err
	}
	defer release()
	v := f.Recall()
	if err := change(&v); err != nil {
		return err
	}
	return f.Write(v)
}

// Remove deletes the file if it exists.
func (f File[T]) Remove() error {
	if err := os.Remove(f.Path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
