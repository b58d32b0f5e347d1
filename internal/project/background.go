package project

import (
	"os"

	"github.com/gofrs/flock"

	"github.com/dipper/dipper/internal/base/disk"
)

// BackgroundLock is held by the one process that works for a project unasked.
func (p *Project) BackgroundLock() (release func(), taken bool) {
	if os.MkdirAll(p.Home.State(), disk.DirMode) != nil {
		return nil, false
	}
	lock := flock.New(p.Home.BackgroundLock(), flock.SetPermissions(disk.FileMode))
	taken, _ = lock.TryLock() // Where it cannot be taken, no work could be done.
	return func() { _ = lock.Unlock() }, taken
}

// StartBackground starts the background process, unless one is at work: that one looks
// for more after it has let go of its lock, so nothing is missed.
func (p *Project) StartBackground() {
	if p.Sync.Detach == nil {
		return
	}
	release, taken := p.BackgroundLock()
	if !taken {
		return
	}
	release()
	if err := p.Sync.Detach(p.Root, p.ID, p.Sync.Offline); err != nil {
		p.Warnf("cannot sync or pack in the background: %v", err)
	}
}
