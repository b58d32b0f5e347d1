package project

import (
	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/store/index"
)

// An Event is a stored event, with what it did in words and where it lies.
type Event struct {
	event.Event
	Summary string `json:"summary"`
	// Path and Line place it in the store: `git -C STORE show main:PATH`.
	Path string `json:"path"`
	Line int    `json:"line"`
}

// EventOf shows a stored event.
func EventOf(s index.Stored) Event {
	return Event{Event: s.Event, Summary: text.Line(index.Describe(s.Event), 400), Path: s.Path, Line: s.Line}
}

// A History is a part of a list of events, oldest first.
type History struct {
	Events []Event `json:"events"`
	// Store is the path of the project's bare repository.
	Store string `json:"store"`
	Paged
}

// History lists the events of one subject.
func (p *Project) History(v *index.View, subject event.Subject, paging Paging) History {
	return History{Events: lists.Map(v.EventsOf(subject, PageFor(paging)), EventOf), Store: p.Home.Store(), Paged: PagedAt(paging, v.CountEventsOf(subject))}
}
