package recall

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/base/words"
	"github.com/dipper/dipper/internal/rules/rank"
	"github.com/dipper/dipper/internal/store/index"
)

// These bound the work of one Ask, whatever the size of the project.
const (
	// mostPostings is how many rows are listed for all the terms together.
	mostPostings = 12000
	// mostByWords is how many of them are read and ranked, and mostUnasked how many
	// where only the clearest matches are wanted.
	mostByWords = 75
	mostUnasked = 50
	// mostBytes is how much text is read before the remaining rows are passed over.
	mostBytes = 6 << 20
)

// A gathering is the candidates for one Ask, before they are read.
type gathering struct {
	Ask
	view     *index.View
	question rank.Question
	// rows may name a candidate more than once. Those taken for their words are last, the likeliest first.
	rows []index.Row
	// called has the cards that the question names.
	called []index.Row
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
	g.byName()
	g.byFiles()
	g.byPlan()
	g.byWords()
	return g
}

// byName takes the cards whose id, callsign or alias is the question or a word of it.
func (g *gathering) byName() {
	const mostNames, longest = 12, 80
	var names []string
	if whole := strings.TrimSpace(g.Text); whole != "" && len(whole) <= longest && !g.Unasked {
		names = append(names, whole)
	}
	for field := range strings.FieldsSeq(g.Text) {
		name := strings.TrimPrefix(strings.Trim(field, "\"'`()[]<>.,:;!?"), "card:")
		// An alias may be a plain word or a number, which in a sentence is not meant as a name.
		looksLikeName := strings.ContainsAny(name, "-#0123456789") && strings.ContainsFunc(name, func(r rune) bool { return r == '#' || unicode.IsLetter(r) })
		if looksLikeName && len(name) <= longest && len(names) < mostNames && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	for _, name := range names {
		g.called = append(g.called, g.view.Called(name)...)
	}
	g.rows = append(g.rows, g.called...)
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
	most := mostUnasked
	if !g.Unasked {
		most = mostByWords
		g.addKin(weights)
	}
	g.favourLessons(weights)
	g.rows = append(g.rows, lists.Heaviest(weights, max(most, g.Limit))...)
	g.byCommonWords(common)
}

// favourLessons raises the weights of the newest dead ends and decisions. They are
// short, so long texts that have more of the words by chance would crowd them out.
func (g *gathering) favourLessons(weights map[index.Row]float64) {
	const mostLessons, favour = 1000, 2
	if len(weights) <= mostUnasked {
		return
	}
	lessons, _ := g.view.Having(nil, []string{index.LessonTag}, mostLessons)
	for _, row := range lessons {
		if weights[row] > 0 {
			weights[row] *= favour
		}
	}
}

// addKin weighs the rows that have kin of the terms which few rows have themselves.
// Any other term has brought candidates enough.
func (g *gathering) addKin(weights map[index.Row]float64) {
	const few, mostTerms, mostRows, share = 5, 6, 100, 0.3
	asked := 0
	for i, term := range g.question.Words.Terms {
		if g.question.Having[i] >= few || asked == mostTerms {
			continue
		}
		asked++
		for _, row := range g.view.HavingKin(term, g.Kinds, mostRows) {
			weights[row] += share * g.question.Weight(i)
		}
	}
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
