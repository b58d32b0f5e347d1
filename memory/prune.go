package memory

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/outside/checkout"
	"github.com/dipper/dipper/internal/project"
)

// PruneRequest asks for what is disposable to be freed.
type PruneRequest struct {
	DryRun bool `json:"dryRun,omitempty"`
	// All takes every project under the root, as does a caller outside a linked checkout.
	All bool `json:"all,omitempty"`
	// Index frees the index too. The next command builds it again.
	Index bool `json:"index,omitempty"`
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
func Prune(ctx context.Context, m *Memory, req PruneRequest) (Pruned, error) {
	ids, err := project.IDs(m)
	if err != nil {
		return Pruned{}, err
	}
	if c, _ := checkout.Find(ctx, m.Dir); c.Project != "" && !req.All {
		ids = slices.DeleteFunc(ids, func(id string) bool { return !strings.EqualFold(id, c.Project) })
	}
	result := Pruned{DryRun: req.DryRun, Stores: []Packing{}}
	items := project.Abandoned(m)
	var failures []error
	if !req.DryRun {
		failures = append(failures, project.Free(items))
	}
	for _, id := range ids {
		p, err := project.OpenAt(m, project.HomeOf(m, id), id, checkout.Checkout{})
		if err == nil {
			var freed []Disposable
			var packing Packing
			freed, packing, err = pruneProject(ctx, p, req)
			items = append(items, freed...)
			result.Stores = append(result.Stores, packing)
			p.Close()
		}
		failures = append(failures, err)
	}
	for _, item := range items {
		result.Bytes += item.Bytes
	}
	result.Items = lists.NonNil(project.Cut(items, Paging{}))
	result.Total = len(items)
	return result, project.Explain(m, errors.Join(failures...))
}

func pruneProject(ctx context.Context, p *project.Project, req PruneRequest) ([]Disposable, Packing, error) {
	items := p.Leftovers()
	caches, _ := os.ReadDir(p.Home.Cache()) // There may be none.
	for _, e := range caches {
		if e.Name() != "index" {
			items = append(items, project.NewDisposable("cache", p.Home.Cache(e.Name())))
		}
	}
	packing := Packing{ProjectID: p.ID, Bytes: project.SizeOf(p.Home.Store())}
	packing.LooseObjects, packing.Packs = p.Store.Layout()
	var err error
	if !req.DryRun {
		err = errors.Join(project.Free(items), p.Store.Pack(ctx))
	}
	if req.Index {
		items = append(items, project.NewDisposable("index", p.Home.Cache("index")))
		// A store that cannot be packed may be damaged, and then the index can restore it.
		if !req.DryRun && err == nil {
			err = p.Index.Discard(ctx)
		}
	}
	packing.BytesAfter = project.SizeOf(p.Home.Store())
	return items, packing, err
}
