package card

import (
	"slices"
	"time"

	"github.com/dipper/dipper/internal/rules/event"
)

// A Session is one actor's stretch of work on a card, in one worktree.
type Session struct {
	Work  string `json:"work"`
	Actor string `json:"actor"`
	event.Behalf
	// Place stands for the worktree. It is random, and only the machine that
	// made it knows which folder it means.
	Place   string    `json:"place"`
	Started time.Time `json:"started"`
}

// Holds reports whether the work session has a claim on c, lapsed or not.
func (c Card) Holds(work string) bool {
	return slices.ContainsFunc(c.Claim, func(w event.Write[Session]) bool { return w.Value.Work == work })
}

// WorkStarted is the event that opens a work session and claims the card for it.
type WorkStarted struct {
	Place string `json:"place"`
	// Displaced names the holder whose claim this one replaces, if any.
	Displaced string `json:"displaced,omitempty"`
	// TakeOver is true if that claim had not lapsed.
	TakeOver bool `json:"takeOver,omitempty"`
}

// EventType implements event.Payload.
func (WorkStarted) EventType() string { return typeStarted }

func (p WorkStarted) apply(c *Card, e event.Event, saw event.Saw) {
	s := Session{Work: e.Work, Actor: e.Actor, Behalf: e.Behalf, Place: p.Place, Started: e.Time}
	c.Claim.Set(e, saw, s)
	c.Started = true
	c.Deferral.Clear(saw) // To start a card by name is to want it now.
	c.Sessions = append(slices.DeleteFunc(c.Sessions, func(old Session) bool {
		return old.Actor == s.Actor && old.Place == s.Place
	}), s)
}

func (p WorkStarted) describe() string {
	switch {
	case p.TakeOver:
		return "took over from " + p.Displaced
	case p.Displaced != "":
		return "claimed the card after the claim of " + p.Displaced + " lapsed"
	}
	return "claimed the card"
}

// WorkResumed is the event that keeps a claim from lapsing when its holder returns.
type WorkResumed struct{}

// EventType implements event.Payload.
func (WorkResumed) EventType() string { return typeResumed }

func (WorkResumed) apply(*Card, event.Event, event.Saw) {}

func (WorkResumed) describe() string { return "resumed work" }

// WorkEnded is the event that closes a work session, and releases its claim.
type WorkEnded struct{}

// EventType implements event.Payload.
func (WorkEnded) EventType() string { return typeEnded }

func (WorkEnded) apply(c *Card, e event.Event, saw event.Saw) {
	c.deliver(e, saw)
	c.hearReplies(saw)
	c.Claim = slices.DeleteFunc(c.Claim, func(w event.Write[Session]) bool { return w.Value.Work == e.Work })
	c.Sessions = slices.DeleteFunc(c.Sessions, func(s Session) bool { return s.Work == e.Work })
}

func (WorkEnded) describe() string { return "ended their work session" }
