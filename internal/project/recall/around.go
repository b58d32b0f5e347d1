package recall

import (
	"slices"

	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/base/scope"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/rank"
	"github.com/dipper/dipper/internal/store/index"
)

// These bound the candidates that are taken for their files or their place in the plan.
const (
	// MostPaths is how many of an Ask's paths are looked for.
	MostPaths = 40
	// mostTouches is how many links are followed for all the paths together.
	mostTouches = 400
	// mostByFiles is how many subjects are taken for their own links.
	mostByFiles = 40
	// mostCards is how many cards are taken with what was learned on them, and
	// mostOfCard how many notes of a kind each brings.
	mostCards  = 12
	mostOfCard = 4
)

// byFiles takes what is linked to the paths, and what was learned on the cards that are.
func (g *gathering) byFiles() {
	paths := g.Paths[:min(len(g.Paths), MostPaths)]
	g.question.Paths = len(paths)
	for _, asked := range paths {
		limit := min(mostTouches/len(paths), mostTouches/4)
		g.linkNamed(asked, g.view.Naming(asked, limit))
		g.linkChanged(asked, g.view.Changing(asked, limit))
		g.linkChanged(asked, slices.DeleteFunc(slices.Clone(g.NamedWork), func(t index.Touch) bool { return !scope.Covers(asked, t.Path) }))
	}
	g.rows = append(g.rows, bestLinked(g.question, g.ownLinks, max(mostByFiles, g.Limit))...)
	for _, id := range bestLinked(g.question, g.cardLinks, mostCards) {
		g.takeCard(id)
	}
}

func (g *gathering) linkNamed(asked string, touches []index.Touch) {
	// Notes and cards are counted apart, so that many cards on a file do not bury its one note.
	laterNotes, laterCards := map[string]int{}, map[string]int{}
	for _, t := range touches {
		switch {
		case t.IsCard:
			g.cardLinks[t.Card] = append(g.cardLinks[t.Card], rank.Link{Asked: asked, Path: t.Path, Via: rank.OfCard, Later: laterCards[t.Path]})
			laterCards[t.Path]++
		case t.IsRule:
			g.ownLinks[t.Row] = append(g.ownLinks[t.Row], rank.Link{Asked: asked, Path: t.Path, Via: rank.Ruled})
		default:
			g.ownLinks[t.Row] = append(g.ownLinks[t.Row], rank.Link{Asked: asked, Path: t.Path, Via: rank.Named, Later: laterNotes[t.Path]})
			laterNotes[t.Path]++
		}
	}
}

// linkChanged gives a commit's files to its card, or to its own record if it has none.
func (g *gathering) linkChanged(asked string, touches []index.Touch) {
	linked := map[string]bool{}
	later := 0
	for _, t := range touches {
		if linked[t.Card] {
			continue
		}
		link := rank.Link{Asked: asked, Path: t.Path, Via: rank.Changed, Later: later}
		later++
		if t.Card == "" {
			g.ownLinks[t.Row] = append(g.ownLinks[t.Row], link)
			continue
		}
		linked[t.Card] = true
		g.cardLinks[t.Card] = append(g.cardLinks[t.Card], link)
	}
}

func bestLinked[K index.Row | string](q rank.Question, links map[K][]rank.Link, n int) []K {
	scores := make(map[K]float64, len(links))
	for key, its := range links {
		scores[key] = q.FileScore(its)
	}
	return lists.Heaviest(scores, n)
}

func (g *gathering) linksOf(m index.Memo) []rank.Link {
	return slices.Concat(g.ownLinks[m.Row], g.cardLinks[m.Card])
}

// takeCard takes a card and what was learned on it.
func (g *gathering) takeCard(id string) {
	if len(g.Kinds) == 0 || slices.Contains(g.Kinds, card.SubjectKind) {
		g.rows = append(g.rows, g.view.RowOfCard(id))
	}
	g.rows = append(g.rows, g.view.LearnedOn(id, mostOfCard)...)
}

// byPlan takes the card that is worked and the nearest of those around it.
func (g *gathering) byPlan() {
	if g.Card == "" {
		return
	}
	tie := func(t rank.Tie, ids ...string) {
		for _, id := range ids {
			if id == "" || g.ties[id] != rank.Untied {
				continue
			}
			g.ties[id] = t
			if len(g.ties) <= mostCards {
				g.takeCard(id)
			}
		}
	}
	nodeOf := func(id string) card.Node {
		c, _ := index.Cards().Get(g.view, id)
		return c.Node()
	}
	const mostAncestors, mostChildren = 4, 100
	own := nodeOf(g.Card)
	tie(rank.Own, g.Card)
	tie(rank.Dependency, own.DependsOn...)
	above := own.Parent
	for i := 0; i < mostAncestors && above != ""; i++ {
		tie(rank.Ancestor, above)
		above = nodeOf(above).Parent
	}
	tie(rank.Child, g.view.NewestChildren(g.Card, mostChildren)...)
	tie(rank.Sibling, g.view.NewestChildren(own.Parent, mostChildren)...)
}
