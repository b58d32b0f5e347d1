package app

import (
	"context"
	"os"
	"slices"

	"github.com/dipper/dipper/internal/cards"
	"github.com/dipper/dipper/internal/disk"
	"github.com/dipper/dipper/internal/index"
	"github.com/dipper/dipper/internal/local"
	"github.com/dipper/dipper/internal/sessions"
)

// A place is a worktree of this machine in which work has been started. Events
// name it by its random id, so no path ever syncs.
type place struct {
	ID     string `json:"id"`
	Top    string `json:"top"`
	GitDir string `json:"gitDir"`
	// Inode is that of GitDir, by which the worktree is known after a move.
	Inode uint64 `json:"inode"`
}

func (p *project) placesFile() local.File[[]place] {
	return local.At[[]place](p.dir.local("places.json"))
}

func (p *project) places() []place {
	if p.knownPlaces == nil {
		p.knownPlaces = listed(p.placesFile().Recall())
	}
	return p.knownPlaces
}

// findPlace returns the caller's worktree as it is now, and where in places it
// stands. If it is not there, its id is empty and its index -1.
func (p *project) findPlace(places []place) (place, int) {
	here := place{Top: p.checkout.Top, GitDir: p.checkout.GitDir}
	if info, err := os.Stat(here.GitDir); err == nil {
		here.Inode = disk.Inode(info)
	}
	i := slices.IndexFunc(places, func(known place) bool { return known.GitDir == here.GitDir })
	if i < 0 && here.Inode != 0 {
		i = slices.IndexFunc(places, func(known place) bool {
			if known.Inode != here.Inode {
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

// here returns the id of the caller's worktree, or "" if no work has started in it.
func (p *project) here() string {
	here, _ := p.findPlace(p.places())
	return here.ID
}

// settle returns the id of the caller's worktree, giving it one if need be.
func (p *project) settle(ctx context.Context) (string, error) {
	if here, i := p.findPlace(p.places()); i >= 0 && p.places()[i] == here {
		return here.ID, nil
	}
	var id string
	err := p.placesFile().Update(ctx, func(places *[]place) error {
		here, i := p.findPlace(*places)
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

// claims returns the claims on a card, with how long each has been idle. Another
// machine's clock is never trusted: its activity counts from when it arrived.
func (p *project) claims(v *index.View, c cards.Card) []sessions.Claim {
	var claims []sessions.Claim
	for _, w := range c.Claim {
		last, _ := v.LastActivity(c.ID, w.Value.Work, w.Value.Actor)
		active := last.Arrived
		if _, ours := p.placeOf(w.Value.Place); ours && last.Work != "" {
			active = last.Time
		}
		claims = append(claims, sessions.Claim{Session: w.Value, Idle: max(0, p.Now().Sub(active))})
	}
	return claims
}
