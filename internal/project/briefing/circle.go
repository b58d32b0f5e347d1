package briefing

import (
	"slices"

	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/project/recall"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/rules/note"
	"github.com/dipper/dipper/internal/store/index"
)

// These bound what a brief takes from other cards, whatever the size of the project.
const (
	// mostRelatives is how many of a card's children, and of its siblings, are asked.
	mostRelatives = 200
	// mostTouches is how many notes and cards are looked at for all of a card's paths.
	mostTouches = 1000
)

// A circle is a card with all that bears on it: the cards around it in the plan,
// and what shares its paths or its words.
type circle struct {
	view  *index.View
	card  card.Card
	paths []string
	// ancestors run from the parent upwards.
	ancestors []string
	// dependencies has also the children of those, who did their work.
	dependencies []string
	// family is the card's children and siblings.
	family []string
	// samePaths is the other cards, retired ones too, whose paths or commits meet its paths.
	samePaths []string
	// naming is the notes whose own paths do.
	naming []index.Row
	// sameWords is the dead ends and decisions that share enough of its words.
	sameWords []note.Note
	// deadEndCount is how many dead ends the project has in all.
	deadEndCount int
}

func circleOf(v *index.View, c card.Card) *circle {
	around := &circle{view: v, card: c, paths: c.Paths.Values(), ancestors: card.Ancestors(v.Graph(), c.ID)}
	around.byPlan()
	around.byPaths()
	around.deadEndCount = index.Notes().Count(v, index.Filter{Tag: string(note.DeadEnd)})
	around.byWords()
	return around
}

func (c *circle) byPlan() {
	for i, d := range card.Dependencies(c.view.Graph(), c.card.ID) {
		c.dependencies = append(c.dependencies, d.ID)
		if i < project.Few {
			c.dependencies = append(c.dependencies, c.view.NewestChildren(d.ID, project.Few)...)
		}
	}
	children := c.view.Graph().Children(c.card.ID)
	c.family = slices.Clone(children[max(0, len(children)-mostRelatives):])
	if len(c.ancestors) > 0 {
		c.family = append(c.family, c.view.NewestChildren(c.ancestors[0], mostRelatives)...)
	}
	c.family = event.Without(c.family, []string{c.card.ID})
}

func (c *circle) byPaths() {
	// The whole checkout says nothing of any one file.
	paths := event.Without(c.paths, []string{"."})
	paths = paths[:min(len(paths), recall.MostPaths)]
	for _, path := range paths {
		limit := mostTouches / len(paths)
		for _, t := range c.view.Naming(path, limit) {
			if t.IsCard {
				c.samePaths = append(c.samePaths, t.Card)
			} else {
				c.naming = append(c.naming, t.Row)
			}
		}
		for _, t := range c.view.Changing(path, min(limit, mostRelatives)) {
			c.samePaths = append(c.samePaths, t.Card)
		}
	}
	c.samePaths = event.Without(event.Distinct(c.samePaths), []string{c.card.ID, ""})
}

// aboutPaths returns up to limit notes of a kind that name the card's paths, and
// then as many that cards with the same paths have.
func (c *circle) aboutPaths(kind note.Kind, limit int) []note.Note {
	page := index.Page{Limit: limit}
	ofCards := slices.DeleteFunc(c.view.NotesOn(c.samePaths, kind, page), note.Note.Scoped)
	return append(c.view.NotesIn(c.naming, kind, page), ofCards...)
}

// lessons returns the dead ends or the decisions that reach the card from beyond
// its own line, the closest first. Each way gives up to limit, and its family, which
// may be a whole release's work, at most a few.
func (c *circle) lessons(kind note.Kind, limit int) []note.Note {
	return slices.Concat(
		c.view.NotesOn(c.dependencies, kind, index.Page{Limit: limit}),
		c.aboutPaths(kind, limit),
		slices.DeleteFunc(slices.Clone(c.sameWords), func(n note.Note) bool { return n.Kind != kind }),
		c.view.NotesOn(c.family, kind, index.Page{Limit: min(limit, project.Few)}),
	)
}
