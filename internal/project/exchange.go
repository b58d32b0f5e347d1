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
	release, err := p.lockSync(ctx)
	if err != nil {
		return remote.Outcome{}, Explain(p.Memory, err)
	}
	defer release()
	l, began := p.SyncRecord(r), p.EventTime()
	if c.Needless != nil && c.Needless(l) {
		return remote.Outcome{Position: l.Position}, nil
	}
	o, err := r.Exchange(ctx, p.Store, remote.Request{
		ProjectID: p.ID, Describe: func() remote.Project { return p.label(ctx) }, Known: l.Position, Send: c.Send,
		Mirror: p.Home.Mirror(), Keeper: p.Keeper(), Now: p.Now, Progress: c.Progress,
	})
	err = Explain(p.Memory, err)
	l.enter(began, p.EventTime(), c.Send, o, err)
	if unrecorded := p.syncRecordFile().Jot(l); unrecorded != nil && err == nil {
		p.Warnf("the sync went through, but this machine's note of it is not saved: %v", unrecorded)
	}
	p.purgeOrWarn(ctx)
	return o, err
}

// label describes the project for a remote's list. One that cannot be read can still be sent, without a name.
func (p *Project) label(ctx context.Context) remote.Project {
	label := remote.Project{ID: p.ID}
	_ = p.Index.Read(ctx, func(v *index.View) error {
		about, _ := index.Projects().Get(v, p.ID)
		label.Name, label.RootCommits = about.Name, about.RootCommits
		return nil
	})
	return label
}
