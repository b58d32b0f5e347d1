package project

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/store/local"
)

// A Disposable is a file or folder that nothing depends on.
type Disposable struct {
	Path string `json:"path"`
	// Kind is cache, index or leftover.
	Kind  string `json:"kind"`
	Bytes int64  `json:"bytes"`
}

// Leftovers lists what killed commands left in the store. An hour is longer
// than any of them goes without touching its file.
func (p *Project) Leftovers() []Disposable {
	return lists.Map(p.Store.Litter(p.Now().Add(-time.Hour)), func(path string) Disposable { return NewDisposable("leftover", path) })
}

// Abandoned lists the folders of projects whose making was cut short.
func Abandoned(m *Memory) []Disposable {
	var items []Disposable
	entries, _ := os.ReadDir(ProjectsDir(m)) // There may be none.
	for _, e := range entries {
		if info, err := e.Info(); err == nil && strings.HasPrefix(e.Name(), stagedPrefix) && m.Now().Sub(info.ModTime()) > 24*time.Hour {
			items = append(items, NewDisposable("leftover", filepath.Join(ProjectsDir(m), e.Name())))
		}
	}
	return items
}

// NewDisposable measures a file or folder that may be freed.
func NewDisposable(kind, path string) Disposable {
	return Disposable{Path: path, Kind: kind, Bytes: SizeOf(path)}
}

// SizeOf returns the bytes in a file, or in all the files under a folder.
func SizeOf(path string) (size int64) {
	// What vanishes during the walk has no size.
	_ = filepath.WalkDir(path, func(_ string, e fs.DirEntry, err error) error {
		if err == nil && !e.IsDir() {
			if info, err := e.Info(); err == nil {
				size += info.Size()
			}
		}
		return nil
	})
	return size
}

// Free deletes items.
func Free(items []Disposable) error {
	return errors.Join(lists.Map(items, func(d Disposable) error { return os.RemoveAll(d.Path) })...)
}

// upkeepFailed holds when upkeep last failed, so that a store that cannot be
// packed does not have every write try again.
func (p *Project) upkeepFailed() local.File[time.Time] {
	return local.At[time.Time](p.Home.Cache("upkeep-failed.json"))
}

// WantsUpkeep reports whether the store is due to be packed, and that has not just failed.
func (p *Project) WantsUpkeep() bool {
	return p.Store.Untidy() && p.Now().Sub(p.upkeepFailed().Recall()).Abs() > 10*time.Minute
}

// Upkeep is the part of Prune that costs no later command anything.
func (p *Project) Upkeep(ctx context.Context) error {
	err := errors.Join(Free(append(p.Leftovers(), Abandoned(p.Memory)...)), p.Store.Pack(ctx))
	if _, there := os.Stat(p.Home.Store()); there == nil && (err != nil || p.Store.Untidy()) {
		p.WarnUnsaved(p.upkeepFailed().Jot(p.Now()))
	}
	return err
}
