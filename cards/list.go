package cards

import (
	"context"
	"fmt"
	"strings"

	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/store/index"
	"github.com/dipper/dipper/memory"
)

// ListRequest selects cards. With nothing set, it selects all that are not retired.
type ListRequest struct {
	Status Status `json:"status,omitempty"`
	Ready  bool   `json:"ready,omitempty"`
	// Labels must all be on a card.
	Labels []string `json:"labels,omitempty"`
	// Priorities keeps the cards that have any of these.
	Priorities []int `json:"priorities,omitempty"`
	// Fields must all have been imported with a card. Each is KEY=VALUE, such as type=bug.
	Fields []string `json:"fields,omitempty"`
	// Family names any card of the family.
	Family         string `json:"family,omitempty"`
	Tranche        string `json:"tranche,omitempty"`
	IncludeRetired bool   `json:"includeRetired,omitempty"`
	memory.Paging
}

// Problems lists what is wrong with r.
func (r ListRequest) Problems() []string {
	problems := r.Paging.Problems()
	for _, priority := range r.Priorities {
		if priority < 0 || priority > card.LowestPriority {
			problems = append(problems, fmt.Sprintf("priority is %d; it runs from 0, the highest, to %d", priority, card.LowestPriority))
		}
	}
	for _, field := range r.Fields {
		if key, value, _ := strings.Cut(field, "="); strings.TrimSpace(key) == "" || strings.TrimSpace(value) == "" {
			problems = append(problems, fmt.Sprintf("field %q is not KEY=VALUE, such as type=bug", text.Clip(field, 80)))
		}
	}
	return problems
}

// A CardList is a part of a list of cards.
type CardList struct {
	Cards []Card `json:"cards"`
	memory.Paged
}

// List lists cards in order of work.
func List(ctx context.Context, m *memory.Memory, req ListRequest) (CardList, error) {
	return project.Query(ctx, m, &req, func(p *project.Project, v *index.View) (CardList, error) {
		f, err := req.filter(v)
		if err != nil {
			return CardList{}, err
		}
		return CardList{Cards: p.Cards(v, v.Sift(f, project.PageFor(req.Paging))), Paged: project.PagedAt(req.Paging, v.CountSifted(f))}, nil
	})
}

func (r ListRequest) filter(v *index.View) (index.Sieve, error) {
	f := index.CardFilter{Status: r.Status, Ready: r.Ready, Labels: r.Labels, Retired: r.IncludeRetired}
	f, err := project.NarrowCards(v, f, r.Family, r.Tranche)
	s := index.Sieve{CardFilter: f, Priorities: r.Priorities}
	for _, field := range r.Fields {
		key, value, _ := strings.Cut(field, "=")
		s.Imported = append(s.Imported, index.Imported{Keys: card.ImportedKeys(strings.TrimSpace(key)), Value: strings.TrimSpace(value)})
	}
	return s, err
}

// TreeRequest asks for the cards under one, or for all.
type TreeRequest struct {
	Card           string `json:"card,omitempty"`
	IncludeRetired bool   `json:"includeRetired,omitempty"`
	memory.Paging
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
	memory.Paged
}

// ShowTree returns cards by their parents, with their dependencies.
func ShowTree(ctx context.Context, m *memory.Memory, req TreeRequest) (Tree, error) {
	return project.Query(ctx, m, &req, func(p *project.Project, v *index.View) (Tree, error) {
		top, err := project.FindCardID(v, req.Card)
		if err != nil {
			return Tree{}, err
		}
		roots := []string{top}
		if top == "" {
			roots = v.Families()
		}
		all := outline(v.Graph(), roots, req.IncludeRetired)
		return Tree{Cards: lists.Map(project.Cut(all, req.Paging), func(b Branch) Branch {
			c, _ := v.Card(b.ID)
			b.CardSummary = p.Summary(v, c)
			b.Parent = project.OrNull(c.Parent.Value())
			b.DependsOn = c.DependsOn.Values()
			return b
		}), Paged: project.PagedAt(req.Paging, len(all))}, nil
	})
}

// outline places the cards under roots, giving each only its id. A retired card
// stays wherever one that is not retired hangs from it.
func outline(g card.Graph, roots []string, retired bool) []Branch {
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
			all = append(all, Branch{CardSummary: CardSummary{ID: id}, Depth: depth})
			seen[id] = true
			add(g.Children(id), depth+1)
			if len(all) == at+1 && g.Node(id).Retired && !retired {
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
