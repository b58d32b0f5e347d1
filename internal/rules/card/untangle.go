package card

// A Wait is one step of a cycle: a card waits for another.
type Wait struct {
	From, To string
	// Child is the lower of the two if one is the other's parent. It is empty if
	// From depends on To.
	Child string
}

// Untangle walks g once from the given cards, and hands cut each cycle that it
// meets. cut may choose a link of the cycle and return the place of its step, or
// else return -1; it must not keep the slice. The walk goes back to that step and
// on without the link, so it takes linear time if cut chooses near the end.
//
// It reports false if a card lost its parent. Cycles may then be left, and the
// graph, without the chosen links, needs another walk.
func Untangle(g Graph, from []string, cut func(cycle []Wait) int) (whole bool) {
	w := walk{graph: g, cut: cut, visits: make(map[moment]*visit, 2*len(from)), moved: map[string]bool{}}
	for _, id := range from {
		w.from(moment{id, true})
	}
	return len(w.moved) == 0
}

// A walk is a search in depth that goes on after a link is cut.
type walk struct {
	graph  Graph
	cut    func([]Wait) int
	visits map[moment]*visit
	// path leads to the present moment, and waits are its steps between cards.
	path  []*visit
	waits []Wait
	// moved holds the cards whose link to a parent was cut.
	moved map[string]bool
}

type visit struct {
	moment
	// next is what the moment waits for, less what is known to lead to no cycle.
	next []moment
	// onPath is true while the walk is below it, and waits is then the number of steps to it.
	onPath bool
	waits  int
}

func (w *walk) visit(m moment) *visit {
	v := w.visits[m]
	if v == nil {
		v = &visit{moment: m, next: m.waitsFor(w.graph)}
		w.visits[m] = v
	}
	return v
}

func (w *walk) enter(v *visit) {
	v.onPath, v.waits, w.path = true, len(w.waits), append(w.path, v)
}

// retreat leaves the moments that lie more than this many steps along the path.
func (w *walk) retreat(waits int) {
	for len(w.path) > 0 && w.path[len(w.path)-1].waits > waits {
		w.leave()
	}
}

func (w *walk) leave() {
	w.path[len(w.path)-1].onPath, w.path = false, w.path[:len(w.path)-1]
}

func (w *walk) from(root moment) {
	w.waits = w.waits[:0]
	for w.enter(w.visit(root)); len(w.path) > 0; {
		here := w.path[len(w.path)-1]
		if len(here.next) == 0 {
			w.leave()
			continue
		}
		next := w.visit(here.next[0])
		step := here.step(next.moment)
		if len(next.next) == 0 || w.moved[step.Child] {
			here.next = here.next[1:]
			continue
		}
		// Going from a card's finish to its own start is no step between cards.
		w.waits = w.waits[:here.waits]
		if !here.finish || next.finish {
			w.waits = append(w.waits, step)
		}
		if next.onPath {
			w.open(next.waits)
		} else {
			w.enter(next)
		}
	}
}

func (m moment) step(to moment) Wait {
	step := Wait{From: m.card, To: to.card}
	switch {
	case m.finish && to.finish:
		step.Child = to.card
	case !m.finish && !to.finish:
		step.Child = m.card
	}
	return step
}

// open has the cycle cut that starts at this step of the path.
func (w *walk) open(start int) {
	cycle := w.waits[start:]
	chosen := w.cut(cycle)
	if chosen >= 0 {
		w.retreat(start + chosen)
	}
	here := w.path[len(w.path)-1]
	here.next = here.next[1:]
	if chosen >= 0 && cycle[chosen].Child != "" {
		// The path may hold the same link in the other direction, so none of it stands.
		w.moved[cycle[chosen].Child] = true
		w.retreat(-1)
	}
}
