package index

import (
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/base/words"
	"github.com/dipper/dipper/internal/rules/event"
)

// found is what search knows of a subject. With no kind, it is not searched.
type found struct {
	kind, title, body string
}

// terms is a found as the search table takes it. It is zero if that is not searched.
type terms struct {
	title, body string
}

func (f found) terms() terms {
	if f.kind == "" {
		return terms{}
	}
	return terms{words.Terms(f.title), words.Terms(f.body) + words.Tag(f.kind)}
}

func (u *update) reindex(sid int64, before found, after terms) {
	if before.kind != "" {
		u.exec("DELETE FROM search WHERE rowid = ?", sid)
	}
	if after != (terms{}) {
		u.exec("INSERT INTO search (rowid, title, body) VALUES (?, ?, ?)", sid, after.title, after.body)
	}
}

// A Hit is one result of a search.
type Hit struct {
	// Kind is card, note, handoff, checkpoint, document and so on.
	Kind    string
	ID      string
	Subject event.Subject
	Card    string
	// Tag is a note's own kind.
	Tag     string
	Title   string
	Snippet string
}

// mostRanked is the number of matches up to which they are ranked by BM25.
// Scoring costs time for every match, and a query that common hardly tells
// them apart: then titles that match come first, and newer before older.
const mostRanked = 400

// A match is a query in FTS5's syntax.
type match struct {
	words, kind string
}

// in looks for the words in one column, named with a colon, or with "" in all.
func (m match) in(column string) string {
	if m.kind == "" {
		return column + "(" + m.words + ")"
	}
	return column + "(" + m.words + `) AND "` + words.Tag(m.kind) + `"`
}

const matching = "search WHERE search MATCH ?"

// match reads a query, loosely if nothing matches it as it stands, and counts
// what it finds.
func (v *View) match(query, kind string) (q words.Query, m match, total int) {
	q = words.Parse(query)
	if q.Empty() {
		return q, m, 0
	}
	m = match{q.Match(v.begins), kind}
	total = v.count(matching, m.in(""))
	if loose, ok := q.Loose(); total == 0 && ok {
		q, m.words = loose, loose.Match(v.begins)
		total = v.count(matching, m.in(""))
	}
	return q, m, total
}

// begins reports whether a word is the start of a longer term.
func (v *View) begins(word string) bool {
	var one int
	return v.row("SELECT 1 FROM terms WHERE term >= ? AND term <= ? LIMIT 1", word+"0", word+lastRune)(&one)
}

// Search returns a page of what matches query, best first, and how many match.
// A kind that is not empty keeps only hits of that kind.
func (v *View) Search(query, kind string, page Page) ([]Hit, int) {
	q, match, total := v.match(query, kind)
	anywhere := match.in("")
	inTitle := match.in("title:")

	var sids []int64
	switch {
	case total == 0:
	case total <= mostRanked:
		sids = column[int64](v, "SELECT rowid FROM "+matching+" ORDER BY bm25(search, 8, 1), rowid DESC"+page.sql(), anywhere)
	default:
		const newest = "SELECT rowid FROM " + matching + " ORDER BY rowid DESC"
		upTo := Page{}
		if page.Limit > 0 {
			upTo.Limit = page.Offset + page.Limit
		}
		sids = column[int64](v, newest+upTo.sql(), inTitle)
		if upTo.Limit == 0 || len(sids) < upTo.Limit {
			upTo.Limit -= len(sids)
			sids = append(sids, column[int64](v, newest+upTo.sql(), "("+anywhere+") NOT title:("+match.words+")")...)
		}
		sids = sids[min(len(sids), page.Offset):]
	}

	hits := make([]Hit, len(sids))
	for i, sid := range sids {
		hits[i] = v.hit(sid, q)
	}
	return hits, total
}

// Text returns all that search knows of the live subject of a kind that has
// this id, or else of the only one whose id starts so.
func (v *View) Text(kind, id string) (string, bool) {
	states := column[[]byte](v, "SELECT state FROM subjects WHERE kind = ? AND id = ? AND +live = 1", kind, id)
	if states == nil {
		states = column[[]byte](v, "SELECT state FROM subjects WHERE kind = ? AND id > ? AND id < ? AND +live = 1 LIMIT 2", kind, id, id+lastRune)
	}
	if len(states) != 1 || id == "" {
		return "", false
	}
	f := v.entryOf(kind, states[0]).found
	return text.Join("\n", f.title, f.body), true
}

func (v *View) hit(sid int64, q words.Query) Hit {
	var h Hit
	var kind string
	var state []byte
	v.row("SELECT kind, id, card, tag, state FROM subjects WHERE sid = ?", sid)(&kind, &h.ID, &h.Card, &h.Tag, &state)
	f := folderOf(kind).foundOf(v, state)
	h.Subject = event.About(kind, h.ID)
	h.Kind = f.kind
	h.Title = f.title
	snippet, inBody := q.Snippet(f.body)
	h.Snippet = snippet
	if !inBody && h.Title != "" {
		h.Snippet, _ = q.Snippet(h.Title)
	}
	return h
}
