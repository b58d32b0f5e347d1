package project

import (
	"context"
	"os"

	"github.com/dipper/dipper/internal/base/disk"
	"github.com/dipper/dipper/internal/store/index"
	"github.com/dipper/dipper/internal/store/remote"
)

func (p *Project) lockSync(ctx context.Context) (release func(), err error) {
	if err := os.MkdirAll(p.Home.State(), disk.DirMode); err != nil {
		return nil, err
	}
	return disk.Lock(ctx, p.Home.SyncLock())
}

// An ExchangeOptions is how one exchange is to go.
type ExchangeOptions struct {
	// Send is false to fetch only.
	Send bool
	// Progress may be nil.
	Progress func(string)
	// Needless, if it is set, is asked once this call's turn has come: the
	// exchange that it waited for may have done the work.
	Needless func(SyncRecord) bool
}

// Exchange syncs with r, one process at a time, and records how it went.
func (p *Project) Exchange(ctx context.Context, r remote.Remote, c ExchangeOptions) (remote.Outcome, error) {
	req := remote.Request{Project: remote.Project{ID: p.ID}, Send: c.Send, Now: p.Now, Progress: c.Progress}
	if c.Send {
		// A project that cannot be read can still be sent, without its label.
		_ = p.Index.Read(ctx, func(v *index.View) error {
			about, _ := index.Projects().Get(v, p.ID)
			req.Project.Name, req.Project.RootCommits = about.Name, about.RootCommits
			return nil
		})
	}
	release, err := p.lockSync(ctx)
	if err != nil {
		return remote.Outcome{}, Explain(p.Memory, err)
	}
	defer release()
	l, began := p.SyncRecord(r), p.EventTime()
	if c.Needless != nil && c.Needless(l) {
		return remote.Outcome{Head: l.Head}, nil
	}
	req.Known = l.Head
	o, err := r.Exchange(ctx, p.Store, req)
	err = Explain(p.Memory, err)
	l.enter(began, p.EventTime(), c.Send, o, err)
	if unrecorded := p.syncRecordFile().Jot(l); unrecorded != nil && err == nil {
		p.Warnf("the sync went through, but this machine's note of it is not saved: %v", unrecorded)
	}
	return o, err
}
