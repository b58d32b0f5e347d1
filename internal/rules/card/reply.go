package card

import (
	"slices"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/event"
)

// A ReplyKind says what a reply did to its card.
type ReplyKind string

// The kinds of reply.
const (
	// Rejected took the card out of review, or reopened it when it was done.
	Rejected ReplyKind = "rejected"
	// Unblocked freed a blocked card, and said why.
	Unblocked ReplyKind = "unblocked"
	// Settled said how to go on from concurrent handoffs.
	Settled ReplyKind = "settled"
	// Moved is any other change to planned or in progress that gave a reason.
	Moved ReplyKind = "moved"
)

// A Reply is a change of status that has something to tell whoever works on the
// card next. It follows from the statuses alone, so every command that moves a
// card can make one.
type Reply struct {
	Kind   ReplyKind `json:"kind"`
	Reason string    `json:"reason"`
	// Event is the id of the change of status.
	Event string `json:"event"`
	event.Stamp
	// Heard is true once the card has been handed off, or finished, since.
	Heard bool `json:"heard"`
}

// Verb says what the reply did, to open a sentence.
func (r Reply) Verb() string {
	switch r.Kind {
	case Rejected:
		return "Sent back"
	case Unblocked:
		return "Unblocked"
	case Settled:
		return "Concurrent handoffs settled"
	default:
		return "Status set"
	}
}

// Reject returns the event that sends finished work back to be done again.
// Until somebody takes it up, it can be sent back for a further reason.
func (c Card) Reject(reason string) (StatusChanged, error) {
	finished := slices.ContainsFunc(c.State, func(w event.Write[Status]) bool { return w.Value.Finishes() })
	stillBack := c.Status() == Planned && c.IsSentBack()
	if !finished && !stillBack {
		return StatusChanged{}, fault.No(fault.CodeNotFinished, "card %s is %s, and only work in review or done can be rejected", c.Callsign(), c.Status()).
			WithHint("to tell its agent something, run `dipper note add TEXT --card %s`", c.Callsign())
	}
	return c.Move(Planned, reason), nil
}

// IsSentBack reports whether the card was rejected, and has not been handed off since.
func (c Card) IsSentBack() bool {
	return slices.ContainsFunc(c.Replies, func(r Reply) bool { return r.Kind == Rejected && !r.Heard })
}

// UnheardReplies returns the replies that no handoff has followed, oldest first.
func (c Card) UnheardReplies() []Reply {
	return slices.DeleteFunc(slices.Clone(c.Replies), func(r Reply) bool { return r.Heard })
}

// keepReply notes a change of status that is a reply. It must run before the
// change is made. What a work session or another tool does is never a reply.
func (c *Card) keepReply(p StatusChanged, e event.Event, saw event.Saw) {
	if e.Work != "" || p.Imported || p.Status.Finishes() {
		return
	}
	leaves := func(is func(Status) bool) bool {
		return slices.ContainsFunc(c.State, func(w event.Write[Status]) bool { return is(w.Value) && saw(w.Event) })
	}
	reply := Reply{Reason: p.Reason, Event: e.ID, Stamp: e.Stamp()}
	switch {
	case leaves(Status.Finishes):
		reply.Kind = Rejected
	case p.Reason == "" || p.Answered:
		return
	case leaves(func(s Status) bool { return s == Blocked }) && p.Status != Blocked:
		reply.Kind = Unblocked
	case c.Overlap() == HandedOffTwice:
		reply.Kind = Settled
	case p.Status == Blocked:
		return // The brief gives that reason for as long as the card is blocked.
	case p.Status == Planned && c.IsSentBack():
		reply.Kind = Rejected
	default:
		reply.Kind = Moved
	}
	c.Replies = append(c.Replies, reply)
}

// hearReplies marks the replies that a writer had seen.
func (c *Card) hearReplies(saw event.Saw) {
	for i, r := range c.Replies {
		c.Replies[i].Heard = r.Heard || saw(r.Event)
	}
}

// BlockedByHandoff reports whether the card is blocked because a work session
// could not go on, as opposed to being set aside by a person or an import.
func (c Card) BlockedByHandoff() bool {
	return c.Status() == Blocked && c.LastStatus.Work != "" && !c.IsRetired()
}

// Free returns the event that makes a card planned again, now that its last
// open question has this answer. It reports false if the card waits for something else.
func (c Card) Free(answer string) (StatusChanged, bool) {
	if !c.BlockedByHandoff() || c.State.Conflicted() {
		return StatusChanged{}, false
	}
	freed := c.Move(Planned, "its question was answered: "+text.Line(answer, 300))
	freed.Answered = true
	return freed, true
}
