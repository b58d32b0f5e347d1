package project

import (
	"context"
	"os"
	"slices"

	"github.com/dipper/dipper/internal/base/disk"
	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/outside/checkout"
	"github.com/dipper/dipper/internal/store/local"
)

// A Place is a worktree of this machine that was linked here, or that has state of
// its own: claims, gates, packets or the outputs of checks. They all name it by its
// random id, so that no path ever syncs and they stay with it when it is moved.
type Place struct {
	ID     string `json:"id"`
	Top    string `json:"top"`
	GitDir string `json:"gitDir"`
	// Inode and Born are those of GitDir, by which the worktree is known after a move.
	Inode uint64 `json:"inode"`
	Born  int64  `json:"born,omitempty"`
}

// PlacesFile lists the worktrees that have state.
func PlacesFile(h local.Home) local.File[[]Place] { return local.At[[]Place](h.Places()) }

func (p *Project) places() []Place {
	if p.knownPlaces == nil {
		p.knownPlaces = lists.NonNil(PlacesFile(p.Home).Recall())
	}
	return p.knownPlaces
}

// FindPlace returns a worktree as it is now, and where in places it stands. If
// it is not there, its id is empty and its index -1.
func FindPlace(c checkout.Checkout, places []Place) (Place, int) {
	here := Place{Top: c.Top, GitDir: c.GitDir, Born: disk.Birth(c.GitDir)}
	info, err := os.Stat(here.GitDir)
	if err == nil {
		here.Inode = disk.Inode(info)
	}
	i := slices.IndexFunc(places, func(known Place) bool { return known.GitDir == here.GitDir })
	if i < 0 && here.Inode != 0 {
		i = slices.IndexFunc(places, func(known Place) bool {
			if known.Inode != here.Inode || known.Born != here.Born {
				return false
			}
			// The worktree has moved, or this is another spelling of its path, such as in another letter case.
			old, err := os.Stat(known.GitDir)
			return err != nil || os.SameFile(old, info)
		})
	}
	if i >= 0 {
		here.ID = places[i].ID
	}
	return here, i
}

// PlaceID returns the id of the caller's worktree, or "" if it has no state yet.
func (p *Project) PlaceID() string {
	here, _ := FindPlace(p.Checkout, p.places())
	return here.ID
}

// EnsurePlace returns the id of the caller's worktree, giving it one if need be.
// Whatever writes a worktree's state calls it first.
func (p *Project) EnsurePlace(ctx context.Context) (string, error) {
	if err := p.needCheckout(); err != nil {
		return "", err
	}
	if here, i := FindPlace(p.Checkout, p.places()); i >= 0 && p.places()[i] == here {
		return here.ID, nil
	}
	var id string
	err := PlacesFile(p.Home).Update(ctx, func(places *[]Place) error {
		here, i := FindPlace(p.Checkout, *places)
		if i < 0 {
			here.ID = NewID()[:16]
			*places = append(*places, here)
		} else {
			(*places)[i] = here
		}
		id, p.knownPlaces = here.ID, *places
		return nil
	})
	return id, err
}

// PlaceOf returns the worktree with this id, if it is on this machine.
func (p *Project) PlaceOf(id string) (Place, bool) {
	i := slices.IndexFunc(p.places(), func(known Place) bool { return known.ID == id })
	if i < 0 {
		return Place{}, false
	}
	return p.places()[i], true
}
