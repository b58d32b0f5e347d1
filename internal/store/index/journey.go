package index

import (
	"fmt"
	"strings"

	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/rules/journey"
	"github.com/dipper/dipper/internal/rules/note"
	"github.com/dipper/dipper/internal/rules/session"
)

// Records is what commits mean, by the id of the commit that was recorded.
func Records() Kind[journey.Record] {
	return Kind[journey.Record]{journey.SubjectKind, (*journey.Record).Apply, recordEntry, journey.Describe}
}

// VersionKey files a record under each commit that carries its change.
func VersionKey(commit string) string { return "version:" + commit }

// MadeForKey files a record under each of its cards.
func MadeForKey(card string) string { return "made-for:" + card }

// changedKey files a record under each file that it or one of its ranges
// changed, and under "" if there are more than it names.
func changedKey(file string) string { return "changed:" + file }

func recordEntry(r journey.Record) entry {
	e := entry{card: r.Card(), live: !r.Retracted}
	if r.Retracted {
		return e
	}
	changed := func(c journey.Change) {
		for _, file := range c.Files {
			e.keys = append(e.keys, changedKey(file))
		}
		if c.MoreFiles > 0 {
			e.keys = append(e.keys, changedKey(""))
		}
	}
	var commits []string
	for _, v := range r.Versions {
		e.keys = append(e.keys, VersionKey(v.Commit))
		commits = append(commits, v.Commit)
		changed(v.Change)
	}
	for _, run := range r.Ranges {
		changed(run.Change)
	}
	for _, card := range r.Cards.Values() {
		e.keys = append(e.keys, MadeForKey(card))
	}
	e.keys = event.Distinct(e.keys)
	e.found = found{
		kind: journey.SubjectKind, title: r.Versions[0].Subject,
		body: text.Join("\n", r.Summary.Value(), r.Why.Value(), r.Handoff), labels: strings.Join(commits, " "),
	}
	for _, c := range r.Conflicts() {
		short := journey.Short(r.ID)
		e.waiting = append(e.waiting, Waiting{
			Kind: WaitConflict, Field: c.Field, Text: fmt.Sprintf("commit %s has a conflict in %s: %s", short, c.Field, session.Sides(c)),
			Hint: fmt.Sprintf("dipper record %s --%s TEXT", short, c.Field),
		})
	}
	return e
}

// RecordsNear returns the newest records that may have changed a file or
// something in a folder. A folder of "." is the whole checkout.
func (v *View) RecordsNear(path string, page Page) []journey.Record {
	if path == "." {
		return Records().List(v, Filter{}, page)
	}
	inside := changedKey(path + "/")
	return Records().states(v, `SELECT state FROM subjects WHERE +kind = ? AND sid IN
		(SELECT sid FROM keys WHERE key IN (?, ?) UNION SELECT sid FROM keys WHERE key >= ? AND key < ?)
		ORDER BY clock DESC, id DESC`+page.sql(), journey.SubjectKind, changedKey(path), changedKey(""), inside, inside+lastRune)
}

// A Step is one entry of the Journey. One of its fields is zero.
type Step struct {
	Record   journey.Record
	Decision note.Note
}

// Journey returns a page of the records and the decisions that stand, in the
// order in which they were made, and how many there are. A card that is not
// empty keeps only its own.
func (v *View) Journey(card string, newestFirst bool, page Page) ([]Step, int) {
	const columns = "SELECT kind, id, clock, sid FROM "
	records, args := Filter{}.from(journey.SubjectKind)
	if card != "" {
		records = "subjects WHERE +kind = ? AND sid IN (SELECT sid FROM keys WHERE key = ?)"
		args = []any{journey.SubjectKind, MadeForKey(card)}
	}
	decisions, more := Filter{Card: card, Tag: string(note.Decision)}.from(note.SubjectKind)
	both := "(" + columns + records + " UNION ALL " + columns + decisions + ")"
	args = append(args, more...)
	order := inOrder
	if newestFirst {
		order = " ORDER BY clock DESC, id DESC"
	}

	var steps []Step
	for _, subject := range column[event.Subject](v, "SELECT kind || ':' || id FROM "+both+order+page.sql(), args...) {
		var s Step
		if subject.Kind() == journey.SubjectKind {
			s.Record, _ = Records().Get(v, subject.ID())
		} else {
			s.Decision, _ = Notes().Get(v, subject.ID())
		}
		steps = append(steps, s)
	}
	return steps, v.count(both, args...)
}

// NotesWithPaths returns the notes that f selects and that are about some path,
// newest first. It passes over every note, so it is for no hot command.
func (v *View) NotesWithPaths(f Filter) []note.Note {
	from, args := f.from(note.SubjectKind)
	return Notes().states(v, "SELECT state FROM "+from+" AND json_array_length(CAST(state AS TEXT), '$.paths') > 0 ORDER BY clock DESC, id DESC", args...)
}

// CardsWithEvidence returns the ids of the cards that have any, the latest first.
func (v *View) CardsWithEvidence() []string {
	return column[string](v, "SELECT card FROM subjects WHERE kind = ? AND card != '' GROUP BY card ORDER BY max(clock) DESC, card", card.EvidenceKind)
}
