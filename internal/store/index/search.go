package index

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/base/words"
	"github.com/dipper/dipper/internal/rules/card"
)

// found is what search knows of a subject. With no kind, it is not searched.
type found struct {
	kind, title, body string
	// quoted, if it is set, is the body as a passage gives it, with labels that are not searched.
	quoted string
	// labels are searched as the body is, but are no part of its prose: paths, aliases, ids.
	labels string
	// tag, if it is set, is a second kind by which Having can select it.
	tag string
}

// terms is a found as the search table takes it. It is zero if that is not searched.
type terms struct {
	title, body string
}

func (f found) terms() terms {
	if f.kind == "" {
		return terms{}
	}
	tags := words.Tag(f.kind)
	if f.tag != "" {
		tags += " " + words.Tag(f.tag)
	}
	return terms{words.Terms(f.title), words.Terms(f.body) + words.Terms(f.labels) + tags}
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
	Memo
	Snippet string
}

// mostRanked is the number of matches up to which they are ranked by BM25.
// Scoring costs time for every match, and a query that common hardly tells
// them apart: then titles that match come first, and newer before older.
const mostRanked = 5000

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
// A card whose id, callsign or alias is the query comes before all else. A kind
// that is not empty keeps only hits of that kind.
func (v *View) Search(query, kind string, page Page) ([]Hit, int) {
	q, m, total := v.match(query, kind)
	upTo := Page{}
	if page.Limit > 0 {
		upTo.Limit = page.Offset + page.Limit
	}
	rows := v.best(m, total, upTo)
	if kind == "" || kind == card.SubjectKind {
		named := v.Called(strings.Trim(query, "\" \t\n"))
		for _, row := range named {
			if q.Empty() || v.count(matching+" AND rowid = ?", m.in(""), int64(row)) == 0 {
				total++
			}
		}
		rows = slices.Concat(named, slices.DeleteFunc(rows, func(row Row) bool { return slices.Contains(named, row) }))
	}
	if upTo.Limit > 0 {
		rows = rows[:min(len(rows), upTo.Limit)]
	}
	return lists.Map(rows[min(len(rows), page.Offset):], func(row Row) Hit { return v.hit(row, q) }), total
}

// best returns the first rows of those that match, of which there are total.
func (v *View) best(m match, total int, upTo Page) []Row {
	if total == 0 {
		return nil
	}
	if total <= mostRanked {
		return column[Row](v, "SELECT rowid FROM "+matching+" ORDER BY bm25(search, 8, 1), rowid DESC"+upTo.sql(), m.in(""))
	}
	const newest = "SELECT rowid FROM " + matching + " ORDER BY rowid DESC"
	rows := column[Row](v, newest+upTo.sql(), m.in("title:"))
	if upTo.Limit == 0 || len(rows) < upTo.Limit {
		upTo.Limit -= len(rows)
		rows = append(rows, column[Row](v, newest+upTo.sql(), "("+m.in("")+") NOT title:("+m.words+")")...)
	}
	return rows
}

// Called returns the rows of the cards whose id, callsign or alias is exactly name.
func (v *View) Called(name string) []Row {
	const most = 10
	return column[Row](v, "SELECT sid FROM cards WHERE id = ? UNION SELECT sid FROM keys WHERE key = ? LIMIT ?", strings.ToLower(name), NameKey(name), most)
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
	return text.Join("\n", f.title, f.body, f.labels), true
}

func (v *View) hit(row Row, q words.Query) Hit {
	m := v.Memo(row)
	for _, part := range []string{m.Body, m.Title, m.Labels} {
		if snippet, shows := q.Snippet(part); shows {
			return Hit{m, snippet}
		}
	}
	snippet, _ := q.Snippet(cmp.Or(m.Title, m.Body))
	return Hit{m, snippet}
}
