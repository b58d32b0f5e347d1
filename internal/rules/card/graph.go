package card

import (
	"fmt"
	"slices"
)

// A Node is as much of a card as the rules between cards need. Its Status is
// empty if there is no such card.
type Node struct {
	Status    Status
	Retired   bool
	Parent    string
	DependsOn []string
	// Deferred is true while the card's own deferral holds. Only a Graph, which knows the time, sets it.
	Deferred bool
}

// Node returns the card's place among the others.
func (c Card) Node() Node {
	return Node{Status: c.Status(), Retired: c.IsRetired(), Parent: c.Parent.Value(), DependsOn: c.DependsOn.Values()}
}

// Open reports whether the card is unfinished work.
func (n Node) Open() bool { return n.Status != "" && n.Status != Done && !n.Retired }

// A Graph answers for the cards of a project, by id. A merge can leave it with
// cycles and dangling links, and every rule here copes with both.
type Graph interface {
	Node(id string) Node
	Children(id string) []string
}

// Ancestors returns a card's parent, that card's parent, and so on.
func Ancestors(g Graph, id string) []string {
	var line []string
	seen := map[string]bool{id: true}
	for p := g.Node(id).Parent; p != "" && !seen[p] && g.Node(p).Status != ""; p = g.Node(p).Parent {
		line, seen[p] = append(line, p), true
	}
	return line
}

// A Dependency is a card that another waits for.
type Dependency struct {
	ID   string
	Node Node
	// Via is the ancestor from which the dependency is inherited, if it is.
	Via string
}

// String says why the dependency holds work back.
func (d Dependency) String() string {
	state := string(d.Node.Status)
	switch {
	case state == "":
		state = "missing from this store"
	case d.Node.Retired:
		state = "retired, not done"
	}
	if d.Via != "" {
		return fmt.Sprintf("%s (through %s) is %s", Callsign(d.ID), Callsign(d.Via), state)
	}
	return Callsign(d.ID) + " is " + state
}

// Dependencies returns a card's own dependencies, then its ancestors'.
func Dependencies(g Graph, id string) []Dependency {
	var all []Dependency
	seen := map[string]bool{}
	for i, owner := range append([]string{id}, Ancestors(g, id)...) {
		for _, dep := range g.Node(owner).DependsOn {
			d := Dependency{ID: dep, Node: g.Node(dep)}
			if i > 0 {
				d.Via = owner
			}
			if !seen[dep] {
				all, seen[dep] = append(all, d), true
			}
		}
	}
	return all
}

// Unfinished returns those of a card's Dependencies that are not done.
func Unfinished(g Graph, id string) []Dependency {
	return slices.DeleteFunc(Dependencies(g, id), func(d Dependency) bool { return d.Node.Status == Done })
}

// A Survey answers what follows from a card's ancestry. It remembers each
// answer, so that asking about every card takes linear time.
type Survey struct {
	graph Graph
	known map[string]lineage
}

type lineage struct {
	family string
	// waiting is true if the card or an ancestor is deferred, or has an unfinished dependency.
	waiting bool
}

// NewSurvey returns a Survey of g, which must not change while it is used.
func NewSurvey(g Graph) Survey { return Survey{g, map[string]lineage{}} }

// Family returns a card's topmost ancestor, which may be the card itself. In a
// cycle of parents it is the member with the lowest id.
func (s Survey) Family(id string) string { return s.lineage(id).family }

// Ready reports whether work on a card can start: it is planned, not retired,
// has no unfinished child, its own and its ancestors' dependencies are done, and
// none of them is deferred.
func (s Survey) Ready(id string) bool {
	n := s.graph.Node(id)
	return n.Status == Planned && !n.Retired && !s.lineage(id).waiting &&
		!slices.ContainsFunc(s.graph.Children(id), func(child string) bool { return s.graph.Node(child).Open() })
}

func (s Survey) waits(id string) bool {
	n := s.graph.Node(id)
	return n.Deferred || slices.ContainsFunc(n.DependsOn, func(dep string) bool { return s.graph.Node(dep).Status != Done })
}

func (s Survey) lineage(id string) lineage {
	var path []string
	at := map[string]int{}
	top, found := s.known[id]
	for next := id; !found; top, found = s.known[next] {
		if i, looped := at[next]; looped {
			top = lineage{slices.Min(path[i:]), slices.ContainsFunc(path[i:], s.waits)}
			break
		}
		at[next], path = len(path), append(path, next)
		parent := s.graph.Node(next).Parent
		if parent == "" || s.graph.Node(parent).Status == "" {
			top = lineage{family: next}
			break
		}
		next = parent
	}
	for _, card := range slices.Backward(path) {
		top.waiting = top.waiting || s.waits(card)
		s.known[card] = top
	}
	return top
}

// A Plan is a Graph with changes that have not been written yet.
type Plan struct {
	base     Graph
	nodes    map[string]Node
	children map[string][]string
}

// NewPlan returns a Plan that starts out equal to base.
func NewPlan(base Graph) Plan { return Plan{base, map[string]Node{}, map[string][]string{}} }

// Link gives a card, new or not, the parent and dependencies of content.
func (p Plan) Link(id string, content Content) {
	n := p.Node(id)
	if n.Status == "" {
		n.Status = Planned
	}
	if content.Parent != n.Parent {
		p.children[content.Parent] = append(p.children[content.Parent], id)
	}
	n.Parent, n.DependsOn = content.Parent, content.DependsOn
	p.nodes[id] = n
}

// Node implements Graph.
func (p Plan) Node(id string) Node {
	if n, ok := p.nodes[id]; ok {
		return n
	}
	return p.base.Node(id)
}

// Children implements Graph.
func (p Plan) Children(id string) []string {
	return slices.DeleteFunc(slices.Concat(p.base.Children(id), p.children[id]), func(child string) bool {
		n, changed := p.nodes[child]
		return changed && n.Parent != id
	})
}
