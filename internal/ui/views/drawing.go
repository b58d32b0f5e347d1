package views

import (
	"slices"

	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/store/index"
)

// A drawing is the ids of the cards that a constellation shows.
type drawing map[string]bool

// draw chooses up to limit cards. Work under way, the most urgent priority and
// ready work each have a turn first, so that a great deal of one does not hide
// the others. Then come the parents of those, the rest of the unfinished work,
// and what is done.
func (s selection) draw(limit int) drawing {
	d := drawing{}
	d.fill(limit, s.points[:s.named], anyPoint)
	d.fill(limit-limit/3, s.points, underWay)
	d.fill(min(limit, len(d)+limit/6), s.points, func(pt index.Point) bool { return pt.Priority == 0 && unfinishedPoint(pt) })
	d.fill(limit, s.points, func(pt index.Point) bool { return pt.Ready })
	d.fill(limit, s.points, underWay)
	d.fill(limit, s.ancestorsOf(d), anyPoint)
	d.fill(limit, s.points, unfinishedPoint)

	if !s.whole || !slices.ContainsFunc(s.points, unfinishedPoint) {
		d.fill(limit, s.points, anyPoint)
		return d
	}
	// Beside the project's unfinished work, done cards serve only to complete a family.
	for _, g := range s.groups {
		missing := len(g.points) - len(d.within(g))
		if missing < len(g.points) && len(d)+missing <= limit {
			d.fill(limit, g.points, anyPoint)
		}
	}
	return d
}

// fill adds the first of the points that are wanted, until d holds size cards.
func (d drawing) fill(size int, points []index.Point, wanted func(index.Point) bool) {
	for _, pt := range points {
		if len(d) >= size {
			return
		}
		if wanted(pt) {
			d[pt.ID] = true
		}
	}
}

// within returns the ids of those of a group's cards that are drawn, in its order.
func (d drawing) within(g familyGroup) []string {
	var ids []string
	for _, pt := range g.points {
		if d[pt.ID] {
			ids = append(ids, pt.ID)
		}
	}
	return ids
}

// ancestorsOf returns the selected ancestors of the drawn cards, each card's nearest first.
func (s selection) ancestorsOf(d drawing) []index.Point {
	unseen := map[string]index.Point{}
	for _, pt := range s.points {
		unseen[pt.ID] = pt
	}
	var ancestors []index.Point
	for _, pt := range s.points {
		if !d[pt.ID] {
			continue
		}
		for parent, ok := unseen[pt.Parent]; ok; parent, ok = unseen[parent.Parent] {
			delete(unseen, parent.ID)
			ancestors = append(ancestors, parent)
		}
	}
	return ancestors
}

func anyPoint(index.Point) bool { return true }

// underWay is true of a card that is in progress, in review, or blocked other than by an import.
func underWay(pt index.Point) bool {
	return unfinishedPoint(pt) && pt.Status != card.Planned && !pt.ArrivedBlocked
}
