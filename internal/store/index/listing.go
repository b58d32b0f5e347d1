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
	// wakes is the Unix time at which the card's own deferral ends, or 0.
	wakes int64
	// arrivedBlocked is true if another tool reported the card blocked, and nobody has moved it since.
	arrivedBlocked bool
}

func listingOf(c card.Card) *listing {
	l := &listing{node: c.Node(), tranche: c.Tranche, priority: c.Priority.Value()}
	l.arrivedBlocked = c.Status() == card.Blocked && c.LastStatus.Imported
	if until := c.Deferral.Value().Until; !until.IsZero() {
		l.wakes = until.Unix()
	}
	return l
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
	// stageArrivedBlocked is work that another tool had set aside. Nobody is stuck on it, so it is listed late.
	stageArrivedBlocked
	stageDone
	// stageRetired is added to the stage of a retired card.
	stageRetired
)

// unqueued is the place of a card that is not in the queue.
const unqueued = math.MaxInt32

func (s stage) status() card.Status {
	return []card.Status{card.InProgress, card.Review, card.Blocked, card.Planned, card.Planned, card.Blocked, card.Done}[s%stageRetired]
}

func stageOf(l listing, ready bool) stage {
	var s stage
	switch status := l.node.Status; {
	case ready:
		s = stageReady
	case l.arrivedBlocked:
		s = stageArrivedBlocked
	case status == card.InProgress:
		s = stageInProgress
	case status == card.Review:
		s = stageReview
	case status == card.Blocked:
		s = stageBlocked
	case status == card.Done:
		s = stageDone
	default:
		s = stagePlanned
	}
	if l.node.Retired {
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
