package sync

import (
	"context"
	"errors"
	"time"

	"github.com/google/uuid"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/outside/checkout"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/project/quarantine"
	"github.com/dipper/dipper/internal/store/local"
	"github.com/dipper/dipper/memory"
)

// BackgroundRequest names the project to work for.
type BackgroundRequest struct {
	ProjectID string `json:"projectId"`
}

// Background brings the index up to date, sends what is unsent and does the
// upkeep that is due. It returns when nothing is left, at the first failure, or
// at once if another is at work.
func Background(ctx context.Context, m *memory.Memory, req BackgroundRequest) (struct{}, error) {
	if uuid.Validate(req.ProjectID) != nil && req.ProjectID != project.PersonalID {
		return struct{}{}, fault.Usage(fault.CodeUnknownProject, "that is no project id").WithHint("see `dipper project list`")
	}
	ctx, cancel := context.WithTimeout(ctx, time.Hour)
	defer cancel()
	p, err := project.OpenAt(m, project.HomeOf(m, req.ProjectID), req.ProjectID, checkout.Checkout{})
	if err != nil {
		return struct{}{}, err
	}
	defer p.Close()
	for {
		release, taken := p.BackgroundLock()
		if !taken {
			return struct{}{}, nil
		}
		err := errors.Join(p.CatchUp(ctx), quarantine.Expire(ctx, p), sendGathered(ctx, p))
		if p.WantsUpkeep() {
			err = errors.Join(err, p.Upkeep(ctx))
		}
		release()
		if r, unshared := p.Remote(); err != nil || unshared != nil || p.Sync.Offline || !p.Ahead(p.SyncRecord(r)) {
			return struct{}{}, err
		}
	}
}

// sendGathered waits for this machine's next turn to push, and syncs.
func sendGathered(ctx context.Context, p *project.Project) error {
	r, err := p.Remote()
	if err != nil || p.Sync.Offline {
		return nil
	}
	l := p.SyncRecord(r)
	inStep := func(l project.SyncRecord) bool { return !p.Ahead(l) && l.Failure == nil && !p.FetchDue(l) }
	if inStep(l) || l.PushOnly && l.Pausing(p.Now()) {
		return standingFailure(l)
	}
	var turn time.Time
	err = local.At[time.Time](local.Root(p.Root).LastPush()).Update(ctx, func(last *time.Time) error {
		turn = nextTurn(*last, p.Now())
		*last = turn
		return nil
	})
	if err != nil {
		return err
	}
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(turn.Sub(p.Now())):
	}
	// The user may have disconnected meanwhile.
	r, err = p.Remote()
	if err != nil {
		return nil
	}
	_, err = p.Exchange(ctx, r, project.ExchangeOptions{Send: true, Needless: inStep})
	if err == nil {
		err = p.CatchUp(ctx)
	}
	return err
}

// standingFailure returns the standing failure as an error, or nil.
func standingFailure(l project.SyncRecord) error {
	if l.Failure == nil {
		return nil
	}
	return fault.Environment(l.Failure.Code, "%s", l.Failure.Message).WithHint("%s", l.Failure.Hint)
}

// nextTurn keeps all the projects of a machine to six pushes a minute, which is
// what GitHub asks, and gives a burst of writes a moment to gather.
func nextTurn(last, now time.Time) time.Time {
	const gather, apart, clockSetBack = time.Second, 10 * time.Second, 5 * time.Minute
	turn := last.Add(apart)
	if wait := turn.Sub(now); wait < gather || wait > clockSetBack {
		return now.Add(gather)
	}
	return turn
}
