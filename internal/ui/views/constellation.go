package views

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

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
	// mostNeighbours is how many of a named card's dependencies and dependents are always drawn with it.
	mostNeighbours = 7
	// usualListed is the length of a list of cards for which no limit is given.
	usualListed = 100
)

// ConstellationRequest asks for the whole project, or for a part of it.
type ConstellationRequest struct {
	// Family names any card of a family. That card's dependencies and dependents
	// are selected too. It is always drawn, and so are the first of those in order of work.
	Family  string
	Tranche string
	// Stage keeps the cards at one CardSummary.Stage. Accepted ones count as done.
	Stage string
	// Loose keeps the cards that have neither parent nor children.
	Loose bool
	// Limit is how many cards to draw. Zero asks for a screenful.
	Limit int
}

// Problems lists what is wrong with r.
func (r ConstellationRequest) Problems() []string {
	stages := append(card.Status("").Choices(), "ready", "retired")
	if r.Stage != "" && !slices.Contains(stages, r.Stage) {
		return []string{fmt.Sprintf("there is no stage %q; the stages are %s", text.Clip(r.Stage, 80), strings.Join(stages, ", "))}
	}
	return nil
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
	// Total counts the selected cards, and Drawn those of them that Clusters hold.
	Drawn int `json:"drawn"`
	Total int `json:"total"`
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

// ReadConstellation draws as many of the selected cards as the limit allows,
// those that matter most first. It reads the text of only those that it returns.
func ReadConstellation(ctx context.Context, m *memory.Memory, req ConstellationRequest) (Constellation, error) {
	return project.Query(ctx, m, &req, func(p *project.Project, v *index.View) (Constellation, error) {
		all := v.Points()
		s, err := req.choose(v, all)
		if err != nil {
			return Constellation{}, err
		}
		limit := min(cmp.Or(max(req.Limit, 0), usualDrawn), mostDrawn)
		drawn := s.draw(limit)
		c := Constellation{
			Title: s.title, Stages: countStages(all), Clusters: []Cluster{}, ClustersTotal: len(s.groups),
			Drawn: len(drawn), Total: len(s.points),
		}
		folded := 0
		for _, g := range s.groups {
			ids := drawn.within(g)
			if len(ids) == 0 {
				folded++
			}
			if len(ids) > 0 || folded <= limit {
				c.Clusters = append(c.Clusters, clusterOf(p, v, g, ids))
			}
		}
		for next := limit; next < mostDrawn && c.NextLimit == 0; {
			next = min(2*next, mostDrawn)
			if folded > limit || len(s.draw(next)) > len(drawn) {
				c.NextLimit = next
			}
		}
		return c, nil
	})
}

// A SelectedCards is the start of the list of the cards that a constellation is drawn from.
type SelectedCards struct {
	// Title names the family or tranche that was asked for.
	Title string              `json:"title"`
	Cards []cards.CardSummary `json:"cards"`
	Total int                 `json:"total"`
}

// ListConstellation lists the cards that req selects, in order of work. Unlike a
// drawing, the list takes any limit, so it reaches every card.
func ListConstellation(ctx context.Context, m *memory.Memory, req ConstellationRequest) (SelectedCards, error) {
	return project.Query(ctx, m, &req, func(p *project.Project, v *index.View) (SelectedCards, error) {
		s, err := req.choose(v, v.Points())
		if err != nil {
			return SelectedCards{}, err
		}
		first := s.points[:min(len(s.points), cmp.Or(max(req.Limit, 0), usualListed))]
		ids := lists.Map(first, func(pt index.Point) string { return pt.ID })
		return SelectedCards{Title: s.title, Cards: p.SummariesOf(v, ids), Total: len(s.points)}, nil
	})
}

// A selection is the cards that a request keeps.
type selection struct {
	title string
	// points are in order of work, after the first named of them: the card that
	// the request names, and its neighbours.
	points []index.Point
	named  int
	groups []familyGroup
	// whole is true if the request is for the whole project.
	whole bool
}

// choose returns the points that r selects.
func (r ConstellationRequest) choose(v *index.View, all []index.Point) (selection, error) {
	id, err := project.FindCardID(v, r.Family)
	if err != nil {
		return selection{}, err
	}
	var tranche card.Tranche
	if r.Tranche != "" {
		tranche, err = project.FindTranche(v, r.Tranche)
		if err != nil {
			return selection{}, err
		}
	}
	title := tranche.Title
	var named index.Listed
	near := map[string]bool{}
	if id != "" {
		named, _ = v.Card(id)
		top, _ := v.Card(named.Family)
		title = top.Title.Value()
		for _, other := range slices.Concat(named.DependsOn.Values(), v.Dependents(id)) {
			near[other] = true
		}
	}

	inFamily := families(all)
	var self, neighbours, chosen []index.Point
	for _, pt := range all {
		switch {
		case pt.ID == id:
			self = append(self, pt)
		case near[pt.ID] && len(neighbours) < mostNeighbours:
			neighbours = append(neighbours, pt)
		case near[pt.ID]:
			chosen = append(chosen, pt)
		case pt.Retired && r.Stage != "retired", r.Stage != "" && pointStage(pt) != r.Stage, r.Loose && inFamily[pt.Family]:
		case id != "" && pt.Family != named.Family, tranche.ID != "" && pt.Tranche != tranche.ID:
		default:
			chosen = append(chosen, pt)
		}
	}
	points := slices.Concat(self, neighbours, chosen)
	return selection{
		title: text.Clip(title, project.MostTitle), points: points, named: len(self) + len(neighbours),
		groups: groupByFamily(points, all), whole: r == ConstellationRequest{Limit: r.Limit},
	}, nil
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
