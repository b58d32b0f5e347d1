package index

import (
	"math"

	"github.com/dipper/dipper/internal/rules/card"
)

// A listing is what a card itself gives to its row in the table that lists are drawn from.
type listing struct {
	node     card.Node
	tranche  string
	priority int
}

// A stage is a card's status, readiness and retirement as one number, so that
// one index serves every list in its order.
type stage int

const (
	stageInProgress stage = iota
	stageReview
	stageBlocked
	stageReady
	stagePlanned
	stageDone
	// stageRetired is added to the stage of a retired card.
	stageRetired
)

// unqueued is the place of a card that is not in the queue.
const unqueued = math.MaxInt32

func (s stage) status() card.Status {
	return []card.Status{card.InProgress, card.Review, card.Blocked, card.Planned, card.Planned, card.Done}[s%stageRetired]
}

func stageOf(n card.Node, ready bool) stage {
	if ready {
		return stageReady
	}
	s := stageDone
	for s > 0 && s.status() != n.Status {
		s--
	}
	if n.Retired {
		s += stageRetired
	}
	return s
}

// stages lists the stages that f selects.
func (f CardFilter) stages() []stage {
	var list []stage
	for s := range 2 * stageRetired {
		switch {
		case s >= stageRetired && !f.Retired, f.Ready && s != stageReady:
		case f.Status != "" && f.Status != s.status(), f.Unfinished && s == stageDone:
		default:
			list = append(list, s)
		}
	}
	return list
}
