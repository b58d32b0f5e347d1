package app

import (
	"context"
	"time"

	"github.com/dipper/dipper/internal/checkout"
	"github.com/dipper/dipper/internal/harness"
	"github.com/dipper/dipper/internal/local"
)

// StartHook returns the brief with which a conversation opens, or "" in a folder
// that is linked to no project. from is the harness, if one is known.
func (a *App) StartHook(ctx context.Context, from harness.Name) (string, error) {
	c, err := checkout.Find(ctx, a.Dir)
	if err != nil || c.Project == "" {
		return "", nil // Most repositories that git cannot read have nothing to do with Dipper.
	}
	o, err := a.Orient(ctx, OrientRequest{})
	if err == nil {
		a.noteRun(from, harness.Start)
	}
	return o.Brief, err
}

// lastRun holds when a hook last ran where it had something to do with Dipper.
func (a *App) lastRun(n harness.Name, h harness.Hook) local.File[time.Time] {
	return local.At[time.Time](a.agentsDir("ran", string(n)+"-"+string(h)+".json"))
}

// noteRun keeps the time to within a minute, which spares most runs a write.
func (a *App) noteRun(n harness.Name, h harness.Hook) {
	if last := a.lastRun(n, h); n != "" && a.Now().Sub(last.Recall()).Abs() >= time.Minute {
		_ = last.Jot(a.Now().UTC()) // Only doctor reads it.
	}
}
