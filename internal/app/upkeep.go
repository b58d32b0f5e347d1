package app

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/dipper/dipper/internal/checkout"
	"github.com/dipper/dipper/internal/local"
)

// PruneRequest asks for what is disposable to be freed.
type PruneRequest struct {
	DryRun bool `json:"dryRun,omitempty"`
	// All takes every project under the root, as does a caller outside a linked checkout.
	All bool `json:"all,omitempty"`
	// Index frees the index too. The next command builds it again.
	Index bool `json:"index,omitempty"`
}

// A Disposable is a file or folder that nothing depends on.
type Disposable struct {
	Path string `json:"path"`
	// Kind is cache, index or leftover.
	Kind  string `json:"kind"`
	Bytes int64  `json:"bytes"`
}

// A Packing is how one store was packed.
type Packing struct {
	ProjectID string `json:"projectId"`
	// LooseObjects, Packs and Bytes are from before.
	LooseObjects int   `json:"looseObjects"`
	Packs        int   `json:"packs"`
	Bytes        int64 `json:"bytes"`
	// BytesAfter is Bytes in a dry run.
	BytesAfter int64 `json:"bytesAfter"`
}

// Pruned is what was freed, or in a dry run what would be.
type Pruned struct {
	DryRun bool `json:"dryRun"`
	// Items lists the first of Total, and Bytes is the size of them all.
	Items  []Disposable `json:"items"`
	Total  int          `json:"total"`
	Bytes  int64        `json:"bytes"`
	Stores []Packing    `json:"stores"`
}

// Prune frees what is disposable, and packs the store. It touches no event,
// sent or not, and none of this machine's state.
func (a *App) Prune(ctx context.Context, req PruneRequest) (Pruned, error) {
	ids, err := a.projectIDs()
	if err != nil {
		return Pruned{}, err
	}
	if c, _ := checkout.Find(ctx, a.Dir); c.Project != "" && !req.All {
		ids = slices.DeleteFunc(ids, func(id string) bool { return !strings.EqualFold(id, c.Project) })
	}
	result := Pruned{DryRun: req.DryRun, Stores: []Packing{}}
	items := a.abandoned()
	var failures []error
	if !req.DryRun {
		failures = append(failures, free(items))
	}
	for _, id := range ids {
		p, err := a.openAt(a.home(id), id, checkout.Checkout{})
		if err == nil {
			var freed []Disposable
			var packing Packing
			freed, packing, err = p.prune(ctx, req)
			items, result.Stores = append(items, freed...), append(result.Stores, packing)
			p.close()
		}
		failures = append(failures, err)
	}
	for _, item := range items {
		result.Bytes += item.Bytes
	}
	result.Items, result.Total = listed(pageOf(items, Paging{})), len(items)
	return result, a.explain(errors.Join(failures...))
}

func (p *project) prune(ctx context.Context, req PruneRequest) ([]Disposable, Packing, error) {
	items := p.leftovers()
	caches, _ := os.ReadDir(p.dir.cache()) // There may be none.
	for _, e := range caches {
		if e.Name() != "index" {
			items = append(items, disposable("cache", p.dir.cache(e.Name())))
		}
	}
	packing := Packing{ProjectID: p.id, Bytes: sizeOf(p.dir.store())}
	packing.LooseObjects, packing.Packs = p.store.Layout()
	var err error
	if !req.DryRun {
		err = errors.Join(free(items), p.store.Pack(ctx))
	}
	if req.Index {
		items = append(items, disposable("index", p.dir.cache("index")))
		// A store that cannot be packed may be damaged, and then the index can restore it.
		if !req.DryRun && err == nil {
			err = p.index.Discard(ctx)
		}
	}
	packing.BytesAfter = sizeOf(p.dir.store())
	return items, packing, err
}

// leftovers lists what killed commands left in the store. An hour is longer
// than any of them goes without touching its file.
func (p *project) leftovers() []Disposable {
	return each(p.store.Litter(p.Now().Add(-time.Hour)), func(path string) Disposable { return disposable("leftover", path) })
}

// abandoned lists the folders of projects whose making was cut short.
func (a *App) abandoned() []Disposable {
	var items []Disposable
	entries, _ := os.ReadDir(a.projectsDir()) // There may be none.
	for _, e := range entries {
		if info, err := e.Info(); err == nil && strings.HasPrefix(e.Name(), stagedPrefix) && a.Now().Sub(info.ModTime()) > 24*time.Hour {
			items = append(items, disposable("leftover", filepath.Join(a.projectsDir(), e.Name())))
		}
	}
	return items
}

func disposable(kind, path string) Disposable { return Disposable{path, kind, sizeOf(path)} }

func sizeOf(path string) (size int64) {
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

func free(items []Disposable) error {
	return errors.Join(each(items, func(d Disposable) error { return os.RemoveAll(d.Path) })...)
}

// upkeepFailed holds when upkeep last failed, so that a store that cannot be
// packed does not have every write try again.
func (p *project) upkeepFailed() local.File[time.Time] {
	return local.At[time.Time](p.dir.cache("upkeep-failed.json"))
}

func (p *project) wantsUpkeep() bool {
	return p.store.Untidy() && p.Now().Sub(p.upkeepFailed().Recall()).Abs() > 10*time.Minute
}

// upkeep is the part of Prune that costs no later command anything.
func (p *project) upkeep(ctx context.Context) error {
	err := errors.Join(free(append(p.leftovers(), p.abandoned()...)), p.store.Pack(ctx))
	if _, there := os.Stat(p.dir.store()); there == nil && (err != nil || p.store.Untidy()) {
		p.jot(p.upkeepFailed().Jot(p.Now()))
	}
	return err
}
