package views

import (
	"cmp"
	"context"
	"slices"

	"github.com/dipper/dipper/cards"
	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/store/index"
	"github.com/dipper/dipper/memory"
)

const (
	// usualDrawn and mostDrawn bound the cards of a constellation, and its folded families.
	usualDrawn, mostDrawn = 54, 432
	// shares is among how many families, at the least, a crowded constellation is divided.
	shares = 6
)

// ConstellationRequest asks for the whole project, or for a part of it.
type ConstellationRequest struct {
	// Family names any card of a family. That card is always drawn, and so are
	// the first of its dependencies and dependents.
	Family  string
	Tranche string
	// Stage keeps the cards at one CardSummary.Stage. Accepted ones count as done.
	Stage string
	// Loose keeps the cards that have neither parent nor children.
	Loose bool
	// Limit is how many cards to draw. Zero asks for a screenful.
	Limit int
}

// A Constellation is as many cards as can be read at once, and counts of the rest.
type Constellation struct {
	// Title names the family or tranche that was asked for.
	Title string `json:"title"`
	// Stages counts all the project's cards.
	Stages map[string]int `json:"stages"`
	// Clusters are in order of work. ClustersTotal counts those left out too.
	Clusters      []Cluster `json:"clusters"`
	ClustersTotal int       `json:"clustersTotal"`
	// NextLimit is a Limit that shows more, or zero if none does.
	NextLimit int `json:"nextLimit"`
}

// A Cluster is the selected cards of one family, or those that are in none.
type Cluster struct {
	// Top is the family's topmost card. It is null for the loose cards.
	Top *cards.CardSummary `json:"top"`
	// Size and Done count the whole family, but for retired cards.
	Size int `json:"size"`
	Done int `json:"done"`
	// Stages and Total count the selected cards.
	Stages map[string]int `json:"stages"`
	Total  int            `json:"total"`
	// Cards are those to draw. A folded cluster has none.
	Cards []LinkedCard `json:"cards"`
}

// A LinkedCard is a card with the ids at the other ends of its lines.
type LinkedCard struct {
	cards.CardSummary
	Parent    string   `json:"parent"`
	DependsOn []string `json:"dependsOn"`
}

// ReadConstellation draws the work that is under way, and then unfolds families in
// order of work until the limit is reached. In the view of the whole project,
// finished families stay folded while there is unfinished work. It reads the
// text of only those cards that it returns.
func ReadConstellation(ctx context.Context, m *memory.Memory, req ConstellationRequest) (Constellation, error) {
	return project.Query(ctx, m, &req, func(p *project.Project, v *index.View) (Constellation, error) {
		all := v.Points()
		chosen, title, err := req.choose(v, all)
		if err != nil {
			return Constellation{}, err
		}
		limit := min(cmp.Or(max(req.Limit, 0), usualDrawn), mostDrawn)
		groups := groupByFamily(chosen, all)
		c := Constellation{Title: title, Stages: countStages(all), Clusters: []Cluster{}, ClustersTotal: len(groups)}

		foldFinished := req == ConstellationRequest{Limit: req.Limit} && slices.ContainsFunc(chosen, unfinishedPoint)
		unfolds := func(g familyGroup) bool { return !foldFinished || slices.ContainsFunc(g.points, unfinishedPoint) }
		share := shareOf(limit, groups, unfolds)
		due, reserved := underWay(limit, chosen, groups)
		room, folded, more := limit-reserved, 0, false
		for i, g := range groups {
			var drawn []string
			if unfolds(g) {
				drawn = g.first(max(share, due[i]))
				switch {
				case due[i] > 0:
					drawn = drawn[:min(len(drawn), due[i]+room)]
				case len(drawn) > room:
					drawn, room = nil, 0
				}
				room = room - (len(drawn) - due[i])
				more = more || len(drawn) < len(g.points)
			}
			if len(drawn) == 0 {
				folded++
				if folded > limit {
					more = true
					break
				}
			}
			c.Clusters = append(c.Clusters, clusterOf(p, v, g, drawn))
		}
		if more && limit < mostDrawn {
			c.NextLimit = min(2*limit, mostDrawn)
		}
		return c, nil
	})
}

// underWay returns how many cards each group must draw to show its work under
// way, and their sum, which is at most limit. What comes first in chosen is served first.
func underWay(limit int, chosen []index.Point, groups []familyGroup) (due []int, sum int) {
	groupOf, parentOf := map[string]int{}, map[string]string{}
	for i, g := range groups {
		for _, pt := range g.points {
			groupOf[pt.ID], parentOf[pt.ID] = i, pt.Parent
		}
	}
	due = make([]int, len(groups))
	for _, pt := range chosen {
		if pt.Status == card.Planned || !unfinishedPoint(pt) {
			break
		}
		n := len(takeLine(parentOf, pt.ID))
		if sum+n > limit {
			break
		}
		due[groupOf[pt.ID]], sum = due[groupOf[pt.ID]]+n, sum+n
	}
	return due, sum
}

// takeLine takes a card and its ancestors out of parents, as far as they are still in it.
func takeLine(parents map[string]string, id string) (line []string) {
	for parent, left := parents[id]; left; parent, left = parents[id] {
		delete(parents, id)
		line, id = append(line, id), parent
	}
	return line
}

// shareOf returns how many cards one family may draw: all, unless they do not all fit.
func shareOf(limit int, groups []familyGroup, unfolds func(familyGroup) bool) int {
	var open, wanted int
	for _, g := range groups {
		if unfolds(g) {
			open, wanted = open+1, wanted+len(g.points)
		}
	}
	if wanted <= limit {
		return limit
	}
	return max(limit/min(open, shares), 1)
}

// choose returns the points that r selects, the most wanted first, and a name for them.
func (r ConstellationRequest) choose(v *index.View, all []index.Point) (chosen []index.Point, title string, err error) {
	var tranche card.Tranche
	if r.Tranche != "" {
		tranche, err = project.FindTranche(v, r.Tranche)
		if err != nil {
			return nil, "", err
		}
		title = tranche.Title
	}
	id, err := project.FindCardID(v, r.Family)
	if err != nil {
		return nil, "", err
	}
	var named index.Listed
	near := map[string]bool{}
	if id != "" {
		named, _ = v.Card(id)
		top, _ := v.Card(named.Family)
		title = top.Title.Value()
		linked := slices.Concat(named.DependsOn.Values(), v.Dependents(id))
		for _, other := range linked[:min(len(linked), usualDrawn/shares-2)] {
			near[other] = true
		}
	}

	inFamily := families(all)
	var self, neighbours []index.Point
	for _, pt := range all {
		switch {
		case pt.ID == id:
			self = append(self, pt)
		case near[pt.ID]:
			neighbours = append(neighbours, pt)
		case pt.Retired && r.Stage != "retired", r.Stage != "" && pointStage(pt) != r.Stage, r.Loose && inFamily[pt.Family]:
		case id != "" && pt.Family != named.Family, tranche.ID != "" && pt.Tranche != tranche.ID:
		default:
			chosen = append(chosen, pt)
		}
	}
	return slices.Concat(self, neighbours, chosen), text.Clip(title, project.MostTitle), nil
}

func clusterOf(p *project.Project, v *index.View, g familyGroup, drawn []string) Cluster {
	c := Cluster{Size: g.size, Done: g.done, Stages: countStages(g.points), Total: len(g.points), Cards: lists.Map(drawn, func(id string) LinkedCard {
		card, _ := v.Card(id)
		return LinkedCard{CardSummary: p.Summary(v, card), Parent: card.Parent.Value(), DependsOn: lists.NonNil(card.DependsOn.Values())}
	})}
	if top, ok := v.Card(g.top); ok {
		c.Top = new(p.Summary(v, top))
	}
	return c
}

// A familyGroup is some points of the family of top, or of none if that is empty.
type familyGroup struct {
	top    string
	points []index.Point
	// size and done count the whole family.
	size, done int
}

// groupByFamily keeps the order of chosen, both among the groups and within each.
func groupByFamily(chosen, all []index.Point) []familyGroup {
	var groups []familyGroup
	inFamily := families(all)
	place := map[string]int{}
	topOf := func(pt index.Point) string {
		if inFamily[pt.Family] {
			return pt.Family
		}
		return ""
	}
	for _, pt := range chosen {
		top := topOf(pt)
		if _, ok := place[top]; !ok {
			place[top] = len(groups)
			groups = append(groups, familyGroup{top: top})
		}
		g := &groups[place[top]]
		g.points = append(g.points, pt)
	}
	for _, pt := range all {
		if i, ok := place[topOf(pt)]; ok && !pt.Retired {
			groups[i].size++
			if pt.Status == card.Done {
				groups[i].done++
			}
		}
	}
	return groups
}

// first returns up to n ids. Each card brings its ancestors, so that its line has an end.
func (g familyGroup) first(n int) []string {
	parents := map[string]string{}
	for _, pt := range g.points {
		parents[pt.ID] = pt.Parent
	}
	var ids []string
	for _, pt := range g.points {
		ids = append(ids, takeLine(parents, pt.ID)...)
		if len(ids) >= n {
			return ids[:n]
		}
	}
	return ids
}

// families returns the topmost cards that have others below them.
func families(all []index.Point) map[string]bool {
	tops := map[string]bool{}
	for _, pt := range all {
		if pt.ID != pt.Family {
			tops[pt.Family] = true
		}
	}
	return tops
}

func pointStage(pt index.Point) string {
	return cards.CardSummary{Status: pt.Status, Ready: pt.Ready, Retired: pt.Retired}.Stage()
}

func unfinishedPoint(pt index.Point) bool { return !pt.Retired && pt.Status != card.Done }

func countStages(points []index.Point) map[string]int {
	counts := map[string]int{}
	for _, pt := range points {
		counts[pointStage(pt)]++
	}
	return counts
}
