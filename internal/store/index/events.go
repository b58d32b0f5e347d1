package index

import (
	"iter"
	"time"

	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/rules/session"
)

// A Stored is an event with where it lies in the store.
type Stored struct {
	event.Event
	Path string
	Line int
	// Raw is the event's line, byte for byte.
	Raw []byte
	// Arrived is a time, by this machine's clock, by which the event was here.
	// A rebuild can only make it later.
	Arrived time.Time
}

func (v *View) eachEvent(clause string, args ...any) iter.Seq[Stored] {
	return func(yield func(Stored) bool) {
		for scan := range v.rows("SELECT path, line, arrived, raw FROM events "+clause, args...) {
			var s Stored
			var arrived int64
			var err error
			if scan(&s.Path, &s.Line, &arrived, &s.Raw) {
				s.Event, err = event.Parse(s.Raw)
				s.Arrived = time.Unix(arrived, 0)
			}
			v.damaged(err)
			if v.err != nil || !yield(s) {
				return
			}
		}
	}
}

func (v *View) events(clause string, args ...any) []Stored {
	var list []Stored
	for s := range v.eachEvent(clause, args...) {
		list = append(list, s)
	}
	return list
}

const (
	inOrder   = " ORDER BY clock, id"
	ofSubject = "WHERE sid = (SELECT sid FROM subjects WHERE kind = ? AND id = ?)"
)

// EventsOf returns a page of one subject's events, in order.
func (v *View) EventsOf(subject event.Subject, page Page) []Stored {
	return v.events(ofSubject+inOrder+page.sql(), subject.Kind(), subject.ID())
}

// CountEventsOf returns how many events a subject has.
func (v *View) CountEventsOf(subject event.Subject) int {
	return v.count("events "+ofSubject, subject.Kind(), subject.ID())
}

// Heads returns what the next event of a subject must name in After.
func (v *View) Heads(subject event.Subject) []string {
	var heads string
	if v.mayHold(subject) {
		v.row("SELECT heads FROM subjects WHERE kind = ? AND id = ?", subject.Kind(), subject.ID())(&heads)
	}
	return splitHeads(heads)
}

// ofCard repeats the condition of the partial index, or SQLite cannot use it.
const ofCard = "WHERE card = ? AND card != ''"

// History returns a page of the events that stand in a card's history, in
// order, and how many there are.
func (v *View) History(card string, page Page) ([]Stored, int) {
	return v.events(ofCard+inOrder+page.sql(), card), v.count("events "+ofCard, card)
}

// LastActivity returns the last event on a card by a work session, or by its
// actor outside any session.
func (v *View) LastActivity(card, work, actor string) (Stored, bool) {
	return first(v.events(ofCard+" AND (work = ? OR work = '' AND actor = ?) ORDER BY clock DESC LIMIT 1", card, work, actor))
}

// WroteAfter reports whether a work session wrote an event of a type on a card
// after the given clock.
func (v *View) WroteAfter(card, work string, clock int64, eventType string) bool {
	for s := range v.eachEvent(ofCard+" AND clock > ? AND work = ? ORDER BY clock", card, clock, work) {
		if s.Type == eventType {
			return true
		}
	}
	return false
}

// A Reach is the events that bear on a card: those in the history of some
// cards, and those of some subjects.
type Reach struct {
	Cards    []string
	Subjects []event.Subject
	// Kinds adds subjects of these kinds that belong to no card.
	Kinds []string
	// Work and Actor leave out what that work session wrote, and what its actor
	// wrote outside any session. For is the person whose agent that actor is, if any.
	Work, Actor, For string
}

// Since returns the latest limit events within reach that have arrived since
// the store stood at commit, newest first, and how many there are. It reports
// false if the store has no such commit. It leaves out the event that recorded a
// checkpoint, a handoff or evidence which has been retracted.
func (v *View) Since(commit string, reach Reach, limit int) (events []Stored, total int, ok bool) {
	if commit == v.meta.head {
		return nil, 0, true
	}
	diff, err := v.store.Diff(v.ctx, commit, v.meta.head)
	if err != nil {
		return nil, 0, false
	}
	paths := make([]string, len(diff.Added))
	for i, f := range diff.Added {
		paths[i] = f.Path
	}
	const clause = `INDEXED BY events_of_file WHERE path IN (SELECT value FROM json_each(?))
		AND (card IN (SELECT value FROM json_each(?)) OR EXISTS (SELECT 1 FROM subjects s WHERE s.sid = events.sid AND
			(s.kind || ':' || s.id IN (SELECT value FROM json_each(?)) OR events.card = '' AND +s.kind IN (SELECT value FROM json_each(?)))))
		AND NOT EXISTS (SELECT 1 FROM subjects s WHERE s.sid = events.sid AND s.clock = events.clock
			AND +s.live = 0 AND +s.kind IN ('` + session.ProgressKind + `', '` + card.EvidenceKind + `'))
		AND NOT (work != '' AND work = ? OR work = '' AND actor = ? AND ifnull(CAST(raw AS TEXT) ->> 'for', '') IN ('', ?))`
	args := []any{
		string(encode(v, paths)), string(encode(v, reach.Cards)), string(encode(v, reach.Subjects)), string(encode(v, reach.Kinds)),
		reach.Work, reach.Actor, reach.For,
	}
	events = v.events(clause+" ORDER BY clock DESC, id DESC"+Page{Limit: limit}.sql(), args...)
	total = len(events)
	if total == limit {
		total = v.count("events "+clause, args...)
	}
	return events, total, true
}
