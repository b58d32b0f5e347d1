package index

import (
	"fmt"
	"slices"

	"github.com/dipper/dipper/internal/rules/card"
)

// graph answers for the links between cards, reading each card once.
type graph struct {
	view     *View
	rows     map[string]cardRow
	children map[string][]string
	// whole is true once every card has been read.
	whole bool
}

// A cardRow is a card's row in the table that lists are drawn from.
type cardRow struct {
	listed
	stage  stage
	family string
}

func (r cardRow) exists() bool { return r.node.Status != "" }

// Graph returns the parents and dependencies of the project's cards.
func (v *View) Graph() card.Graph { return v.links() }

func (v *View) links() *graph {
	if v.graph == nil {
		v.graph = &graph{view: v, rows: map[string]cardRow{}, children: map[string][]string{}}
	}
	return v.graph
}

// read remembers the cards that a clause selects, and returns their ids.
func (g *graph) read(clause string, args ...any) (ids []string) {
	const columns = "SELECT id, sid, clock, status, retired, parent, depends_on, tranche, priority, stage, family, wakes, arrived_blocked FROM cards "
	for scan := range g.view.rows(columns+clause, args...) {
		var id string
		var r cardRow
		var deps []byte
		if !scan(&id, &r.sid, &r.clock, &r.node.Status, &r.node.Retired, &r.node.Parent, &deps, &r.tranche, &r.priority, &r.stage, &r.family, &r.wakes, &r.arrivedBlocked) {
			break
		}
		if r.stage < 0 || r.stage >= 2*stageRetired {
			g.view.damaged(fmt.Errorf("card %s is at stage %d", id, r.stage))
			break
		}
		r.node.DependsOn = decode[[]string](g.view, deps)
		g.rows[id], ids = r, append(ids, id)
	}
	return ids
}

// readAll is for work that would ask about a good part of all cards.
func (g *graph) readAll() {
	clear(g.children)
	for _, id := range g.read("ORDER BY clock, id") {
		if parent := g.rows[id].node.Parent; parent != "" {
			g.children[parent] = append(g.children[parent], id)
		}
	}
	g.whole = true
}

func (g *graph) row(id string) cardRow {
	if _, ok := g.rows[id]; !ok && !g.whole && id != "" && g.read("WHERE id = ?", id) == nil {
		g.rows[id] = cardRow{}
	}
	return g.rows[id]
}

func (g *graph) Node(id string) card.Node {
	row := g.row(id)
	row.node.Deferred = row.wakes != 0 && row.wakes > g.view.meta.awake.from
	return row.node
}

func (g *graph) Children(id string) []string {
	ids, ok := g.children[id]
	if !ok && !g.whole {
		// The second half lets SQLite use the partial index.
		ids = column[string](g.view, "SELECT id FROM cards WHERE parent = ? AND parent != '' ORDER BY clock, id", id)
		g.children[id] = ids
	}
	return ids
}

// overlay shows changes that the table does not have yet, and returns the rows
// that it does have of the cards that really differ.
func (g *graph) overlay(changes map[string]listed) map[string]cardRow {
	before := make(map[string]cardRow, len(changes))
	left := map[string]bool{}
	for id, now := range changes {
		was := g.row(id)
		if was.equals(now) {
			continue
		}
		before[id], g.rows[id] = was, cardRow{listed: now}
		if from, to := was.node.Parent, now.node.Parent; from != to {
			left[from] = true
			if to != "" {
				g.children[to] = append(g.Children(to), id)
			}
		}
	}
	delete(left, "")
	for parent := range left {
		g.children[parent] = slices.DeleteFunc(g.Children(parent), func(child string) bool {
			_, changed := before[child]
			return changed && g.Node(child).Parent != parent
		})
	}
	return before
}

// Dependents returns the ids of the cards that name this one in dependsOn.
func (v *View) Dependents(id string) []string {
	return column[string](v, "SELECT id FROM keys CROSS JOIN subjects USING (sid) WHERE key = ? ORDER BY keys.clock, id", dependentKey(id))
}

// Awaited reports whether any card depends on this one or on an ancestor of it.
// If none does, a childless card there lies on no cycle, however long the chain
// of its own dependencies.
func (v *View) Awaited(id string) bool {
	return slices.ContainsFunc(append(card.Ancestors(v.Graph(), id), id), func(card string) bool {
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
