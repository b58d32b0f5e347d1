// Package logbook tells a person what happened in a project. It keeps the events
// that change where work stands or what is known, and leaves out the bookkeeping.
package logbook

import (
	"slices"
	"time"

	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/rules/jury"
	"github.com/dipper/dipper/internal/rules/moment"
	"github.com/dipper/dipper/internal/rules/note"
	"github.com/dipper/dipper/internal/rules/session"
)

// A Kind says what happened, in a word.
type Kind string

// The kinds of entry.
const (
	Started Kind = "started"
	// Paused is a handoff that left its card unfinished.
	Paused    Kind = "paused"
	Finished  Kind = "finished"
	Accepted  Kind = "accepted"
	Blocked   Kind = "blocked"
	Unblocked Kind = "unblocked"
	Rejected  Kind = "rejected"
	// Planned is any other return to planned that gave a reason.
	Planned  Kind = "planned"
	Deferred Kind = "deferred"
	Retired  Kind = "retired"
	Restored Kind = "restored"
	Decided  Kind = "decided"
	Learned  Kind = "learned"
	Asked    Kind = "asked"
	Answered Kind = "answered"
)

// An Entry is one thing that happened.
type Entry struct {
	Kind Kind   `json:"kind"`
	Text string `json:"text"`
	event.Stamp
	// Subject is what the entry is about, and where the whole of its text is.
	Subject event.Subject `json:"subject"`
	// work is the work session that wrote it, if any.
	work string
	// outcome is the part of Text that is not its writer's own words.
	outcome string
}

// By reports whether name is the entry's actor, the person or the CI service
// behind it, or the whole that the log shows.
func (e Entry) By(name string) bool {
	return slices.ContainsFunc([]string{e.Actor, e.For, e.Via, e.Who()}, func(author string) bool {
		return author != "" && text.Squash(author) == text.Squash(name)
	})
}

// Types lists the types of the events that can make an entry.
func Types() []string {
	var types []string
	for _, p := range []event.Payload{
		card.WorkStarted{}, card.StatusChanged{}, card.Invalidated{}, card.Accepted{}, card.Retired{}, card.Restored{}, card.Updated{},
		session.Handoff{}, note.Added{}, note.Answered{}, note.Retracted{}, jury.Ruled{},
	} {
		types = append(types, p.EventType())
	}
	return types
}

// Tell returns the entries for events, which are in order and all of one card or
// of none. replies returns that card's, and is called only if they matter. Dates
// are worded for zone.
func Tell(events []event.Event, replies func() []card.Reply, zone *time.Location) []Entry {
	b := book{replies: replies, zone: zone}
	for _, e := range events {
		b.at = e
		b.read()
	}
	return b.entries
}

type book struct {
	replies func() []card.Reply
	zone    *time.Location
	entries []Entry
	// at is the event that is being read.
	at event.Event
}

// on calls use with the event's payload if it is a P. A damaged one is passed
// over: the index reports it.
func on[P event.Payload](e event.Event, use func(P)) {
	var p P
	if e.Type == p.EventType() {
		_ = event.With(e, use)
	}
}

func (b *book) read() {
	e := b.at
	// The retraction of a handoff has a handoff's type.
	if _, ok := event.RetractionIn(e); ok {
		b.retract()
		return
	}
	on(e, func(card.WorkStarted) { b.add(Started, "") })
	on(e, b.handoff)
	on(e, b.status)
	on(e, func(p card.Invalidated) {
		b.status(card.StatusChanged{Status: card.Blocked, Reason: text.Join(": ", "acceptance invalidated", p.Reason)})
	})
	on(e, b.accepted)
	on(e, func(p card.Retired) { b.add(Retired, p.Reason) })
	on(e, func(p card.Restored) { b.add(Restored, p.Reason) })
	on(e, func(u card.Updated) {
		if u.Deferral != nil && !u.Deferral.Until.IsZero() {
			b.add(Deferred, text.Join(": ", "until "+moment.Show(u.Deferral.Until, b.zone), u.Deferral.Reason))
		}
	})
	on(e, b.note)
	on(e, func(a note.Answered) { b.add(Answered, a.Text) })
	on(e, func(note.Retracted) { b.retract() })
	on(e, func(jury.Ruled) {
		// A ruling on a card reaches it as a decision note.
		if e.Card == "" {
			b.add(Decided, jury.Describe(e))
		}
	})
}

func (b *book) add(kind Kind, said string) {
	b.entries = append(b.entries, Entry{Kind: kind, Text: said, Stamp: b.at.Stamp(), Subject: b.at.Subject, work: b.at.Work})
}

// retract takes out the words of the event's subject. A change of status that
// came with them stays, since the card keeps it.
func (b *book) retract() {
	b.entries = slices.DeleteFunc(b.entries, func(earlier Entry) bool {
		return earlier.Subject == b.at.Subject && earlier.Kind != Finished && earlier.Kind != Blocked
	})
	for i, earlier := range b.entries {
		if earlier.Subject == b.at.Subject {
			b.entries[i].Text = earlier.outcome
		}
	}
}

// handoff adds a handoff's entry, or takes the text out of one that is retracted.
func (b *book) handoff(h session.Handoff) {
	if _, retracts := event.RetractionIn(b.at); !retracts {
		b.add(Paused, h.Summary)
		return
	}
	for i, earlier := range b.entries {
		if earlier.Subject == b.at.Subject {
			b.entries[i].Text = event.RetractedText
		}
	}
}

func (b *book) note(n note.Added) {
	switch n.Kind {
	case note.Decision:
		b.add(Decided, n.Text)
	case note.Question:
		b.add(Asked, n.Text)
	case note.Observation:
		b.add(Learned, n.Text)
	default:
		b.add(Learned, string(n.Kind)+": "+n.Text)
	}
}

func (b *book) status(p card.StatusChanged) {
	if p.Imported {
		return
	}
	switch reply := b.reply(); {
	case reply == card.Rejected:
		b.add(Rejected, p.Reason)
	case reply == card.Unblocked:
		b.add(Unblocked, p.Reason)
	case p.Status == card.Blocked:
		b.conclude(Blocked, "", p.Reason)
	case p.Status.Finishes() && p.Proof.Waiver != "":
		b.conclude(Finished, string(p.Status)+", checks waived", p.Reason)
	case p.Status.Finishes():
		b.conclude(Finished, string(p.Status), p.Reason)
	case p.Status == card.InProgress && b.at.Work == "":
		b.add(Started, p.Reason)
	case reply != "":
		b.add(Planned, p.Reason)
	}
}

// reply returns the kind of reply that the event is, if it is one.
func (b *book) reply() card.ReplyKind {
	if b.at.Work != "" {
		return ""
	}
	for _, r := range b.replies() {
		if r.Event == b.at.ID {
			return r.Kind
		}
	}
	return ""
}

// conclude adds the entry of a status. If a handoff asked for that status, the
// two make one entry, with the handoff's summary.
func (b *book) conclude(kind Kind, outcome, reason string) {
	subject := b.at.Subject
	for i, earlier := range slices.Backward(b.entries) {
		if earlier.Kind == Paused && earlier.work == b.at.Work {
			reason, subject = earlier.Text, earlier.Subject
			b.entries = slices.Delete(b.entries, i, i+1)
			break
		}
	}
	b.add(kind, text.Join(": ", outcome, reason))
	added := &b.entries[len(b.entries)-1]
	added.Subject = subject
	added.outcome = outcome
}

// accepted drops the change to done that accepting a card in review writes first.
func (b *book) accepted(p card.Accepted) {
	if last := len(b.entries) - 1; last >= 0 {
		if e := b.entries[last]; e.Kind == Finished && e.work == "" && e.Time.Equal(b.at.Time) {
			b.entries = b.entries[:last]
		}
	}
	by := ""
	if p.RelayedBy != "" {
		by = "by " + p.By
	}
	b.add(Accepted, text.Join(": ", by, p.Reason))
}
