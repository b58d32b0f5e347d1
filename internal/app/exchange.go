package app

import (
	"context"
	"os"

	"github.com/dipper/dipper/internal/disk"
	"github.com/dipper/dipper/internal/index"
	"github.com/dipper/dipper/internal/sync"
)

func (p *project) lockSync(ctx context.Context) (release func(), err error) {
	if err := os.MkdirAll(p.dir.local(), disk.DirMode); err != nil {
		return nil, err
	}
	return disk.Lock(ctx, p.dir.local("sync.lock"))
}

// A course is how one exchange is to go.
type course struct {
	// send is false to fetch only.
	send bool
	// progress may be nil.
	progress func(string)
	// needless, if it is set, is asked once this call's turn has come: the
	// exchange that it waited for may have done the work.
	needless func(ledger) bool
}

// exchange syncs with r, one process at a time, and records how it went.
func (p *project) exchange(ctx context.Context, r sync.Remote, c course) (sync.Outcome, error) {
	req := sync.Request{Project: sync.Project{ID: p.id}, Send: c.send, Now: p.Now, Progress: c.progress}
	if c.send {
		// A project that cannot be read can still be sent, without its label.
		_ = p.index.Read(ctx, func(v *index.View) error {
			about, _ := index.Projects().Get(v, p.id)
			req.Project.Name, req.Project.RootCommits = about.Name, about.RootCommits
			return nil
		})
	}
	release, err := p.lockSync(ctx)
	if err != nil {
		return sync.Outcome{}, p.explain(err)
	}
	defer release()
	l, began := p.ledger(r), p.now()
	if c.needless != nil && c.needless(l) {
		return sync.Outcome{Head: l.Head}, nil
	}
	req.Known = l.Head
	o, err := r.Exchange(ctx, p.store, req)
	err = p.explain(err)
	l.enter(began, p.now(), c.send, o, err)
	if unrecorded := p.ledgerFile().Jot(l); unrecorded != nil && err == nil {
		p.warn("the sync went through, but this machine's note of it is not saved: %v", unrecorded)
	}
	return o, err
}
