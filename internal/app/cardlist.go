package app

import (
	"context"
	"strings"

	"github.com/dipper/dipper/internal/cards"
	"github.com/dipper/dipper/internal/index"
)

// ListCardsRequest selects cards. With nothing set, it selects all that are not retired.
type ListCardsRequest struct {
	Status cards.Status `json:"status,omitempty"`
	Ready  bool         `json:"ready,omitempty"`
	// Labels must all be on a card.
	Labels []string `json:"labels,omitempty"`
	// Family names any card of the family.
	Family         string `json:"family,omitempty"`
	Tranche        string `json:"tranche,omitempty"`
	IncludeRetired bool   `json:"includeRetired,omitempty"`
	Paging
}

// A CardList is a part of a list of cards.
type CardList struct {
	Cards []Card `json:"cards"`
	Paged
}

// ListCards lists cards in order of work.
func (a *App) ListCards(ctx context.Context, req ListCardsRequest) (CardList, error) {
	return query(ctx, a, &req, func(p *project, v *index.View) (CardList, error) {
		f, err := req.filter(v)
		if err != nil {
			return CardList{}, err
		}
		return CardList{p.cards(v, v.ListCards(f, req.page())), req.of(v.CountCards(f))}, nil
	})
}

func (req ListCardsRequest) filter(v *index.View) (index.CardFilter, error) {
	f := index.CardFilter{Status: req.Status, Ready: req.Ready, Labels: req.Labels, Retired: req.IncludeRetired}
	if req.Family != "" {
		member, err := findCard(v, req.Family)
		if err != nil {
			return f, err
		}
		listing, _ := v.Card(member.ID)
		f.Family = listing.Family
	}
	if req.Tranche != "" {
		t, err := findTranche(v, req.Tranche)
		if err != nil {
			return f, err
		}
		f.Tranche = t.ID
	}
	return f, nil
}

// TreeRequest asks for the cards under one, or for all.
type TreeRequest struct {
	Card           string `json:"card,omitempty"`
	IncludeRetired bool   `json:"includeRetired,omitempty"`
	Paging
}

// A Branch is a card at its place in a tree.
type Branch struct {
	CardSummary
	Depth     int      `json:"depth"`
	Parent    *string  `json:"parent"`
	DependsOn []string `json:"dependsOn"`
	// Last is true if no sibling follows.
	Last bool `json:"last"`
}

// A Tree lists cards depth first, each after its parent.
type Tree struct {
	Cards []Branch `json:"cards"`
	Paged
}

// CardTree returns cards by their parents, with their dependencies.
func (a *App) CardTree(ctx context.Context, req TreeRequest) (Tree, error) {
	return query(ctx, a, &req, func(p *project, v *index.View) (Tree, error) {
		top, err := findCardID(v, req.Card)
		if err != nil {
			return Tree{}, err
		}
		roots := []string{top}
		if top == "" {
			roots = v.Families()
		}
		all := outline(v.Graph(), roots, req.IncludeRetired)
		return Tree{each(pageOf(all, req.Paging), func(b Branch) Branch {
			c, _ := v.Card(b.ID)
			b.CardSummary, b.Parent, b.DependsOn = p.summary(v, c), orNull(c.Parent.Value()), c.DependsOn.Values()
			return b
		}), req.of(len(all))}, nil
	})
}

// outline places the cards under roots, giving each only its id. A retired card
// stays wherever one that is not retired hangs from it.
func outline(g cards.Graph, roots []string, retired bool) []Branch {
	var all []Branch
	seen := map[string]bool{}
	var add func(ids []string, depth int)
	add = func(ids []string, depth int) {
		last := -1
		for _, id := range ids {
			if seen[id] {
				continue
			}
			at := len(all)
			all, seen[id] = append(all, Branch{CardSummary: CardSummary{ID: id}, Depth: depth}), true
			if add(g.Children(id), depth+1); len(all) == at+1 && g.Node(id).Retired && !retired {
				all = all[:at]
			} else {
				last = at
			}
		}
		if last >= 0 {
			all[last].Last = true
		}
	}
	add(roots, 0)
	return all
}

// A CardName is a name that a card answers to.
type CardName struct {
	Name, Title string
}

// CardNames returns some of the names that start with prefix, for a shell to
// complete. With no prefix they are those of unfinished work.
func (a *App) CardNames(ctx context.Context, prefix string) ([]CardName, error) {
	const most = 200
	return query(ctx, a, &prefix, func(_ *project, v *index.View) ([]CardName, error) {
		found := index.Cards().KeyedFrom(v, index.NameKey(prefix), most)
		if prefix == "" {
			found = each(v.ListCards(index.CardFilter{Unfinished: true}, index.Page{Limit: most}), func(c index.Listed) cards.Card { return c.Card })
		}
		var names []CardName
		for _, c := range found {
			for _, name := range append([]string{c.Callsign()}, c.Aliases.Values()...) {
				if strings.HasPrefix(strings.ToLower(name), strings.ToLower(prefix)) {
					names = append(names, CardName{name, c.Title.Value()})
				}
			}
		}
		return names, nil
	})
}
