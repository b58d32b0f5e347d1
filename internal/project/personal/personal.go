// Package personal reaches the owner's personal memory from any project. That
// memory is a store like a project's, which belongs to no checkout.
package personal

import (
	"context"
	"errors"
	"io/fs"
	"os"

	"github.com/dipper/dipper/internal/outside/checkout"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/store/gitstore"
	"github.com/dipper/dipper/internal/store/index"
	"github.com/dipper/dipper/internal/store/local"
)

// Of returns m, turned to the personal memory.
func Of(m *project.Memory) *project.Memory {
	own := *m
	own.Personal = true
	return &own
}

// Exists reports whether this machine has a personal memory, readable or not.
func Exists(m *project.Memory) bool {
	_, err := os.Lstat(project.HomeOf(m, project.PersonalID).Store())
	return !errors.Is(err, fs.ErrNotExist)
}

// Ensure creates the personal memory if this machine has none.
func Ensure(ctx context.Context, m *project.Memory) error {
	if Exists(m) {
		return nil
	}
	err := project.CreateHome(m, project.PersonalID, func(dir local.Home) error {
		store, err := gitstore.Create(ctx, dir.Store(), project.PersonalID, m.Now())
		if err == nil {
			store.Close()
		}
		return err
	})
	if Exists(m) {
		return nil // Another command may have come first.
	}
	return project.Explain(m, err)
}

// Read returns what answer makes of the personal memory, or zero if there is none.
// It never waits for the network: an old view is renewed in the background.
func Read[R any](ctx context.Context, m *project.Memory, answer func(*project.Project, *index.View) (R, error)) (result R, err error) {
	if !Exists(m) {
		return result, nil
	}
	p, err := project.OpenAt(Of(m), project.HomeOf(m, project.PersonalID), project.PersonalID, checkout.Checkout{})
	if err != nil {
		return result, err
	}
	defer p.Close()
	r, unshared := p.Remote()
	if unshared == nil && !m.Sync.Offline && p.FetchDue(p.SyncRecord(r)) {
		p.StartBackground()
	}
	return project.View(ctx, p, func(v *index.View) (R, error) { return answer(p, v) })
}
