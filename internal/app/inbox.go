package app

import (
	"context"

	"github.com/dipper/dipper/cards"
	"github.com/dipper/dipper/internal/index"
)

// An InboxItem is one thing that waits on a person.
type InboxItem struct {
	index.Waiting
	// Callsign names the card that it concerns, if any.
	Callsign string `json:"callsign,omitempty"`
}

// An Inbox is a part of what waits on a person, most urgent first.
type Inbox struct {
	Items []InboxItem `json:"items"`
	Paged
}

// Inbox lists what waits on a person.
func (a *App) Inbox(ctx context.Context, req Paging) (Inbox, error) {
	return query(ctx, a, &req, func(p *project, v *index.View) (Inbox, error) {
		return Inbox{each(v.Inbox(req.page()), inboxItem), req.of(p.countInbox(v))}, nil
	})
}

func inboxItem(w index.Waiting) InboxItem {
	if w.Card == "" {
		return InboxItem{Waiting: w}
	}
	return InboxItem{w, cards.Callsign(w.Card)}
}

func (p *project) countInbox(v *index.View) int { return v.CountInbox() }
