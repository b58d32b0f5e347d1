package project

import (
	"slices"

	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/session"
	"github.com/dipper/dipper/internal/store/index"
)

// Surroundings is how a card stands among the others, and what people have told
// it. Only showing a card gathers it: the result of a write leaves it out.
type Surroundings struct {
	// NotReady says why a planned or blocked card cannot be started. It holds the first of NotReadyTotal.
	NotReady      []Holdup `json:"notReady,omitzero"`
	NotReadyTotal int      `json:"notReadyTotal,omitzero"`
	// InheritedConstraints are those of its ancestors, the nearest first.
	InheritedConstraints []card.Inherited `json:"inheritedConstraints,omitzero"`
	// Blocks holds the first of the BlocksTotal cards that depend on it, unfinished ones first.
	Blocks      []CardSummary `json:"blocks,omitzero"`
	BlocksTotal int           `json:"blocksTotal,omitzero"`
	// Replies holds the latest of RepliesTotal, oldest first.
	Replies      []card.Reply `json:"replies,omitzero"`
	RepliesTotal int          `json:"repliesTotal,omitzero"`
	// ConcurrentHandoffs were made unaware of each other, and nobody has acted on them.
	ConcurrentHandoffs []session.Progress `json:"concurrentHandoffs,omitzero"`
}

// A Holdup is one thing that keeps a card from being ready.
type Holdup struct {
	// Kind is blocked, deferred, dependency or child.
	Kind string `json:"kind"`
	// Card is the id of the card that is the cause.
	Card string `json:"card"`
	Text string `json:"text"`
}

// Surroundings gathers them for a card, with up to limit of each list, or all for 0.
func (p *Project) Surroundings(v *index.View, c card.Card, limit int) Surroundings {
	var ancestors []card.Card
	for _, id := range card.Ancestors(v.Graph(), c.ID) {
		ancestor, _ := index.Cards().Get(v, id)
		ancestors = append(ancestors, ancestor)
	}
	holdups := p.holdups(v, c, ancestors)
	dependents := v.Dependents(c.ID)
	s := Surroundings{
		NotReady: Cut(holdups, Paging{Limit: &limit}), NotReadyTotal: len(holdups),
		InheritedConstraints: lists.NonNil(c.InheritedConstraints(ancestors)),
		Blocks:               p.SummariesOf(v, firstThatMatter(dependents, limit, isOpen(v))), BlocksTotal: len(dependents),
		Replies: lists.NonNil(c.Replies), RepliesTotal: len(c.Replies),
		ConcurrentHandoffs: ConcurrentHandoffs(v, c),
	}
	if limit > 0 {
		s.Replies = s.Replies[max(0, len(s.Replies)-limit):]
	}
	return s
}

func (p *Project) holdups(v *index.View, c card.Card, ancestors []card.Card) []Holdup {
	holdups := []Holdup{}
	if c.IsRetired() || c.Status() != card.Planned && c.Status() != card.Blocked {
		return holdups
	}
	if c.Status() == card.Blocked {
		holdups = append(holdups, Holdup{Kind: "blocked", Card: c.ID, Text: text.Join(": ", "blocked", c.LastStatus.Reason)})
	}
	for _, member := range append([]card.Card{c}, ancestors...) {
		if said := DescribeDeferral(member, c.ID, p.Now()); said != "" {
			holdups = append(holdups, Holdup{Kind: "deferred", Card: member.ID, Text: text.Line(said, 400)})
		}
	}
	g := v.Graph()
	for _, d := range card.Unfinished(g, c.ID) {
		holdups = append(holdups, Holdup{Kind: "dependency", Card: d.ID, Text: "dependency " + d.String()})
	}
	for _, id := range g.Children(c.ID) {
		if child := g.Node(id); child.Open() {
			holdups = append(holdups, Holdup{Kind: "child", Card: id, Text: "child " + card.Callsign(id) + " is " + string(child.Status)})
		}
	}
	return holdups
}

func isOpen(v *index.View) func(id string) bool {
	return func(id string) bool { return v.Graph().Node(id).Open() }
}

// firstThatMatter returns a list that fits limit as it is. Of a longer one it
// returns limit members, those that matter first. A limit of 0 fits any list.
func firstThatMatter(ids []string, limit int, matters func(id string) bool) []string {
	if limit == 0 || len(ids) <= limit {
		return ids
	}
	var first, rest []string
	for _, id := range ids {
		if len(first) == limit {
			break
		}
		if matters(id) {
			first = append(first, id)
		} else {
			rest = append(rest, id)
		}
	}
	return slices.Concat(first, rest)[:limit]
}
