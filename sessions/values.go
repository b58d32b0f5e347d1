package sessions

import (
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/session"
)

// The outcomes that a handoff can ask for.
const (
	Partial = session.Partial
	Blocked = Outcome(card.Blocked)
	Review  = Outcome(card.Review)
	Done    = Outcome(card.Done)
)
