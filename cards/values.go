package cards

import "github.com/dipper/dipper/internal/rules/card"

// The statuses of a card, in the order that work passes through them.
const (
	Planned    = card.Planned
	InProgress = card.InProgress
	Blocked    = card.Blocked
	Review     = card.Review
	Done       = card.Done
)

// What can stand behind a finished card.
const (
	Unproven = card.Unproven
	Waived   = card.Waived
	Proven   = card.Proven
)
