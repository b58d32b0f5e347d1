package project

import (
	"strings"

	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/store/index"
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

func ShowWaiting(w index.Waiting) InboxItem {
	if w.Card == "" {
		return InboxItem{Waiting: w}
	}
	return InboxItem{Waiting: w, Callsign: card.Callsign(w.Card)}
}

// CountInbox counts the items that still need a person.
func (p *Project) CountInbox(v *index.View) int { return v.CountWaiting() + len(p.FirstUntrusted(v)) }
