package index

import (
	"strconv"
	"strings"

	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/rules/card"
)

// A Sieve selects the cards that pass a filter and hold the words of a query.
// Unlike a search, it keeps them in order of work.
type Sieve struct {
	CardFilter
	// Priorities keeps the cards that have any of these, and Imported those that pass all.
	Priorities []int
	Imported   []Imported
	match      string
}

// Sieve narrows f to the cards that a search for query finds. A query with no
// words narrows nothing.
func (v *View) Sieve(f CardFilter, query string) Sieve {
	q, m, _ := v.match(query, "card")
	if q.Empty() {
		return Sieve{CardFilter: f}
	}
	return Sieve{CardFilter: f, match: m.in("")}
}

func (s Sieve) from() (string, []any) {
	from, args := s.CardFilter.from()
	w := where{conditions: []string{from}, args: args}
	if s.match != "" {
		w.and("sid IN (SELECT rowid FROM search WHERE search MATCH ?)", s.match)
	}
	if len(s.Priorities) > 0 {
		w.and("priority IN (" + strings.Join(lists.Map(s.Priorities, strconv.Itoa), ",") + ")")
	}
	for _, field := range s.Imported {
		field.narrow(&w)
	}
	return strings.Join(w.conditions, " AND "), w.args
}

// CountSifted returns how many cards s selects.
func (v *View) CountSifted(s Sieve) int {
	if s.match == "" && len(s.Priorities) == 0 && len(s.Imported) == 0 {
		return v.CountCards(s.CardFilter)
	}
	from, args := s.from()
	return v.count(from, args...)
}

// Sift returns a page of the cards that s selects.
func (v *View) Sift(s Sieve, page Page) []Listed {
	from, args := s.from()
	return v.listed(from+" ORDER BY "+workOrder+page.sql(), args...)
}

// Rank returns how many of the cards that s selects come before this one, or
// false if s does not select it.
func (v *View) Rank(s Sieve, id string) (int, bool) {
	from, args := s.from()
	args = append(args, id)
	if v.count(from+" AND id = ?", args...) == 0 {
		return 0, false
	}
	return v.count(from+" AND ("+workOrder+") < (SELECT "+workOrder+" FROM cards WHERE id = ?)", args...), true
}

// A StageCount is how many cards stand at one stage.
type StageCount struct {
	Status         card.Status
	Ready, Retired bool
	Cards          int
}

// CountStages counts the cards that s selects, stage by stage.
func (v *View) CountStages(s Sieve) []StageCount {
	from, args := s.from()
	var counts []StageCount
	for scan := range v.rows("SELECT stage, count(*) FROM "+from+" GROUP BY stage", args...) {
		var at stage
		var n int
		if scan(&at, &n) {
			counts = append(counts, StageCount{at.status(), at == stageReady, at >= stageRetired, n})
		}
	}
	return counts
}

// A FamilyCount is how many cards a family has that are not retired, and how
// many of those are done.
type FamilyCount struct {
	// ID is that of the topmost card.
	ID          string
	Total, Done int
}

// CountFamilies counts each family of more than one card, unfinished ones first.
func (v *View) CountFamilies() []FamilyCount {
	var counts []FamilyCount
	for scan := range v.rows(`SELECT family, sum(stage < ?1), sum(stage = ?2) FROM cards
		GROUP BY family HAVING count(*) > 1 ORDER BY min(stage), min(clock)`, int(stageRetired), int(stageDone)) {
		var f FamilyCount
		if scan(&f.ID, &f.Total, &f.Done) {
			counts = append(counts, f)
		}
	}
	return counts
}
