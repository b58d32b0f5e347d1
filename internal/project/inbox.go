package project

import (
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/store/index"
)

// An InboxItem is one thing that waits on a person.
type InboxItem struct {
	index.Waiting
	// Callsign names the card that it concerns, if any.
	Callsign string `json:"callsign,omitempty"`
	// Named is set only in the inbox of every project.
	Named
}

// ShowWaiting adds to an item the callsign of its card.
func ShowWaiting(w index.Waiting) InboxItem {
	if w.Card == "" {
		return InboxItem{Waiting: w}
	}
	return InboxItem{Waiting: w, Callsign: card.Callsign(w.Card)}
}

// CountInbox counts the items that still need a person.
func (p *Project) CountInbox(v *index.View) int {
	return v.CountWaiting() + len(p.UnmetItems(v)) + len(p.FirstUntrusted(v)) + len(p.Quarantined())
}
