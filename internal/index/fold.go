package index

import (
	"database/sql"
	"slices"
	"strconv"
	"strings"

	"github.com/dipper/dipper/internal/digest"
	"github.com/dipper/dipper/internal/memory/event"
)

// filed is where a subject stands in the index.
type filed struct {
	sid int64
	// clock is that of its first event.
	clock int64
	// last is the last of its events in order, with only its clock and id.
	last  event.Event
	heads []string
	state []byte
}

// fold brings one subject up to date. Events that follow all the rest, as a
// local write does, are applied to the stored state, so their cost does not
// grow with the subject's history. Otherwise the history is replayed.
func (u *update) fold(subject event.Subject, a *arrival) {
	var was filed
	var heads string
	exists := u.mayHold(subject) && u.row("SELECT sid, clock, last_clock, last_id, heads, state FROM subjects WHERE kind = ? AND id = ?",
		subject.Kind(), subject.ID())(&was.sid, &was.clock, &was.last.Clock, &was.last.ID, &heads, &was.state)
	was.heads = strings.Fields(heads)

	stored, start := a.events, was.state
	slices.SortFunc(stored, func(a, b Stored) int { return event.Compare(a.Event, b.Event) })
	linear := exists && !a.replaced && extends(was, stored)
	if !linear && (exists || a.replaced) {
		stored, start = u.EventsOf(subject, Page{}), nil
		u.exec("DELETE FROM problems WHERE subject = ?", string(subject))
	}
	if len(stored) == 0 {
		return // The index has failed, and u.err says so.
	}

	is := filed{sid: was.sid, clock: stored[0].Clock, last: stored[len(stored)-1].Event}
	events := make([]event.Event, len(stored))
	for i, s := range stored {
		events[i] = s.Event
	}
	kind := folderOf(subject.Kind())
	var after entry
	is.state, after = kind.fold(u.View, start, func(apply applier) {
		next := 0
		is.heads = event.Replay(events, func(e event.Event, saw event.Saw) {
			if linear {
				saw = event.SawAll
			}
			if err := apply(e, saw); err != nil {
				u.report(string(subject), Problem{Card: e.Card, Path: stored[next].Path, Line: stored[next].Line, Message: err.Error()})
			}
			next++
		})
	})
	if linear {
		is.clock = was.clock
	}

	// Two plain statements are much faster than one upsert that returns its row.
	statement := `UPDATE subjects SET card = ?4, tag = ?5, live = ?6, clock = ?7, last_clock = ?8, last_id = ?9, heads = ?10, state = ?11
		WHERE sid = ?1`
	if !exists {
		u.lastSID++
		statement, is.sid = "INSERT INTO subjects VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", u.lastSID
	}
	u.exec(statement, is.sid, subject.Kind(), subject.ID(), after.card, after.tag, sql.NullBool{Bool: after.live, Valid: is.state != nil},
		is.clock, is.last.Clock, is.last.ID, strings.Join(is.heads, " "), sql.Null[[]byte]{V: is.state, Valid: is.state != nil})
	u.refile(subject, was, is, kind.entryOf(u.View, was.state), after)
}

// mayHold reports whether the index may have folded a subject before, and notes that it has now.
func (u *update) mayHold(subject event.Subject) bool {
	if u.folded == nil {
		return true
	}
	before := u.folded[subject]
	u.folded[subject] = true
	return before
}

// extends reports whether each of events, in turn, had seen all before it.
func extends(subject filed, events []Stored) bool {
	last, heads := subject.last, subject.heads
	for _, s := range events {
		if event.Compare(s.Event, last) <= 0 || len(event.Without(heads, s.After)) > 0 {
			return false
		}
		last, heads = s.Event, []string{s.ID}
	}
	return true
}

// refile changes whatever differs between a subject's old entry and its new one.
func (u *update) refile(subject event.Subject, was, is filed, before, after entry) {
	gone, added := before.keys, after.keys
	if was.clock == is.clock {
		gone, added = event.Without(before.keys, after.keys), event.Without(after.keys, before.keys)
	}
	for _, key := range gone {
		u.exec("DELETE FROM keys WHERE key = ? AND clock = ? AND sid = ?", key, was.clock, is.sid)
	}
	for _, key := range added {
		u.exec("INSERT OR IGNORE INTO keys VALUES (?, ?, ?)", key, is.clock, is.sid)
	}

	if len(before.waiting) > 0 {
		u.exec("DELETE FROM inbox WHERE sid = ?", is.sid)
	}
	for n, w := range after.waiting {
		w.ID, w.Card = subject.ID(), after.card
		u.await(is, n, w)
	}

	if before.found != after.found {
		u.reindex(is.sid, before.found, after.found)
	}
	if before.revision != after.revision {
		u.meta.revision ^= share(subject, before.revision) ^ share(subject, after.revision)
	}
	if before.listing != nil || after.listing != nil {
		u.list(subject.ID(), is, before.listing, after.listing)
	}
	if before.queue != nil {
		u.queued = append(u.queued, before.queue.Cards()...)
	}
	u.requeued = u.requeued || after.queue != nil
}

// share is a subject's part in the project's revision.
func share(subject event.Subject, revision string) int64 {
	if revision == "" {
		return 0
	}
	n, _ := strconv.ParseUint(digest.Of([]string{string(subject), revision}), 16, 64) // A digest is 16 hex digits.
	return int64(n)
}
