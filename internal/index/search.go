package index

import (
	"github.com/dipper/dipper/internal/memory/event"
	"github.com/dipper/dipper/internal/text"
	"github.com/dipper/dipper/internal/words"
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

// Search returns a page of what matches query, best first, and how many match.
// A kind that is not empty keeps only hits of that kind.
func (v *View) Search(query, kind string, page Page) ([]Hit, int) {
	q := words.Parse(query)
	if q.Match() == "" {
		return nil, 0
	}
	within := ""
	if kind != "" {
		within = ` AND "` + words.Tag(kind) + `"`
	}
	const matching = "search WHERE search MATCH ?"
	total := v.count(matching, "("+q.Match()+")"+within)
	if loose, ok := q.Loose(); total == 0 && ok {
		q = loose
		total = v.count(matching, "("+q.Match()+")"+within)
	}
	anywhere, inTitle := "("+q.Match()+")"+within, "title:("+q.Match()+")"+within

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
			sids = append(sids, column[int64](v, newest+upTo.sql(), "("+anywhere+") NOT title:("+q.Match()+")")...)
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
	v.row("SELECT kind, id, state FROM subjects WHERE sid = ?", sid)(&kind, &h.ID, &state)
	h.Subject = event.About(kind, h.ID)
	e := v.entryOf(kind, state)
	h.Kind, h.Card, h.Tag, h.Title = e.found.kind, e.card, e.tag, e.found.title
	snippet, inBody := q.Snippet(e.found.body)
	if h.Snippet = snippet; !inBody && h.Title != "" {
		h.Snippet, _ = q.Snippet(h.Title)
	}
	return h
}
