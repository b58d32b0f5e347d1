package conversationdb

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/base/words"
	"github.com/dipper/dipper/internal/rules/conversation"
)

// A Passage is a piece of a conversation that a search found.
type Passage struct {
	Head conversation.Head
	// Record is the index of its record, and At that record's time.
	Record int
	At     int64
	Text   string
}

// mostPostings bounds the rows that one search lists, for all its terms together.
const mostPostings = 4000

// Search returns the passages that have the most of a question's terms, a rare
// term counting for more, the best first. Ranking them well is left to the caller.
func (db *DB) Search(q words.Question, limit int) []Passage {
	weights := make(map[int64]float64, mostPostings)
	most := min(mostPostings/max(1, len(q.Terms)), mostPostings/4)
	var common []string
	for _, term := range q.Terms {
		places := db.having(term.Match(), most)
		weight := math.Log(1 + float64(mostPostings)/float64(max(1, len(places))))
		for _, place := range places {
			weights[place] += weight
		}
		if len(places) == most {
			common = append(common, term.Match())
		}
	}
	best := lists.Heaviest(weights, limit)
	// The lists of common terms were cut short, so an old passage with all of them is in none.
	const mostCommon = 5
	if len(common) > 1 && len(common) <= mostCommon {
		for _, place := range db.having(strings.Join(common, " AND "), limit/4) {
			if !slices.Contains(best, place) {
				best = append(best, place)
			}
		}
	}
	return rows(db, func(p *Passage) []any { return []any{document[conversation.Head]{&p.Head}, &p.Record, &p.At, &p.Text} },
		"SELECT head, "+recordOfPlace+", at, text FROM json_each(?) AS asked CROSS JOIN passages ON place = asked.value "+
			"CROSS JOIN conversations ON "+ofPlace+" ORDER BY asked.key", string(encode(db, best)))
}

// having returns the places of the latest passages that match. They come as one
// text, since a row costs several times what its number does.
func (db *DB) having(match string, limit int) []int64 {
	joined := value[string](db, `SELECT coalesce(group_concat(rowid, ' '), '') FROM
		(SELECT rowid FROM search WHERE search MATCH ? ORDER BY rowid DESC LIMIT ?)`, match, limit)
	var places []int64
	for number := range strings.FieldsSeq(joined) {
		place, err := strconv.ParseInt(number, 10, 64)
		db.fail(err)
		places = append(places, place)
	}
	return places
}

// A Precedent is a remedy, with the conversation in which it worked.
type Precedent struct {
	Head conversation.Head
	// Record is the index of the command that passed, and At its time.
	Record int
	At     int64
	Remedy conversation.Remedy
}

// Precedents returns the latest few remedies for a symptom.
func (db *DB) Precedents(symptom string, limit int) []Precedent {
	return rows(db, func(p *Precedent) []any {
		return []any{document[conversation.Head]{&p.Head}, &p.Record, &p.At, document[conversation.Remedy]{&p.Remedy}}
	}, "SELECT head, "+recordOfPlace+", at, remedy FROM remedies JOIN conversations ON "+ofPlace+" WHERE symptom = ? ORDER BY at DESC LIMIT ?", symptom, limit)
}

// Editors returns the latest conversations that edited any of paths, or anything
// below one, and how many did. The path "." is the whole worktree.
func (db *DB) Editors(paths []string, limit int) (heads []conversation.Head, total int) {
	const editing = `FROM conversations WHERE number IN
		(SELECT place >> 32 FROM (SELECT rtrim(value, '/') AS asked FROM json_each(?1)) CROSS JOIN edits
			WHERE path >= iif(asked = '.', '', asked) AND path < iif(asked = '.', x'ff', asked || '0')
			AND (asked IN ('.', path) OR path > asked || '/'))`
	asked := string(encode(db, paths))
	heads = documents[conversation.Head](db, "SELECT head "+editing+" ORDER BY last DESC LIMIT ?2", asked, limit)
	return heads, value[int](db, "SELECT count(*) "+editing, asked)
}

// Files returns the files that a conversation edited, in order of name.
func (db *DB) Files(id string) []string {
	number := db.numberOf(id)
	return column[string](db, "SELECT DISTINCT +path FROM edits WHERE place >= ? AND place < ? ORDER BY 1", placeOf(number, 0), placeOf(number+1, 0))
}
