package app

import (
	"context"

	"github.com/dipper/dipper/internal/index"
	"github.com/dipper/dipper/memory/event"
	"github.com/dipper/dipper/sessions"
)

// handoffRecords asks git about a handoff's commits, before the store is locked.
// The function that it returns gives the events that record them for a card.
func (p *project) handoffRecords(context.Context, sessions.Handoff) func(v *index.View, card string) []event.Draft {
	return func(*index.View, string) []event.Draft { return nil }
}

// absentCode warns of commits that a card's brief counts on and this checkout lacks.
func (p *project) absentCode(context.Context, *index.View, sessions.Situation) []string { return nil }
