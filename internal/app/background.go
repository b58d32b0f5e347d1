package app

import (
	"context"
	"errors"
	"os"
	"time"

	"github.com/gofrs/flock"
	"github.com/google/uuid"

	"github.com/dipper/dipper/internal/checkout"
	"github.com/dipper/dipper/internal/disk"
	"github.com/dipper/dipper/internal/fault"
	"github.com/dipper/dipper/internal/local"
)

// backgroundLock is held by the one process that works for a project unasked.
func (p *project) backgroundLock() (release func(), taken bool) {
	if os.MkdirAll(p.dir.local(), disk.DirMode) != nil {
		return nil, false
	}
	lock := flock.New(p.dir.local("background.lock"), flock.SetPermissions(disk.FileMode))
	taken, _ = lock.TryLock() // Where it cannot be taken, no work could be done.
	return func() { _ = lock.Unlock() }, taken
}

// detach starts the background process, unless one is at work: that one looks
// for more after it has let go of its lock, so nothing is missed.
func (p *project) detach() {
	if p.Sync.Detach == nil {
		return
	}
	release, taken := p.backgroundLock()
	if !taken {
		return
	}
	release()
	if err := p.Sync.Detach(p.Root, p.id, p.Sync.Offline); err != nil {
		p.warn("cannot sync or pack in the background: %v", err)
	}
}

// BackgroundRequest names the project to work for.
type BackgroundRequest struct {
	ProjectID string `json:"projectId"`
}

// Background brings the index up to date, sends what is unsent and does the
// upkeep that is due. It returns when nothing is left, at the first failure, or
// at once if another is at work.
func (a *App) Background(ctx context.Context, req BackgroundRequest) (struct{}, error) {
	if uuid.Validate(req.ProjectID) != nil {
		return struct{}{}, fault.Usage("unknown-project", "that is no project id").WithHint("see `dipper project list`")
	}
	ctx, cancel := context.WithTimeout(ctx, time.Hour)
	defer cancel()
	p, err := a.openAt(a.home(req.ProjectID), req.ProjectID, checkout.Checkout{})
	if err != nil {
		return struct{}{}, err
	}
	defer p.close()
	for {
		release, taken := p.backgroundLock()
		if !taken {
			return struct{}{}, nil
		}
		err := errors.Join(p.catchUp(ctx), p.sendGathered(ctx))
		if p.wantsUpkeep() {
			err = errors.Join(err, p.upkeep(ctx))
		}
		release()
		if r, unshared := p.remote(); err != nil || unshared != nil || p.Sync.Offline || !p.ahead(p.ledger(r)) {
			return struct{}{}, err
		}
	}
}

// sendGathered waits for this machine's next turn to push, and syncs.
func (p *project) sendGathered(ctx context.Context) error {
	r, err := p.remote()
	if err != nil || p.Sync.Offline {
		return nil
	}
	l := p.ledger(r)
	if !p.ahead(l) && l.Failure == nil || l.PushOnly && l.pausing(p.Now()) {
		return l.failed()
	}
	var turn time.Time
	err = local.At[time.Time](p.Root, "last-push.json").Update(ctx, func(last *time.Time) error {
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
	if r, err = p.remote(); err != nil {
		return nil
	}
	_, err = p.exchange(ctx, r, course{send: true, needless: func(l ledger) bool { return !p.ahead(l) && l.Failure == nil }})
	if err == nil {
		err = p.catchUp(ctx)
	}
	return err
}

// failed returns the standing failure as an error, or nil.
func (l ledger) failed() error {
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
