package app

import (
	"context"

	"github.com/dipper/dipper/internal/index"
	"github.com/dipper/dipper/internal/memory/event"
	"github.com/dipper/dipper/internal/text"
)

// An Event is a stored event, with what it did in words and where it lies.
type Event struct {
	event.Event
	Summary string `json:"summary"`
	// Path and Line place it in the store: `git -C STORE show main:PATH`.
	Path string `json:"path"`
	Line int    `json:"line"`
}

func eventOf(s index.Stored) Event {
	return Event{s.Event, text.Line(index.Describe(s.Event), 400), s.Path, s.Line}
}

// A History is a part of a list of events, oldest first.
type History struct {
	Events []Event `json:"events"`
	// Store is the path of the project's bare repository.
	Store string `json:"store"`
	Paged
}

// CardHistoryRequest names a card.
type CardHistoryRequest struct {
	Card string `json:"card" need:""`
	Paging
}

// CardHistory lists a card's events, with those of its notes and work sessions.
func (a *App) CardHistory(ctx context.Context, req CardHistoryRequest) (History, error) {
	return query(ctx, a, &req, func(p *project, v *index.View) (History, error) {
		c, err := findCard(v, req.Card)
		if err != nil {
			return History{}, err
		}
		events, total := v.History(c.ID, req.page())
		return History{each(events, eventOf), p.dir.store(), req.of(total)}, nil
	})
}

// history lists the events of one subject.
func (p *project) history(v *index.View, subject event.Subject, paging Paging) History {
	return History{each(v.EventsOf(subject, paging.page()), eventOf), p.dir.store(), paging.of(v.CountEventsOf(subject))}
}
