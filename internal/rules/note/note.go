// Package note holds what was learned: observations, decisions, assumptions,
// dead ends, questions and rules, each about one card or the whole project.
package note

import (
	"slices"

	"github.com/dipper/dipper/internal/base/digest"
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
	// Rule is a standing instruction.
	Rule Kind = "rule"
)

// Choices lists the kinds.
func (Kind) Choices() []string {
	return []string{string(Observation), string(Decision), string(Assumption), string(DeadEnd), string(Question), string(Rule)}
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
	Anchor    fingerprint.Fingerprint `json:"anchor,omitzero"`
	Confirmed event.Stamp             `json:"confirmed,omitzero"`
	Added     event.Stamp             `json:"added"`
	// WrittenOn is where in git the note was added or last confirmed, if that is known.
	WrittenOn    Origin `json:"writtenOn,omitzero"`
	Supersedes   string `json:"supersedes,omitempty"`
	SupersededBy string `json:"supersededBy,omitempty"`
	Retracted    bool   `json:"retracted,omitempty"`
	// Reason says why the note was retracted.
	Reason  string   `json:"reason,omitempty"`
	Answers []Answer `json:"answers,omitempty"`
}

// An Origin is a branch, and the commit at which it stood.
type Origin struct {
	Branch string `json:"branch"`
	Head   string `json:"head"`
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

// Draft returns an event of this note.
func (n Note) Draft(p event.Payload) event.Draft {
	return event.Draft{Subject: event.About(SubjectKind, n.ID), Card: n.Card, Payload: p}
}

// Add returns the event that makes n.
func (n Note) Add() event.Draft {
	added := Added{Kind: n.Kind, Text: n.Text, Paths: n.Paths, Supersedes: n.Supersedes, Anchor: n.Anchor, WrittenOn: n.WrittenOn}
	if n.Kind == Rule {
		added.Kind, added.Rule = Decision, true
	}
	return n.Draft(added)
}

// Apply folds e into n.
func (n *Note) Apply(e event.Event, _ event.Saw) error {
	n.ID = e.Subject.ID()
	switch e.Type {
	case typeAdded:
		return event.With(e, func(a Added) {
			n.Kind, n.Text, n.Paths, n.Supersedes = a.kind(), a.Text, a.Paths, a.Supersedes
			n.Card, n.Added, n.Anchor = e.Card, e.Stamp(), a.Anchor
			n.WrittenOn = a.WrittenOn
		})
	case typeConfirmed:
		return event.With(e, func(c Confirmed) {
			n.Anchor, n.Paths = c.Anchor, c.Anchor.Paths
			n.Confirmed, n.WrittenOn = e.Stamp(), c.WrittenOn
		})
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
