package card

import (
	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/event"
)

// Accepted is the event in which a person accepts finished work.
type Accepted struct {
	By string `json:"by"`
	// RelayedBy is whoever wrote down the person's word, if not they themselves.
	RelayedBy string `json:"relayedBy,omitempty"`
	Reason    string `json:"reason,omitempty"`
	Judgement
}

// An AcceptanceRecord is an acceptance that still stands.
type AcceptanceRecord struct {
	Accepted
	event.Stamp
}

// EventType implements event.Payload.
func (Accepted) EventType() string { return typeAccepted }

// Accept returns the event in which person accepts c, as told by actor.
func (c Card) Accept(person, actor, reason string) (Accepted, error) {
	if !c.Status().Finishes() {
		return Accepted{}, fault.No(fault.CodeNotFinished, "card %s is %s, and only finished work can be accepted", c.Callsign(), c.Status()).
			WithHint("finish it first, with a handoff or `dipper card status %s done`", c.Callsign())
	}
	p := Accepted{By: person, Reason: reason, Judgement: c.judgement()}
	if actor != person {
		p.RelayedBy = actor
	}
	return p, nil
}

// ProofToAccept returns the proof on which a card in review becomes done when it
// is accepted. given is what the request has to show: a waiver, new passes, or
// nothing. With nothing, the proof that was recorded for the work stands.
func (c Card) ProofToAccept(given Proof) Proof {
	if given.Waiver != "" || len(given.Passes) > 0 {
		return given
	}
	recorded := c.LastStatus.Proof
	switch {
	case c.Backing() == Proven:
		recorded.Dropped = given.Dropped
		return recorded
	case c.Backing() == Waived && !c.Drifted():
		// To accept work whose checks were waived is to accept the waiver.
		given.Waiver = recorded.Waiver
	}
	return given
}

// IsAccepted reports whether c is done and a person has accepted it.
func (c Card) IsAccepted() bool { return c.Accepted != nil && c.Status() == Done }

func (p Accepted) apply(c *Card, e event.Event, saw event.Saw) {
	c.Accepted = &AcceptanceRecord{p, e.Stamp()}
	c.deliver(e, saw)
	for i := range c.DroppedChecks {
		c.DroppedChecks[i].Accepted = true
	}
}

func (p Accepted) describe() string {
	who := "by " + p.By
	if p.RelayedBy != "" {
		who += ", relayed by " + p.RelayedBy
	}
	return text.Join(": ", who, p.Reason)
}

// Invalidated is the event that says a card's acceptance no longer holds. The
// card is blocked until its status is next changed.
type Invalidated struct {
	Reason string `json:"reason,omitempty"`
}

// EventType implements event.Payload.
func (Invalidated) EventType() string { return typeInvalidated }

func (p Invalidated) apply(c *Card, e event.Event, saw event.Saw) {
	StatusChanged{Status: Blocked, Reason: text.Join(": ", "acceptance invalidated", p.Reason)}.apply(c, e, saw)
}

func (p Invalidated) describe() string { return p.Reason }
