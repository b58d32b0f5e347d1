package recall

import (
	"cmp"
	"maps"
	"slices"

	"github.com/dipper/dipper/internal/base/words"
	"github.com/dipper/dipper/internal/rules/rank"
	"github.com/dipper/dipper/internal/store/index"
)

// These bound the work of one Ask, whatever the size of the project.
const (
	// mostPostings is how many rows are listed for all the terms together.
	mostPostings = 12000
	// mostByWords is how many of them are read and ranked.
	mostByWords = 100
)

// A gathering is the candidates for one Ask, before they are read.
type gathering struct {
	Ask
	view     *index.View
	question rank.Question
	// rows may name a candidate more than once.
	rows []index.Row
	// ownLinks has the links of single subjects to the paths, and cardLinks those
	// that all of a card's subjects share.
	ownLinks  map[index.Row][]rank.Link
	cardLinks map[string][]rank.Link
	ties      map[string]rank.Tie
}

func gather(v *index.View, ask Ask) *gathering {
	g := &gathering{
		Ask: ask, view: v, question: rank.Question{Words: words.Ask(ask.Text), Texts: v.Subjects()},
		ownLinks: map[index.Row][]rank.Link{}, cardLinks: map[string][]rank.Link{}, ties: map[string]rank.Tie{},
	}
	g.byWords()
	g.byFiles()
	g.byPlan()
	return g
}

// byWords weighs the terms, and takes the rows that have the greatest weight of them.
func (g *gathering) byWords() {
	terms := g.question.Words.Terms
	if len(terms) == 0 {
		return
	}
	limit := min(mostPostings/len(terms), mostPostings/6)
	weights := map[index.Row]float64{}
	// common has the terms with more rows than were listed.
	var common []int
	for i := range terms {
		rows, total := g.view.Having(terms[i:i+1], g.Kinds, limit)
		g.question.Having = append(g.question.Having, total)
		weight := g.question.Weight(i)
		for _, row := range rows {
			weights[row] += weight
		}
		if total > len(rows) {
			common = append(common, i)
		}
	}
	if g.Unasked {
		least := g.question.Bar() - g.weightOf(common)
		maps.DeleteFunc(weights, func(_ index.Row, weight float64) bool { return weight < least })
	}
	g.rows = append(g.rows, heaviest(weights, max(mostByWords, g.Limit))...)
	g.byCommonWords(common)
}

func (g *gathering) weightOf(terms []int) (sum float64) {
	for _, term := range terms {
		sum += g.question.Weight(term)
	}
	return sum
}

// byCommonWords takes the rows that have several common terms at once. The lists
// of those terms were cut short, so an old row may be in none of them.
func (g *gathering) byCommonWords(common []int) {
	const mostTerms, mostRows = 5, 15
	if len(common) < 2 {
		return
	}
	slices.SortStableFunc(common, func(a, b int) int { return cmp.Compare(g.question.Having[a], g.question.Having[b]) })
	var terms []words.Term
	for _, term := range common[:min(len(common), mostTerms)] {
		terms = append(terms, g.question.Words.Terms[term])
	}
	rows, _ := g.view.Having(terms, g.Kinds, mostRows)
	g.rows = append(g.rows, rows...)
}

// heaviest returns the n keys with the greatest weights, and of equal ones the highest.
func heaviest[K cmp.Ordered](weights map[K]float64, n int) []K {
	type weighed struct {
		key    K
		weight float64
	}
	order := func(a, b weighed) int { return cmp.Or(cmp.Compare(b.weight, a.weight), cmp.Compare(b.key, a.key)) }
	best := make([]weighed, 0, n+1)
	for key, weight := range weights {
		w := weighed{key, weight}
		if len(best) == n && order(w, best[n-1]) > 0 {
			continue
		}
		at, _ := slices.BinarySearchFunc(best, w, order)
		best = slices.Insert(best, at, w)
		best = best[:min(len(best), n)]
	}
	keys := make([]K, len(best))
	for i, w := range best {
		keys[i] = w.key
	}
	return keys
}
