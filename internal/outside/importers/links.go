package importers

import (
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/event"
)

// link turns the keys in each record's links into ids. A link that Dipper
// cannot hold is kept on the card as text, and reported.
func (p *planner) link(items []*item) {
	graph := p.project.Graph()
	byKey := make(map[string]*item, len(items))
	byOrder := make(map[int]*item, len(items))
	for _, it := range items {
		// A star of this project was exported as an issue, and is no card here.
		if it.shape == asCard && (!it.native || graph.Node(it.subject).Status != "") {
			byKey[it.key], byOrder[it.order] = it, it
		}
	}
	// find also knows the cards of an earlier import of the same source.
	find := func(key string) (id string, node card.Node) {
		if other := byKey[key]; other != nil {
			// An older export must not bring back a link to what has been retired since.
			if other.stale && graph.Node(other.subject).Status != "" {
				return other.subject, graph.Node(other.subject)
			}
			return other.subject, card.Node{Status: other.status, Retired: other.retired != ""}
		}
		if _, known := p.ledger.Marks[key]; known {
			return p.idOf(key), graph.Node(p.idOf(key))
		}
		return "", card.Node{}
	}

	var linked []*item
	for _, it := range items {
		parent := it.content.Parent
		deps := event.Distinct(it.content.DependsOn)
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
		var missing, retired []string
		for _, key := range deps {
			switch id, node := find(key); {
			case node.Status == "":
				missing = append(missing, key)
				p.warn(it, warnDangling, "it depends on %s, which is no task of the source; the link is kept as text", key)
			case node.Retired && node.Status != card.Done && it.status != card.Done && it.retired == "":
				retired = append(retired, key)
				p.warn(it, warnRetired, "it depends on %s, which is retired and would hold it back for ever; the link is kept as text", key)
			default:
				it.content.DependsOn = append(it.content.DependsOn, id)
			}
		}
		it.keep("missing dependencies", missing...)
		it.keep("retired dependencies", retired...)
		if it.shape == asCard {
			linked = append(linked, it)
		}
	}
	p.untangle(noCards{}, linked, func(it *item) *card.Content { return &it.content })
}
