package session

import (
	"fmt"
	"time"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/event"
)

// lapse is how long a claim lasts after this machine last received activity on it.
const lapse = 2 * time.Hour

// renewal is how idle a claim must be for a resume to be worth an event.
const renewal = time.Minute

// A Claim is a work session's hold on a card, as this machine sees it.
type Claim struct {
	card.Session
	Idle time.Duration
	// Ended is true if the conversation that made the claim is known to have ended.
	Ended bool
}

// Lapsed reports whether anyone may now take the card.
func (c Claim) Lapsed() bool { return c.Ended || c.Idle >= lapse }

// String names the holder and says how long it has been silent.
func (c Claim) String() string {
	return fmt.Sprintf("%s (idle %s)", text.Line(c.Qualify(c.Actor), 60), text.Span(c.Idle))
}

// Live returns the claim that keeps others off a card, if there is one.
func Live(claims []Claim) (live Claim, held bool) {
	for _, c := range claims {
		if !c.Lapsed() {
			live, held = c, true
		}
	}
	return live, held
}

// An Opening is what starting a card comes to.
type Opening struct {
	Work    string
	Resumed bool
	// HolderEnded is true if the claim that was displaced had ended with its conversation.
	HolderEnded bool
	// Started is set unless the session was resumed.
	Started card.WorkStarted
	Events  []event.Draft
}

// Start opens the work session me on c, or resumes the one that the same actor
// has in the same worktree. Another's live claim is an error, unless takeOver.
func Start(c card.Card, claims []Claim, me card.Session, takeOver bool) (Opening, error) {
	if err := startable(c); err != nil {
		return Opening{}, err
	}
	var own *Claim
	var others []Claim
	for _, claim := range claims {
		if claim.Actor == me.Actor && claim.Place == me.Place {
			own = &claim
		} else {
			others = append(others, claim)
		}
	}

	o := Opening{Work: me.Work, Started: card.WorkStarted{Place: me.Place}}
	if own != nil {
		o.Work = own.Work
	}
	record := func(p event.Payload) {
		d := c.Draft(p)
		d.Work = o.Work
		o.Events = append(o.Events, d)
	}

	if own != nil && (len(others) == 0 || !takeOver) {
		o.Resumed = true
		if own.Ended || own.Idle >= renewal {
			record(card.WorkResumed{})
		}
		return o, nil
	}
	if holder, held := Live(others); held {
		if !takeOver {
			return Opening{}, Held(c, holder)
		}
		o.Started.Displaced, o.Started.TakeOver = holder.Actor, true
	} else if len(others) > 0 {
		o.Started.Displaced = others[len(others)-1].Actor
		o.HolderEnded = others[len(others)-1].Ended
	}
	record(o.Started)
	if c.Status() != card.InProgress || c.State.Conflicted() {
		record(c.Move(card.InProgress, ""))
	}
	return o, nil
}

func startable(c card.Card) error {
	switch {
	case c.IsRetired():
		return fault.Usage(fault.CodeRetired, "card %s is retired: %s", c.Callsign(), text.Line(c.Retired.Reason, 200)).
			WithHint("run `dipper card restore %s` if it is wanted after all", c.Callsign())
	case c.Status() == card.Done:
		return fault.Usage(fault.CodeDone, "card %s is done", c.Callsign()).
			WithHint("reopen it with `dipper card status %s in-progress`, or run `dipper start --next`", c.Callsign())
	}
	return nil
}

// Held is the error for one who finds a card in another's hands.
func Held(c card.Card, holder Claim) error {
	return fault.Conflict(fault.CodeHeld, "card %s is held by %s", c.Callsign(), holder).
		WithHint("pick another with `dipper start --next`, or override the claim with `dipper start %s --take-over`", c.Callsign())
}

// Close returns the events with which a work session leaves its card after a
// handoff. If the outcome is refused, the error says why; the events are due
// all the same. If only passes of its checks are lacking, it is a cards.UnprovenError.
func Close(g card.Graph, c card.Card, work string, h Handoff, proof card.Proof) ([]event.Draft, error) {
	ended := c.Draft(card.WorkEnded{})
	status := card.Status(h.Status)
	switch {
	case h.Status == Partial:
		return []event.Draft{ended}, nil
	case !c.Holds(work):
		return []event.Draft{ended}, fault.Conflict(fault.CodeDisplaced,
			"your handoff and its notes are saved, but the status is not: you no longer hold card %s", c.Callsign()).
			WithHint("see what happened with `dipper card history %s`; `dipper start %[1]s --take-over` claims it again", c.Callsign())
	case status.Finishes():
		if refusal := c.Obstacles(g, status, h.Integration); refusal != nil {
			return nil, refusal.WithHint("your summary and notes are saved and you still hold the card; " +
				"mend these and send the handoff again, or hand off with --status partial")
		}
		finished, err := c.Finish(status, "", proof)
		if err != nil {
			return nil, err
		}
		return []event.Draft{c.Draft(finished), ended}, nil
	}
	return []event.Draft{c.Draft(c.Move(status, h.StatusReason())), ended}, nil
}
