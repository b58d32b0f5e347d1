package index

import (
	"slices"

	"github.com/dipper/dipper/internal/cards"
)

// graph answers for the links between cards, reading each card once.
type graph struct {
	view     *View
	nodes    map[string]cards.Node
	children map[string][]string
}

// Graph returns the parents and dependencies of the project's cards.
func (v *View) Graph() cards.Graph {
	if v.graph == nil {
		v.graph = &graph{v, map[string]cards.Node{}, map[string][]string{}}
	}
	return v.graph
}

func (g *graph) Node(id string) cards.Node {
	n, ok := g.nodes[id]
	if !ok {
		var deps []byte
		g.view.row("SELECT status, retired, parent, depends_on FROM cards WHERE id = ?", id)(&n.Status, &n.Retired, &n.Parent, &deps)
		n.DependsOn = decode[[]string](g.view, deps)
		g.nodes[id] = n
	}
	return n
}

func (g *graph) Children(id string) []string {
	ids, ok := g.children[id]
	if !ok {
		ids = column[string](g.view, "SELECT id FROM cards WHERE parent = ? ORDER BY clock, id", id)
		g.children[id] = ids
	}
	return ids
}

// Dependents returns the ids of the cards that name this one in dependsOn.
func (v *View) Dependents(id string) []string {
	return column[string](v, "SELECT id FROM keys CROSS JOIN subjects USING (sid) WHERE key = ? ORDER BY keys.clock, id", dependentKey(id))
}

// Awaited reports whether any card depends on this one or on an ancestor of it.
// If none does, a childless card there lies on no cycle, however long the chain
// of its own dependencies.
func (v *View) Awaited(id string) bool {
	return slices.ContainsFunc(append(cards.Ancestors(v.Graph(), id), id), func(card string) bool {
		var one int
		return v.row("SELECT 1 FROM keys WHERE key = ? LIMIT 1", dependentKey(card))(&one)
	})
}

// Below returns the given cards and all their descendants.
func (v *View) Below(ids ...string) []string {
	seen := map[string]bool{}
	var all []string
	for queue := slices.Clone(ids); len(queue) > 0; queue = queue[1:] {
		if id := queue[0]; !seen[id] {
			all, seen[id] = append(all, id), true
			queue = append(queue, v.Graph().Children(id)...)
		}
	}
	return all
}

// Families returns the id of each family's topmost card, in order of work.
func (v *View) Families() []string {
	return column[string](v, "SELECT id FROM cards WHERE id = family ORDER BY stage, place, priority, clock, id")
}
