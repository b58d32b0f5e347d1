package index

import (
	"cmp"
	"database/sql"
	"fmt"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/rules/event"
)

// An update is a View that is taking in events.
type update struct {
	*View
	relinks
	// arrived is a time by which the events had reached this machine.
	arrived int64
	// taken counts the bytes of events so far, and cache those of SQLite's cache.
	taken, cache int
	// The rows that the batch in hand adds. None is read before its end.
	newEvents, newSubjects rows
	newKeys                []key
}

// A key is a row of the table of that name.
type key struct {
	name       string
	clock, sid int64
}

func newUpdate(v *View, arrived int64) *update {
	return &update{
		View: v, arrived: arrived, relinks: relinks{changed: map[string]listed{}},
		newEvents: rows{into: "events"},
		// SQLite numbers them as create does, since none is ever deleted.
		newSubjects: rows{into: "subjects (" + subjectColumns + ")"},
	}
}

// filed is where a subject stands in the index. Its sid is 0 if it is not there.
type filed struct {
	sid int64
	// clock is that of its first event.
	clock int64
	// last is the last of its events in order, with only its clock and id.
	last  event.Event
	heads []string
	state []byte
}

func (v *View) filed(s event.Subject) (f filed) {
	var heads string
	if v.mayHold(s) {
		v.row("SELECT sid, clock, last_clock, last_id, heads, state FROM subjects WHERE kind = ? AND id = ?",
			s.Kind(), s.ID())(&f.sid, &f.clock, &f.last.Clock, &f.last.ID, &heads, &f.state)
	}
	f.heads = splitHeads(heads)
	return f
}

// splitHeads reads the column heads. An id holds no plain space, but may hold any other.
func splitHeads(heads string) []string {
	return strings.FieldsFunc(heads, func(r rune) bool { return r == ' ' })
}

// take stores a batch.
func (u *update) take(b *batch) error {
	u.widenCache(b.size)
	for _, p := range b.problems {
		u.report("", p)
	}
	var unknown []*arrival
	for _, a := range b.arrivals {
		if was := u.filed(a.subject); was.sid == 0 {
			unknown = append(unknown, a)
		} else {
			u.extend(was, a)
		}
	}
	for _, a := range unknown {
		u.create(a)
	}

	keys := rows{into: "keys"}
	slices.SortFunc(u.newKeys, func(a, b key) int {
		return cmp.Or(strings.Compare(a.name, b.name), cmp.Compare(a.clock, b.clock), cmp.Compare(a.sid, b.sid))
	})
	for _, k := range slices.Compact(u.newKeys) {
		keys.add(u.View, k.name, k.clock, k.sid)
	}
	u.newKeys = u.newKeys[:0]
	keys.flush(u.View)
	u.newEvents.flush(u.View)
	u.newSubjects.flush(u.View)
	return u.err
}

// widenCache keeps room for the table indexes that an update adds to at random,
// which come to about half the size of its events. With less, it would read and
// write a page for each row. Past some 100,000 events it does, so that memory
// stays bounded: the driver takes twice what the cache is allowed.
func (u *update) widenCache(size int) {
	const least, most = 16 << 20, 44 << 20
	u.taken += size
	if want := min(max(u.taken*2/3, least), most); want > u.cache {
		u.cache = want
		u.exec(fmt.Sprint("PRAGMA cache_size = ", -(want >> 10)))
	}
}

// create files a subject that the index has not seen.
func (u *update) create(a *arrival) {
	u.meta.subjects++
	u.roster.add(a.subject)
	sid, f := u.meta.subjects, a.alone
	if f == nil {
		f = fold(a.subject, nil, a.events)
	}
	for _, s := range a.events {
		u.newEvents.add(u.View, u.eventRow(sid, s)...)
	}
	u.newSubjects.add(u.View, subjectRow(a.subject, f)...)
	u.refile(a.subject, filed{sid: sid}, f)
}

// extend adds to a subject that the index has. Events that follow all the rest,
// as a local write does, are applied to the stored state, so their cost does
// not grow with the subject's history. Otherwise the history is replayed.
func (u *update) extend(was filed, a *arrival) {
	var added []Stored
	replaced := false
	for _, s := range a.events {
		isNew, displaces := u.record(was.sid, s)
		replaced = replaced || displaces
		if isNew {
			added = append(added, s)
		}
	}
	if len(added) == 0 {
		return
	}
	var f *folding
	if was.state != nil && !replaced && was.isFollowedBy(added) {
		f = fold(a.subject, was.state, added)
		f.clock = was.clock
	}
	if f == nil || f.state == nil {
		all := u.EventsOf(a.subject, Page{})
		if len(all) == 0 {
			return // The index has failed, and u.err says so.
		}
		u.exec("DELETE FROM problems WHERE subject = ?", string(a.subject))
		f = fold(a.subject, nil, all)
	}
	u.exec(`UPDATE subjects SET card = ?3, tag = ?4, live = ?5, clock = ?6, last_clock = ?7, last_id = ?8, heads = ?9, state = ?10
		WHERE sid = ?11`, append(subjectRow(a.subject, f), was.sid)...)
	u.refile(a.subject, was, f)
}

// record stores an event unless it is there already, and says whether it took
// the place of another with its id.
func (u *update) record(sid int64, s Stored) (isNew, displaces bool) {
	row := u.eventRow(sid, s)
	values := " INTO events VALUES " + placeholders(1, len(row))
	if u.exec("INSERT OR IGNORE"+values, row...) > 0 {
		return true, false
	}
	if old, _ := first(u.events("WHERE sid = ? AND id = ?", sid, s.ID)); precedence(s, old) >= 0 {
		return false, false
	}
	u.exec("REPLACE"+values, row...)
	return true, true
}

// isFollowedBy reports whether each of events, in turn, had seen all before it.
func (f filed) isFollowedBy(events []Stored) bool {
	last, heads := f.last, f.heads
	for _, s := range events {
		if event.Compare(s.Event, last) <= 0 || len(event.Without(heads, s.After)) > 0 {
			return false
		}
		last, heads = s.Event, []string{s.ID}
	}
	return true
}

func (u *update) eventRow(sid int64, s Stored) []any {
	u.meta.clock = max(u.meta.clock, s.Clock)
	return []any{sid, s.ID, s.Clock, s.Card, s.Work, s.Actor, u.arrived, s.Path, int64(s.Line), s.Time.Unix(), s.Type, s.Raw}
}

const subjectColumns = "kind, id, card, tag, live, clock, last_clock, last_id, heads, state"

func subjectRow(s event.Subject, f *folding) []any {
	return []any{
		s.Kind(), s.ID(), f.entry.card, f.entry.tag, sql.NullBool{Bool: f.entry.live, Valid: f.state != nil},
		f.clock, f.last.Clock, f.last.ID, strings.Join(f.heads, " "), f.state,
	}
}

// refile changes whatever differs between a subject's old entry and its new one.
func (u *update) refile(subject event.Subject, was filed, is *folding) {
	for _, p := range is.problems {
		u.report(string(subject), p)
	}
	sid := was.sid
	before := u.entryOf(subject.Kind(), was.state)
	after := is.entry

	gone, added := before.keys, after.keys
	if was.clock == is.clock {
		gone = event.Without(before.keys, after.keys)
		added = event.Without(after.keys, before.keys)
	}
	for _, name := range gone {
		u.exec("DELETE FROM keys WHERE key = ? AND clock = ? AND sid = ?", name, was.clock, sid)
	}
	for _, name := range added {
		u.newKeys = append(u.newKeys, key{name, is.clock, sid})
	}

	if len(before.waiting) > 0 {
		u.dismiss(sid)
	}
	for n, w := range after.waiting {
		w.Subject, w.ID, w.Card = subject.Kind(), subject.ID(), after.card
		u.await(sid, n, is.clock, w)
	}

	if before.found != after.found {
		u.reindex(sid, before.found, is.terms)
	}
	if before.revision != after.revision {
		u.meta.revision ^= share(subject, before.revision) ^ is.share
	}
	if before.listing != nil || after.listing != nil {
		u.list(subject.ID(), sid, is.clock, after.listing)
	}
	if before.queue != nil {
		u.queued = append(u.queued, before.queue.Cards()...)
	}
	u.requeued = u.requeued || after.queue != nil
}
