package briefing

import (
	"cmp"
	"maps"
	"slices"

	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/base/words"
	"github.com/dipper/dipper/internal/rules/note"
	"github.com/dipper/dipper/internal/rules/rank"
	"github.com/dipper/dipper/internal/store/index"
)

// A brief cannot afford a whole recall. These bound its search by words, which
// looks at dead ends and decisions alone.
const (
	// mostTerms is how many of the words of a card's title and purpose are looked for.
	mostTerms = 12
	// mostHaving is how many notes are listed for each. A word that more have tells little.
	mostHaving = 30
	// mostRead is how many notes are then read, and mostByWords how many of them are taken.
	mostRead, mostByWords = 24, 8
)

// byWords finds the dead ends and decisions that share more of the card's words than chance would.
func (c *circle) byWords() {
	title := c.card.Title.Value()
	q := rank.Question{Words: words.Ask(title + "\n" + text.Clip(c.card.Purpose.Value(), 400))}
	if q.Words.Vague {
		return
	}
	terms := q.Words.Terms[:min(len(q.Words.Terms), mostTerms)]
	rows, having := c.lessonsHaving(terms)
	if len(rows) == 0 {
		return
	}
	q.Having = having
	q.Texts = c.deadEndCount + index.Notes().Count(c.view, index.Filter{Tag: string(note.Decision)})

	titleTerms := len(words.Ask(title).Terms)
	surprise := map[string]float64{}
	for _, kind := range []note.Kind{note.DeadEnd, note.Decision} {
		for _, n := range c.view.NotesIn(rows, kind, index.Page{}) {
			surprise[n.ID] = rank.Surprise(q, titleTerms, n.Text)
			if surprise[n.ID] > 0 && n.Card != c.card.ID {
				c.sameWords = append(c.sameWords, n)
			}
		}
	}
	slices.SortStableFunc(c.sameWords, func(a, b note.Note) int { return cmp.Compare(surprise[b.ID], surprise[a.ID]) })
	c.sameWords = c.sameWords[:min(len(c.sameWords), mostByWords)]
}

// lessonsHaving returns the dead ends and decisions that have the most of the rare
// ones among terms, and how many have each term.
func (c *circle) lessonsHaving(terms []words.Term) (best []index.Row, having []int) {
	weights := map[index.Row]float64{}
	for i := range terms {
		rows, total := c.view.Having(terms[i:i+1], []string{index.LessonTag}, mostHaving)
		having = append(having, total)
		if len(rows) == mostHaving {
			continue
		}
		for _, row := range rows {
			weights[row] += 1 + 1/float64(total)
		}
	}
	best = slices.SortedFunc(maps.Keys(weights), func(a, b index.Row) int {
		return cmp.Or(cmp.Compare(weights[b], weights[a]), cmp.Compare(b, a))
	})
	return best[:min(len(best), mostRead)], having
}
