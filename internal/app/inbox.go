package app

import (
	"context"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/cards"
	"github.com/dipper/dipper/internal/index"
)

// An InboxItem is one thing that waits on a person.
type InboxItem struct {
	index.Waiting
	// Callsign names the card that it concerns, if any.
	Callsign string `json:"callsign,omitempty"`
}

// Noun returns the first word of the command that deals with the item, such as
// "card", "star" or "jury". It tells what sort of thing the item's ID names.
func (i InboxItem) Noun() string {
	noun, _, _ := strings.Cut(strings.TrimPrefix(i.Hint, "dipper "), " ")
	return noun
}

// An Inbox is a part of what waits on a person, most urgent first.
type Inbox struct {
	Items []InboxItem `json:"items"`
	Paged
}

// Inbox lists what waits on a person.
func (a *App) Inbox(ctx context.Context, req Paging) (Inbox, error) {
	return query(ctx, a, &req, func(p *project, v *index.View) (Inbox, error) {
		// Trust is this machine's own, so the index cannot hold those items.
		local, upTo := p.trustItems(v), index.Page{}
		if page := req.page(); page.Limit > 0 {
			upTo.Limit = page.Offset + page.Limit
		}
		items := append(v.Inbox(upTo), local...)
		slices.SortStableFunc(items, func(a, b index.Waiting) int { return a.Urgency() - b.Urgency() })
		return Inbox{each(pageOf(items, req), inboxItem), req.of(v.CountInbox() + len(local))}, nil
	})
}

func inboxItem(w index.Waiting) InboxItem {
	if w.Card == "" {
		return InboxItem{Waiting: w}
	}
	return InboxItem{w, cards.Callsign(w.Card)}
}

// countInbox counts the items that still need a person.
func (p *project) countInbox(v *index.View) int { return v.CountWaiting() + len(p.firstUntrusted(v)) }
