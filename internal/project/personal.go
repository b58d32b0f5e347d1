package project

import (
	"context"
	"errors"
	"time"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/outside/checkout"
	"github.com/dipper/dipper/internal/store/gitstore"
)

// PersonalID stands for a project's id in the owner's personal memory. It is the
// same on every machine, so that theirs merge. It is no UUID, so no list of
// projects has it, here or on a remote.
const PersonalID = "personal"

// personalFetchEvery is how old the view of a shared personal memory may be before
// a command that reads it has it fetched in the background.
const personalFetchEvery = 15 * time.Minute

func openPersonal(ctx context.Context, m *Memory) (*Project, error) {
	// A checkout only tells who the caller is, so there need be none.
	c, _ := checkout.Find(ctx, m.Dir)
	p, err := OpenAt(m, HomeOf(m, PersonalID), PersonalID, c)
	if errors.Is(err, gitstore.ErrNoStore) {
		return nil, fault.Usage(fault.CodeNoPersonal, "this machine has no personal memory yet").
			WithHint("start it with `dipper note add TEXT --personal`, or fetch a shared one with `dipper attach --personal`")
	}
	if err == nil {
		p.rejoinStrays(ctx)
	}
	return p, err
}

// IsNoProject reports whether err says that the caller's folder belongs to no project.
func IsNoProject(err error) bool {
	return fault.Is(err, fault.CodeUnlinked) || fault.Is(err, fault.CodeNotACheckout)
}

// FetchDue reports whether the background process should fetch. A project is
// fetched by its own briefs, and those never wait for the personal memory.
func (p *Project) FetchDue(l SyncRecord) bool {
	return p.ID == PersonalID && !l.Pausing(p.Now()) && p.Now().Sub(l.Seen).Abs() > personalFetchEvery
}
