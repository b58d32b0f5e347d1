package project

import (
	"context"
	"errors"
	"os"
	"slices"
	"time"

	"github.com/dipper/dipper/internal/base/disk"
	"github.com/dipper/dipper/internal/rules/erasure"
	"github.com/dipper/dipper/internal/store/gitstore"
	"github.com/dipper/dipper/internal/store/local"
)

// Keeper returns what must happen on this machine when an erasure arrives from
// elsewhere: the text leaves its state, and goes into quarantine.
func (p *Project) Keeper() gitstore.Keeper {
	return gitstore.Keeper{
		Cursors: p.Home.Cursors,
		Losing: func(loss erasure.Loss, erasures []erasure.Erasure) error {
			held, lost := erasure.Hold(NewID()[:8], loss, erasures, p.EventTime())
			// A merge that was killed has left the same text there already.
			again := slices.ContainsFunc(p.Home.Quarantined(), func(h erasure.Held) bool { return slices.Equal(h.Texts, held.Texts) })
			if lost && !again {
				if err := local.At[erasure.Held](p.Home.Quarantine(held.ID)).Write(held); err != nil {
					return err
				}
			}
			return p.Scrub(loss)
		},
	}
}

// Scrub takes what the store is losing out of this machine's state, apart from
// the conversations and the quarantine.
func (p *Project) Scrub(loss erasure.Loss) error {
	return errors.Join(p.Home.Scrub(loss), local.Root(p.Root).ScrubTallies(loss))
}

// Renewing runs do, which may start a new generation of the store, while no
// exchange runs. It then removes what is left of the old one.
func (p *Project) Renewing(ctx context.Context, do func() error) error {
	release, err := p.lockSync(ctx)
	if err != nil {
		return err
	}
	defer release()
	if err := do(); err != nil {
		return err
	}
	return p.purge(ctx)
}

// FinishErasure completes one that a kill or a failure has cut short. It never fails its command.
func (p *Project) FinishErasure(ctx context.Context) {
	if !p.Store.Unpurged() {
		return
	}
	// Whoever holds the lock purges before letting go of it.
	const glance = 20 * time.Millisecond
	release, err := disk.LockWithin(ctx, p.Home.SyncLock(), glance)
	if err == nil {
		defer release()
		p.purgeOrWarn(ctx)
	}
}

func (p *Project) purgeOrWarn(ctx context.Context) {
	if err := p.purge(ctx); err != nil {
		p.Warnf("erased text is hidden, but still on this disk: %v", Explain(p.Memory, err))
	}
}

// purge removes an old generation from the store and the caches, if there is
// one. The caller holds the sync lock.
func (p *Project) purge(ctx context.Context) error {
	if !p.Store.Unpurged() {
		return nil
	}
	ctx = context.WithoutCancel(ctx) // The deadline was meant for the network.
	// The purge would take the writes that the head has lost.
	if err := p.mergeEach(ctx, p.Store.Strays(ctx)); err != nil {
		return err
	}
	return p.Store.Purge(ctx, func() error {
		err := p.Index.Discard(ctx)
		caches, _ := os.ReadDir(p.Home.Cache()) // There may be none.
		for _, e := range caches {
			if e.Name() != "index" {
				err = errors.Join(err, os.RemoveAll(p.Home.Cache(e.Name())))
			}
		}
		// A build of the index that was killed leaves its file until the next.
		return errors.Join(err, p.CatchUp(ctx))
	})
}

// Quarantined returns the text that waits for its owner to confirm its erasure.
func (p *Project) Quarantined() []erasure.Held {
	return slices.DeleteFunc(p.Home.Quarantined(), func(h erasure.Held) bool { return h.Expired(p.Now()) })
}

// quarantineIsDue reports whether some text has been held for its full time.
func (p *Project) quarantineIsDue() bool {
	return slices.ContainsFunc(p.Home.Quarantined(), func(h erasure.Held) bool { return h.Expired(p.Now()) })
}
