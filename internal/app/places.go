package app

import (
	"context"
	"os"
	"slices"

	"github.com/dipper/dipper/internal/checkout"
	"github.com/dipper/dipper/internal/disk"
	"github.com/dipper/dipper/internal/local"
)

// A place is a worktree of this machine that has state of its own: claims,
// gates, packets or the outputs of checks. They all name it by its random id,
// so that no path ever syncs and they stay with it when it is moved.
type place struct {
	ID     string `json:"id"`
	Top    string `json:"top"`
	GitDir string `json:"gitDir"`
	// Inode and Born are those of GitDir, by which the worktree is known after a move.
	Inode uint64 `json:"inode"`
	Born  int64  `json:"born,omitempty"`
}

func (h home) places() local.File[[]place] { return local.At[[]place](h.local("places.json")) }

func (p *project) places() []place {
	if p.knownPlaces == nil {
		p.knownPlaces = listed(p.dir.places().Recall())
	}
	return p.knownPlaces
}

// findPlace returns a worktree as it is now, and where in places it stands. If
// it is not there, its id is empty and its index -1.
func findPlace(c checkout.Checkout, places []place) (place, int) {
	here := place{Top: c.Top, GitDir: c.GitDir, Born: disk.Birth(c.GitDir)}
	if info, err := os.Stat(here.GitDir); err == nil {
		here.Inode = disk.Inode(info)
	}
	i := slices.IndexFunc(places, func(known place) bool { return known.GitDir == here.GitDir })
	if i < 0 && here.Inode != 0 {
		i = slices.IndexFunc(places, func(known place) bool {
			if known.Inode != here.Inode || known.Born != here.Born {
				return false
			}
			_, err := os.Stat(known.GitDir)
			return err != nil
		})
	}
	if i >= 0 {
		here.ID = places[i].ID
	}
	return here, i
}

// here returns the id of the caller's worktree, or "" if it has no state yet.
func (p *project) here() string {
	here, _ := findPlace(p.checkout, p.places())
	return here.ID
}

// settle returns the id of the caller's worktree, giving it one if need be.
// Whatever writes a worktree's state calls it first.
func (p *project) settle(ctx context.Context) (string, error) {
	if here, i := findPlace(p.checkout, p.places()); i >= 0 && p.places()[i] == here {
		return here.ID, nil
	}
	var id string
	err := p.dir.places().Update(ctx, func(places *[]place) error {
		here, i := findPlace(p.checkout, *places)
		if i < 0 {
			here.ID = newID()[:16]
			*places = append(*places, here)
		} else {
			(*places)[i] = here
		}
		id, p.knownPlaces = here.ID, *places
		return nil
	})
	return id, err
}

// placeOf returns the worktree with this id, if it is on this machine.
func (p *project) placeOf(id string) (place, bool) {
	i := slices.IndexFunc(p.places(), func(known place) bool { return known.ID == id })
	if i < 0 {
		return place{}, false
	}
	return p.places()[i], true
}
