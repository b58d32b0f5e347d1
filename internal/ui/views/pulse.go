package views

import (
	"context"

	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/store/index"
	"github.com/dipper/dipper/memory"
)

// A Pulse differs from an earlier one if what a front end shows has changed.
// Unlike Head, it also tells of changes that write no event.
type Pulse struct {
	Head string `json:"head"`
	// Waiting moves with this machine's own state, as when a command is trusted.
	Waiting int `json:"waiting"`
	// Ready moves with the clock, when a deferred card wakes.
	Ready int `json:"ready"`
}

// ReadPulse reads only counts that the index keeps, so it can be polled.
func ReadPulse(ctx context.Context, m *memory.Memory, req struct{}) (Pulse, error) {
	// The head is read first. A write in between then shows in the next pulse.
	head, err := Head(ctx, m)
	if err != nil {
		return Pulse{}, err
	}
	return project.Query(ctx, m, &req, func(p *project.Project, v *index.View) (Pulse, error) {
		return Pulse{Head: head, Waiting: p.CountInbox(v), Ready: v.CountCards(index.CardFilter{Ready: true})}, nil
	})
}
