package importers

import (
	"slices"

	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/event"
)

// noCards is the graph of an empty project.
type noCards struct{}

func (noCards) Node(string) card.Node    { return card.Node{} }
func (noCards) Children(string) []string { return nil }

// A tangle is a graph from which links are being cut.
type tangle struct {
	*planner
	base    card.Graph
	graph   card.Plan
	items   map[string]*item
	content func(*item) *card.Content
	// dropped holds the dependencies that were cut and are still in graph, by the
	// card that has them. They leave it together, since a card may have thousands.
	dropped map[*item][]string
}

// untangle cuts links that items would add to base, until they make no cycle.
// It goes in the source's order, so that the same links go in any project.
func (p *planner) untangle(base card.Graph, items []*item, content func(*item) *card.Content) {
	t := tangle{p, base, card.NewPlan(base), make(map[string]*item, len(items)), content, map[*item][]string{}}
	ids := make([]string, len(items))
	for i, it := range items {
		ids[i], t.items[it.subject] = it.subject, it
		t.graph.Link(it.subject, *content(it))
	}
	for _, it := range items {
		t.cutWithinFamily(it)
	}
	for whole := false; !whole; {
		whole = card.Untangle(t.graph, ids, t.cut)
		for _, it := range items {
			t.settle(it)
		}
	}
}

// reach is how many links are looked at to judge one. It keeps the whole linear.
const reach = 32

// cutWithinFamily cuts a card's dependencies on its own descendants and
// ancestors. Each is a cycle by itself, so no other link should go for it.
func (t tangle) cutWithinFamily(it *item) {
	for _, other := range t.content(it).DependsOn {
		switch step := (card.Wait{From: it.subject, To: other}); {
		case t.isBelow(other, it.subject) && t.cost(step) != fixed:
			t.warn(it, warnCycle, "it depends on its own child %s; a parent waits for its children anyway, so the link is dropped", t.name(other))
			t.dropped[it] = append(t.dropped[it], other)
		case t.isBelow(it.subject, other) && t.cost(step) != fixed:
			t.drop(it, other, []card.Wait{step, {From: other, To: it.subject}})
		}
	}
	t.settle(it)
}

func (t tangle) isBelow(id, ancestor string) bool {
	for range reach {
		id = t.graph.Node(id).Parent
		if id == "" || id == ancestor {
			break
		}
	}
	return id == ancestor
}

// A cost says how much a link would be missed.
type cost int

const (
	finishedWork cost = iota // a dependency of a card that is done or retired
	openWork                 // any other dependency
	family                   // a parent
	fixed                    // a link that the project has already
)

func (t tangle) cost(step card.Wait) cost {
	if step.Child != "" {
		if t.graph.Node(step.Child).Parent != t.base.Node(step.Child).Parent {
			return family
		}
		return fixed
	}
	switch it := t.items[step.From]; {
	case it == nil || slices.Contains(t.base.Node(step.From).DependsOn, step.To):
		return fixed
	case it.status == card.Done || it.retired != "":
		return finishedWork
	}
	return openWork
}

// cut removes the link near the end of a cycle that is missed least, and
// returns its place.
func (t tangle) cut(cycle []card.Wait) int {
	chosen, least := -1, fixed
	for i := len(cycle) - 1; i >= 0 && (len(cycle)-i <= reach || least > openWork); i-- {
		if c := t.cost(cycle[i]); c <= least && c != fixed {
			chosen, least = i, c
		}
	}
	switch least {
	case fixed: // A merge made this cycle, and the inbox has it.
	case family:
		t.orphan(t.items[cycle[chosen].Child], cycle)
	default:
		t.drop(t.items[cycle[chosen].From], cycle[chosen].To, cycle)
	}
	return chosen
}

func (t tangle) drop(it *item, dependency string, cycle []card.Wait) {
	t.warn(it, warnCycle, "its dependency on %s would close the cycle %s, so the link is kept as text", t.name(dependency), t.path(cycle))
	t.dropped[it] = append(t.dropped[it], dependency)
	it.cut = append(it.cut, t.name(dependency))
}

func (t tangle) orphan(it *item, cycle []card.Wait) {
	c := t.content(it)
	t.warn(it, warnCycle, "its parent %s would close the cycle %s, so the link is kept as text", t.name(c.Parent), t.path(cycle))
	it.cut = append(it.cut, t.name(c.Parent))
	c.Parent = t.base.Node(it.subject).Parent
	t.graph.Link(it.subject, *c)
}

// settle takes out of a card, all at once, the dependencies that were cut.
func (t tangle) settle(it *item) {
	if dropped := t.dropped[it]; dropped != nil {
		c := t.content(it)
		c.DependsOn = event.Without(c.DependsOn, dropped)
		t.graph.Link(it.subject, *c)
		delete(t.dropped, it)
	}
	it.keep("links cut from a cycle", it.cut...)
	it.cut = nil
}

// path writes a cycle. Only the ends of a long one are shown, so only they are copied.
func (t tangle) path(cycle []card.Wait) string {
	if len(cycle) > 2*reach {
		cycle = slices.Concat(cycle[:reach], cycle[len(cycle)-reach:])
	}
	ids := []string{cycle[0].From}
	for _, step := range cycle {
		ids = append(ids, step.To)
	}
	return card.Path(ids, t.name)
}

func (t tangle) name(id string) string {
	if it := t.items[id]; it != nil {
		return it.content.Aliases[0]
	}
	return card.Callsign(id)
}
