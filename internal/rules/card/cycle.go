package card

import (
	"slices"
	"strings"
)

// A moment is the start or the finish of a card. A cycle is a set of moments
// that wait for each other, so that none can come. Telling the two apart finds
// the child that depends on its parent, and the parent that depends on its
// child, and lets siblings depend on each other.
type moment struct {
	card   string
	finish bool
}

func (m moment) waitsFor(g Graph) []moment {
	var next []moment
	if m.finish {
		next = append(next, moment{m.card, false})
		for _, child := range g.Children(m.card) {
			next = append(next, moment{child, true})
		}
		return next
	}
	n := g.Node(m.card)
	for _, dep := range n.DependsOn {
		next = append(next, moment{dep, true})
	}
	if n.Parent != "" {
		next = append(next, moment{n.Parent, false})
	}
	return next
}

// Cyclic returns, in order of id, the cards that lie on a cycle which can be
// reached from the given ones. It takes linear time.
func Cyclic(g Graph, from ...string) []string {
	// This is Tarjan's search for strongly connected components.
	type mark struct {
		order, low int
		stacked    bool
	}
	marks := map[moment]*mark{}
	var stack []moment
	var cyclic []string
	var visit func(moment) *mark
	visit = func(m moment) *mark {
		if known, ok := marks[m]; ok {
			return known
		}
		own := &mark{len(marks), len(marks), true}
		base := len(stack)
		marks[m], stack = own, append(stack, m)
		selfish := false
		for _, next := range m.waitsFor(g) {
			selfish = selfish || next == m
			if other := visit(next); other.stacked {
				own.low = min(own.low, other.low)
			}
		}
		if own.low == own.order {
			for _, member := range stack[base:] {
				marks[member].stacked = false
				if selfish || len(stack) > base+1 {
					cyclic = append(cyclic, member.card)
				}
			}
			stack = stack[:base]
		}
		return own
	}
	for _, id := range from {
		visit(moment{id, true})
	}
	slices.Sort(cyclic)
	return slices.Compact(cyclic)
}

// Cycle returns a shortest cycle from a card back to itself, or nil if it lies on none.
func Cycle(g Graph, id string) []string {
	for _, origin := range []moment{{id, false}, {id, true}} {
		cameFrom := map[moment]moment{}
		for queue := []moment{origin}; len(queue) > 0; queue = queue[1:] {
			for _, next := range queue[0].waitsFor(g) {
				if _, seen := cameFrom[next]; !seen {
					cameFrom[next] = queue[0]
					queue = append(queue, next)
				}
			}
			if last, closed := cameFrom[origin]; closed {
				var path []string
				for m := last; m != origin; m = cameFrom[m] {
					path = append(path, m.card)
				}
				path = append(path, id)
				slices.Reverse(path)
				path = slices.Compact(path)
				if len(path) == 1 || path[len(path)-1] != id {
					path = append(path, id)
				}
				return path
			}
		}
	}
	return nil
}

// Path writes a cycle, with each card called what name calls it. The middle of
// a very long one is left out.
func Path(cycle []string, name func(id string) string) string {
	const ends = 12
	var names []string
	for i, id := range cycle {
		switch {
		case i < ends || i >= len(cycle)-ends:
			names = append(names, name(id))
		case i == ends:
			names = append(names, "…")
		}
	}
	return strings.Join(names, " -> ")
}
