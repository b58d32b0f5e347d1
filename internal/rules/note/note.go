// Package note holds what was learned: observations, decisions, assumptions,
// dead ends and questions, each about one card or the whole project.
package note

import (
	"slices"

	"github.com/dipper/dipper/internal/base/digest"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/rules/fingerprint"
)

// SubjectKind is the kind of a note's subject.
const SubjectKind = "note"

// A Kind says what a note is for.
type Kind string

// The kinds of note.
const (
	Observation Kind = "observation"
	Decision    Kind = "decision"
	Assumption  Kind = "assumption"
	DeadEnd     Kind = "dead-end"
	Question    Kind = "question"
)

// Choices lists the kinds.
func (Kind) Choices() []string {
	return []string{string(Observation), string(Decision), string(Assumption), string(DeadEnd), string(Question)}
}

// A Note is the fold of one note's events.
type Note struct {
	ID   string `json:"id"`
	Kind Kind   `json:"kind"`
	Text string `json:"text"`
	// Card is empty for a project-wide note.
	Card  string   `json:"card,omitempty"`
	Paths []string `json:"paths,omitempty"`
	// Anchor names the content that Paths had when the note was added or last confirmed.
	Anchor       fingerprint.Fingerprint `json:"anchor,omitzero"`
	Confirmed    event.Stamp             `json:"confirmed,omitzero"`
	Added        event.Stamp             `json:"added"`
	Supersedes   string                  `json:"supersedes,omitempty"`
	SupersededBy string                  `json:"supersededBy,omitempty"`
	Retracted    bool                    `json:"retracted,omitempty"`
	// Reason says why the note was retracted.
	Reason  string   `json:"reason,omitempty"`
	Answers []Answer `json:"answers,omitempty"`
}

// An Answer is a reply to a question.
type Answer struct {
	Text string `json:"text"`
	event.Stamp
	// Clock places the answer among the other events of its card.
	Clock int64 `json:"clock"`
}

// Live reports whether the note still belongs in briefs and search.
func (n Note) Live() bool { return !n.Retracted && n.SupersededBy == "" }

// Open reports whether the note is a question that waits for an answer.
func (n Note) Open() bool { return n.Kind == Question && n.Live() && len(n.Answers) == 0 }

// Digest is equal for notes in which one actor said the same thing.
func (n Note) Digest() string {
	return digest.Of(append([]string{n.Added.Actor, string(n.Kind), n.Card, n.Supersedes, n.Text}, n.Paths...))
}

// Added is the event that makes a note.
type Added struct {
	Kind       Kind                    `json:"kind"`
	Text       string                  `json:"text"`
	Paths      []string                `json:"paths,omitempty"`
	Supersedes string                  `json:"supersedes,omitempty"`
	Anchor     fingerprint.Fingerprint `json:"anchor,omitzero"`
}

// Confirmed is the event that says a note still holds, of the content that
// Anchor names. The anchor's paths become the note's.
type Confirmed struct {
	Anchor fingerprint.Fingerprint `json:"anchor"`
}

// Superseded is the event that replaces a note with a newer one.
type Superseded struct {
	By string `json:"by"`
}

// Answered is the event that answers a question.
type Answered struct {
	Text string `json:"text"`
}

// Retracted is the event that withdraws a note.
type Retracted struct {
	Reason string `json:"reason,omitempty"`
}

const (
	typeAdded      = "note-added"
	typeSuperseded = "note-superseded"
	typeConfirmed  = "note-confirmed"
	typeAnswered   = "note-answered"
	typeRetracted  = "note-retracted"
)

// EventType implements event.Payload.
func (Added) EventType() string { return typeAdded }

// EventType implements event.Payload.
func (Superseded) EventType() string { return typeSuperseded }

// EventType implements event.Payload.
func (Answered) EventType() string { return typeAnswered }

// EventType implements event.Payload.
func (Retracted) EventType() string { return typeRetracted }

// EventType implements event.Payload.
func (Confirmed) EventType() string { return typeConfirmed }

// Draft returns an event of this note.
func (n Note) Draft(p event.Payload) event.Draft {
	return event.Draft{Subject: event.About(SubjectKind, n.ID), Card: n.Card, Payload: p}
}

// Add returns the event that makes n.
func (n Note) Add() event.Draft {
	return n.Draft(Added{n.Kind, n.Text, n.Paths, n.Supersedes, n.Anchor})
}

// Apply folds e into n.
func (n *Note) Apply(e event.Event, _ event.Saw) error {
	n.ID = e.Subject.ID()
	switch e.Type {
	case typeAdded:
		return event.With(e, func(a Added) {
			n.Kind, n.Text, n.Paths, n.Supersedes = a.Kind, a.Text, a.Paths, a.Supersedes
			n.Card, n.Added, n.Anchor = e.Card, e.Stamp(), a.Anchor
		})
	case typeConfirmed:
		return event.With(e, func(c Confirmed) { n.Anchor, n.Paths, n.Confirmed = c.Anchor, c.Anchor.Paths, e.Stamp() })
	case typeSuperseded:
		return event.With(e, func(s Superseded) { n.SupersededBy = s.By })
	case typeAnswered:
		return event.With(e, func(a Answered) {
			if !slices.ContainsFunc(n.Answers, func(b Answer) bool { return b.Text == a.Text && b.Actor == e.Actor }) {
				n.Answers = append(n.Answers, Answer{Text: a.Text, Stamp: e.Stamp(), Clock: e.Clock})
			}
		})
	case typeRetracted:
		return event.With(e, func(r Retracted) { n.Retracted, n.Reason = true, r.Reason })
	}
	return event.Unknown(e)
}

// Short returns as much of a note's id as people are shown and need to type.
func Short(id string) string { return id[:min(len(id), 8)] }

// Describe says what an event of a note did.
func Describe(e event.Event) string {
	note := "note " + Short(e.Subject.ID())
	switch e.Type {
	case typeAdded:
		return event.Say(e, func(a Added) string { return string(a.Kind) + ": " + a.Text })
	case typeSuperseded:
		return event.Say(e, func(s Superseded) string { return note + " gave way to " + Short(s.By) })
	case typeConfirmed:
		return "confirmed " + note
	case typeAnswered:
		return event.Say(e, func(a Answered) string { return "answer to " + note + ": " + a.Text })
	case typeRetracted:
		return event.Say(e, func(r Retracted) string { return text.Join(": ", "retracted "+note, r.Reason) })
	}
	return ""
}
