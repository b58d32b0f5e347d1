package app

import (
	"context"

	"github.com/dipper/dipper/internal/index"
)

// Syncing is what a front end knows of how automatic sync should behave.
type Syncing struct {
	// Offline turns off every automatic use of the network.
	Offline bool
	// Mode is the value of DIPPER_SYNC.
	Mode string
	// Detach starts Background for a project in a process of its own, and does
	// not wait for it. If it is nil, nothing happens in the background.
	Detach func(root, projectID string, offline bool) error
}

// refresh fetches what other machines wrote, if the project is shared. It never fails its command.
func (p *project) refresh(context.Context) {}

// syncLines tells a brief how old its view is and how much is unsent, where that is worth a line.
func (p *project) syncLines(*index.View) []string { return nil }
