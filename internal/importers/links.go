package importers

import (
	"slices"

	"github.com/dipper/dipper/internal/cards"
	"github.com/dipper/dipper/internal/memory/event"
)

// link turns the keys in each record's links into ids. A link that Dipper
// cannot hold is kept on the card as text, and reported.
func (p *planner) link(items []*item) {
	byKey, byOrder := map[string]*item{}, map[int]*item{}
	for _, it := range items {
		// A star of this project was exported as an issue, and is no card here.
		if it.shape == asCard && (!it.native || p.project.Graph().Node(it.subject).Status != "") {
			byKey[it.key], byOrder[it.order] = it, it
		}
	}
	// find also knows the cards of an earlier import of the same source.
	find := func(key string) (id string, node cards.Node) {
		if other := byKey[key]; other != nil {
			// An older export must not bring back a link to what has been retired since.
			if now := p.project.Graph().Node(other.subject); other.stale && now.Status != "" {
				return other.subject, now
			}
			return other.subject, cards.Node{Status: other.status, Retired: other.retired != ""}
		}
		if _, known := p.ledger.Marks[key]; known {
			return p.idOf(key), p.project.Graph().Node(p.idOf(key))
		}
		return "", cards.Node{}
	}

	var linked []*item
	for _, it := range items {
		parent, deps := it.content.Parent, event.Distinct(it.content.DependsOn)
		if it.under != nil && byOrder[it.under.order] != nil {
			parent = byOrder[it.under.order].key
		}
		it.content.Parent, it.content.DependsOn = "", nil
		if id, node := find(parent); node.Status != "" {
			it.content.Parent = id
		} else if parent != "" && it.shape == asCard {
			it.keep("missing parent", parent)
			p.warn(it, warnDangling, "its parent %s is no task of the source; the link is kept as text", parent)
		}
		for _, key := range deps {
			switch id, node := find(key); {
			case node.Status == "":
				it.keep("missing dependencies", key)
				p.warn(it, warnDangling, "it depends on %s, which is no task of the source; the link is kept as text", key)
			case node.Retired && node.Status != cards.Done && it.status != cards.Done && it.retired == "":
				it.keep("retired dependencies", key)
				p.warn(it, warnRetired, "it depends on %s, which is retired and would hold it back for ever; the link is kept as text", key)
			default:
				it.content.DependsOn = append(it.content.DependsOn, id)
			}
		}
		if it.shape == asCard {
			linked = append(linked, it)
		}
	}
	p.untangle(noCards{}, linked, func(it *item) *cards.Content { return &it.content })
}

// noCards is the graph of an empty project.
type noCards struct{}

func (noCards) Node(string) cards.Node   { return cards.Node{} }
func (noCards) Children(string) []string { return nil }

// A tangle is a graph from which links are being cut.
type tangle struct {
	*planner
	base    cards.Graph
	graph   cards.Plan
	items   map[string]*item
	content func(*item) *cards.Content
}

// untangle cuts links that items would add to base, until they make no cycle.
func (p *planner) untangle(base cards.Graph, items []*item, content func(*item) *cards.Content) {
	t := tangle{p, base, cards.NewPlan(base), map[string]*item{}, content}
	ids := make([]string, len(items))
	for i, it := range items {
		ids[i], t.items[it.subject] = it.subject, it
		t.graph.Link(it.subject, *content(it))
	}
	for cut := true; cut; {
		cyclic := cards.Cyclic(t.graph, ids...)
		// The order is the source's, so that the same links go in any project.
		ids = slices.DeleteFunc(ids, func(id string) bool {
			_, found := slices.BinarySearch(cyclic, id)
			return !found
		})
		cut = t.round(ids)
	}
}

// round cuts a link of one cycle through each card, and reports whether it cut any.
func (t tangle) round(ids []string) (cut bool) {
	// A search that finds nothing has walked the whole graph, and one cut can
	// free every card. After a few, it is cheaper to ask again which are left.
	misses := 0
	for _, id := range ids {
		cycle := cards.Cycle(t.graph, id)
		if cycle != nil {
			cut = t.cut(cycle) || cut
		} else if misses++; cut && misses > 8 && misses > len(ids)/100 {
			break
		}
	}
	return cut
}

// cut removes the new link of a cycle that is missed least: a dependency that
// the family implies, then one of finished work, then any, then a parent.
func (t tangle) cut(cycle []string) bool {
	const implied, finished, dependency, parent, none = 0, 1, 2, 3, 4
	best, from, to := none, "", ""
	consider := func(a, b string) {
		it, cost := t.items[a], none
		switch old, now := t.base.Node(a), t.graph.Node(a); {
		case it == nil:
		case !slices.Contains(now.DependsOn, b) || slices.Contains(old.DependsOn, b):
			if now.Parent == b && old.Parent != b {
				cost = parent
			}
		case t.graph.Node(b).Parent == a || len(cycle) < 100 && slices.Contains(cards.Ancestors(t.graph, b), a):
			cost = implied
		case it.status == cards.Done || it.retired != "":
			cost = finished
		default:
			cost = dependency
		}
		if cost < best {
			best, from, to = cost, a, b
		}
	}
	for i := range len(cycle) - 1 {
		consider(cycle[i], cycle[i+1])
		if t.graph.Node(cycle[i+1]).Parent == cycle[i] {
			consider(cycle[i+1], cycle[i])
		}
	}
	if best == none {
		return false // A merge made this cycle, and the inbox has it.
	}

	it := t.items[from]
	c, other := t.content(it), t.name(to)
	switch best {
	case implied:
		t.warn(it, warnCycle, "it depends on its own child %s; a parent waits for its children anyway, so the link is dropped", other)
	case parent:
		c.Parent = t.base.Node(from).Parent
		t.warn(it, warnCycle, "its parent %s would close the cycle %s, so the link is kept as text", other, cards.Path(cycle, t.name))
	default:
		t.warn(it, warnCycle, "its dependency on %s would close the cycle %s, so the link is kept as text", other, cards.Path(cycle, t.name))
	}
	if best != parent {
		c.DependsOn = event.Without(c.DependsOn, []string{to})
	}
	if best != implied {
		it.keep("links cut from a cycle", other)
	}
	t.graph.Link(from, *c)
	return true
}

func (t tangle) name(id string) string {
	if it := t.items[id]; it != nil {
		return it.content.Aliases[0]
	}
	return cards.Callsign(id)
}
