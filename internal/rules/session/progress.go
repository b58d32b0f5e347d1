// Package session holds the rules of work sessions: who may claim a card, what
// a checkpoint and a handoff record, and how a brief is fitted to its size.
package session

import (
	"fmt"

	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/event"
)

// ProgressKind is the kind of the subject of a checkpoint or a handoff.
const ProgressKind = "progress"

// The types of the events that record progress.
const (
	TypeCheckpoint = "checkpoint"
	TypeHandoff    = "handoff"
)

// An Outcome is how a handoff asks to leave its card.
type Outcome string

// Partial leaves the card as it is. Every other outcome is the status of that name.
const Partial Outcome = "partial"

// Choices lists the outcomes.
func (Outcome) Choices() []string {
	return []string{string(Partial), string(card.Blocked), string(card.Review), string(card.Done)}
}

// A Checkpoint is the event that records progress and keeps the claim.
type Checkpoint struct {
	Summary string `json:"summary"`
	Next    string `json:"next,omitempty"`
	// Digest names the request, so that a retry can be recognised.
	Digest string `json:"digest,omitempty"`
}

// EventType implements event.Payload.
func (Checkpoint) EventType() string { return TypeCheckpoint }

// A Handoff is the event that records where work was left. Its Status is what
// was asked for: the card's own events say whether that was granted.
type Handoff struct {
	Checkpoint
	Status      Outcome  `json:"status,omitempty"`
	Integration string   `json:"integration,omitempty"`
	Commits     []string `json:"commits,omitzero"`
	Code        Code     `json:"code,omitzero"`
}

// EventType implements event.Payload.
func (Handoff) EventType() string { return TypeHandoff }

// Code says where the work lay in git.
type Code struct {
	// Branch is empty on a detached HEAD.
	Branch string `json:"branch"`
	// Head is empty before the first commit.
	Head string `json:"head"`
	// Pushed is true if a remote-tracking branch held Head.
	Pushed bool `json:"pushed"`
	// Dirty counts the changed and untracked files.
	Dirty int `json:"dirty"`
	// Base is the commit at which work on the card began on that machine, if known.
	Base string `json:"base,omitempty"`
}

// String says where the code is, for whoever resumes.
func (c Code) String() string {
	at := text.Line(c.Branch, 120)
	if at == "" {
		at = "detached HEAD"
	}
	switch {
	case c.Head == "":
		at += ", no commits yet"
	case c.Pushed:
		at += fmt.Sprintf(" at %.8s, pushed", c.Head)
	default:
		at += fmt.Sprintf(" at %.8s, not pushed", c.Head)
	}
	if c.Dirty > 0 {
		at += ", " + text.Count(c.Dirty, "uncommitted file")
	}
	return at
}

// StatusReason returns the start of the summary, which is the reason for a status that h leaves its card in.
func (h Handoff) StatusReason() string { return text.Line(h.Summary, 300) }

// Progress is a checkpoint or a handoff, as it was recorded.
type Progress struct {
	ID    string `json:"id"`
	Type  string `json:"type"`
	Card  string `json:"card"`
	Work  string `json:"workId"`
	Clock int64  `json:"clock"`
	event.Stamp
	Handoff
	// Retracted is true once it has been withdrawn from briefs and search.
	Retracted bool `json:"retracted,omitempty"`
}

// Retract returns the event that withdraws p.
func (p Progress) Retract(reason string) event.Draft {
	return event.Retract(event.About(ProgressKind, p.ID), p.Card, p.Type, reason)
}

// Apply folds e into p.
func (p *Progress) Apply(e event.Event, _ event.Saw) error {
	if e.Type != TypeCheckpoint && e.Type != TypeHandoff {
		return event.Unknown(e)
	}
	if _, ok := event.RetractionIn(e); ok {
		p.Retracted = true
		return nil
	}
	return event.With(e, func(h Handoff) {
		*p = Progress{e.Subject.ID(), e.Type, e.Card, e.Work, e.Clock, e.Stamp(), h, p.Retracted}
	})
}

// DescribeProgress says what a checkpoint or a handoff told.
func DescribeProgress(e event.Event) string {
	if r, ok := event.RetractionIn(e); ok {
		return r.String()
	}
	return event.Say(e, func(h Handoff) string {
		if h.Status == "" || h.Status == Partial {
			return text.Join(": ", string(h.Status), h.Summary)
		}
		return fmt.Sprintf("asking for %s: %s", h.Status, h.Summary)
	})
}
