package index

import (
	"cmp"
	"path"
	"strconv"
	"strings"
	"time"

	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/base/scope"
	"github.com/dipper/dipper/internal/base/words"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/rules/note"
	"github.com/dipper/dipper/internal/rules/session"
)

// A Row is a subject's number in this index. A later subject has a higher one.
type Row int64

// A Memo is a subject as search and recall know it.
type Memo struct {
	Row Row
	// Kind is card, note, handoff, checkpoint, document and so on.
	Kind    string
	Subject event.Subject
	// Card is the id of the card that it is or belongs to, if any.
	Card string
	// Tag is a note's own kind.
	Tag         string
	Title, Body string
	// Labels are its paths, aliases and ids, by which it is found too.
	Labels string
}

// Memo returns the subject in a row. Its Kind is empty if it is not searched.
func (v *View) Memo(row Row) Memo {
	m := Memo{Row: row}
	var kind, id string
	var state []byte
	v.row("SELECT kind, id, card, tag, state FROM subjects WHERE sid = ?", int64(row))(&kind, &id, &m.Card, &m.Tag, &state)
	if len(state) == 0 {
		return m
	}
	f := v.searchText(kind, state)
	m.Subject = event.About(kind, id)
	m.Kind, m.Title, m.Body, m.Labels = f.kind, f.title, cmp.Or(f.quoted, f.body), f.labels
	return m
}

// searchText returns what a stored state is found by. It skips the rest of a card's
// entry, which would add over a millisecond to a recall that reads many cards.
func (v *View) searchText(kind string, state []byte) found {
	if kind != card.SubjectKind {
		return v.entryOf(kind, state).found
	}
	c := decode[card.Card](v, state)
	return cardFound(c, c.Content())
}

// LastChange returns the time of the last event of the subject in a row.
func (v *View) LastChange(row Row) time.Time {
	last, _ := first(v.events("WHERE sid = ?1 AND id = (SELECT last_id FROM subjects WHERE sid = ?1)", int64(row)))
	return last.Time
}

// Subjects returns how many subjects the project has, of every kind.
func (v *View) Subjects() int { return int(v.meta.subjects) }

// Having returns, newest first, up to limit rows that have all the terms, and
// how many there are. Beyond the limit that is an estimate, from how densely they
// lie. Kinds, if there are any, keep only rows of those.
func (v *View) Having(terms []words.Term, kinds []string, limit int) (rows []Row, total int) {
	return v.having(lists.Map(terms, words.Term.Match), kinds, limit)
}

// HavingKin returns, newest first, up to limit rows that have a term's kin.
func (v *View) HavingKin(term words.Term, kinds []string, limit int) []Row {
	match := term.KinMatch()
	if match == "" {
		return nil
	}
	rows, _ := v.having([]string{match}, kinds, limit)
	return rows
}

func (v *View) having(all, kinds []string, limit int) (rows []Row, total int) {
	var tags []string
	for _, kind := range kinds {
		tags = append(tags, `"`+words.Tag(kind)+`"`)
	}
	if len(tags) > 0 {
		all = append(all, "("+strings.Join(tags, " OR ")+")")
	}
	rows = v.matchingRows(strings.Join(all, " AND "), limit)
	if len(rows) < limit {
		return rows, len(rows)
	}
	passed := v.meta.subjects - int64(rows[len(rows)-1]) + 1
	return rows, int(int64(limit) * v.meta.subjects / max(passed, 1))
}

// matchingRows returns the newest rows that match. SQLite joins them into one
// text, since handing over a row costs several times as much as finding it.
func (v *View) matchingRows(match string, limit int) []Row {
	var joined string
	v.row("SELECT coalesce(group_concat(rowid), '') FROM (SELECT rowid FROM "+matching+" ORDER BY rowid DESC LIMIT ?)", match, limit)(&joined)
	rows := make([]Row, 0, strings.Count(joined, ",")+1)
	for number := range strings.SplitSeq(joined, ",") {
		if n, err := strconv.ParseInt(number, 10, 64); err == nil {
			rows = append(rows, Row(n))
		}
	}
	return rows
}

// A Touch is a subject's connection with a path.
type Touch struct {
	Row Row
	// Path is the file that a commit changed, or a path of a note or a card.
	Path string
	// Card is the card that the subject is or belongs to, if any. IsCard says which.
	Card   string
	IsCard bool
	// IsRule is true for a note that is a rule.
	IsRule bool
}

// scopeKeys files a note or a card under each of its paths, by the folder or file
// that the path starts with. The whole checkout says nothing of any one file.
func scopeKeys(paths []string) []string {
	var keys []string
	for _, p := range paths {
		if p != "." {
			keys = append(keys, scopeFolder(scope.Base(p))+"\n"+p)
		}
	}
	return keys
}

func scopeFolder(base string) string {
	if base == "." {
		return "scope:"
	}
	return "scope:" + base + "/"
}

// Naming returns the live notes and the cards, retired ones too, with a path that
// overlaps this one: up to limit for it and for each folder above it, newest first.
func (v *View) Naming(asked string, limit int) []Touch {
	base := scope.Base(asked)
	prefixes := []string{scopeFolder(base)}
	for dir := base; dir != path.Dir(dir); {
		dir = path.Dir(dir)
		prefixes = append(prefixes, scopeFolder(dir)+"\n")
	}
	var touches []Touch
	for _, prefix := range prefixes {
		for _, t := range v.touches(prefix, prefix+lastRune, limit) {
			_, t.Path, _ = strings.Cut(t.Path, "\n")
			if scope.Covers(t.Path, asked) || scope.Covers(asked, scope.Base(t.Path)) || base != asked && scope.Overlap([]string{t.Path}, []string{asked}) {
				touches = append(touches, t)
			}
		}
	}
	return touches
}

// Changing returns the newest records of commits that changed a file, or
// something in a folder.
func (v *View) Changing(asked string, limit int) []Touch {
	key := changedKey(scope.Base(asked))
	touches := v.touches(key, key, limit)
	if len(touches) == 0 {
		touches = v.touches(key+"/", key+"/"+lastRune, limit)
	}
	var covered []Touch
	for _, t := range touches {
		t.Path = strings.TrimPrefix(t.Path, changedKey(""))
		if scope.Covers(asked, t.Path) {
			covered = append(covered, t)
		}
	}
	return covered
}

// touches returns the newest subjects with a key in a range, each with that key for its Path.
func (v *View) touches(from, to string, limit int) []Touch {
	var touches []Touch
	for scan := range v.rows(`SELECT sid, key, card, kind = ?, tag = ? FROM
		(SELECT sid, key FROM keys WHERE key >= ? AND key <= ? ORDER BY clock DESC LIMIT ?) CROSS JOIN subjects USING (sid)`,
		card.SubjectKind, string(note.Rule), from, to, limit) {
		var t Touch
		if scan(&t.Row, &t.Path, &t.Card, &t.IsCard, &t.IsRule) {
			touches = append(touches, t)
		}
	}
	return touches
}

// RowOfCard returns the row of the card with this id, or 0.
func (v *View) RowOfCard(id string) (row Row) {
	v.row("SELECT sid FROM cards WHERE id = ?", id)(&row)
	return row
}

// StatusOf returns the status of the card with this id, or "retired".
func (v *View) StatusOf(id string) (status string) {
	v.row("SELECT iif(retired, 'retired', status) FROM cards WHERE id = ?", id)(&status)
	return status
}

// LearnedOn returns the rows of what was learned on a card: its newest dead ends,
// decisions and notes of any kind, up to limit of each, and its last handoff.
func (v *View) LearnedOn(id string, limit int) []Row {
	var rows []Row
	newest := func(kind, tag string, limit int) {
		from, args := Filter{Card: id, Tag: tag}.from(kind)
		rows = append(rows, column[Row](v, "SELECT sid FROM "+from+" ORDER BY clock DESC LIMIT ?", append(args, limit)...)...)
	}
	newest(note.SubjectKind, "", limit)
	if len(rows) == limit {
		newest(note.SubjectKind, string(note.DeadEnd), limit)
		newest(note.SubjectKind, string(note.Decision), limit)
	}
	newest(session.ProgressKind, session.TypeHandoff, 1)
	return rows
}

// NewestChildren returns the ids of up to limit cards whose parent this is.
func (v *View) NewestChildren(id string, limit int) []string {
	return column[string](v, "SELECT id FROM cards WHERE parent = ? AND parent != '' ORDER BY clock DESC LIMIT ?", id, limit)
}
