package cards

import (
	"context"

	"github.com/dipper/dipper/internal/base/digest"
	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/rules/plan"
	"github.com/dipper/dipper/internal/store/index"
	"github.com/dipper/dipper/memory"
)

// TrancheRequest is a set of cards to make together.
type TrancheRequest struct {
	Title string `json:"title" limit:"title"`
	Nodes []Node `json:"nodes"`
	memory.Authored
}

// A Node is one card of a tranche. Its parent and dependsOn may name the keys
// of other nodes, or cards that exist.
type Node struct {
	Key string `json:"key" limit:"title"`
	Patch
}

func (n Node) at(i int) string { return plan.ItemAt("nodes", i, n.Key) }

// missing lists the parts of the tranche itself that are not there.
func (r TrancheRequest) missing() []string {
	var problems []string
	if text.Squash(r.Title) == "" {
		problems = append(problems, "title is missing")
	}
	if len(r.Nodes) == 0 {
		problems = append(problems, "nodes is missing or empty")
	}
	for i, n := range r.Nodes {
		if n.Key == "" {
			problems = append(problems, n.at(i)+": key is missing")
		}
	}
	return problems
}

// Foresee lists the problems that can be told without the store.
func (r TrancheRequest) Foresee() []string {
	problems := r.missing()
	for i, n := range r.Nodes {
		for _, problem := range n.Onto(card.Blank()).Problems() {
			problems = append(problems, n.at(i)+": "+problem)
		}
	}
	return problems
}

// A Tranche is a set of cards that were planned together, and how far they have come.
type Tranche struct {
	ID      string       `json:"id"`
	Title   string       `json:"title"`
	Created memory.Stamp `json:"created"`
	// Total and Done count its cards that are not retired.
	Total int `json:"total"`
	Done  int `json:"done"`
}

// A TrancheDetail is a tranche with its cards, in the order they were given.
type TrancheDetail struct {
	Tranche
	Cards  []Card        `json:"cards"`
	Offset int           `json:"offset"`
	Ready  []CardSummary `json:"ready"`
	// Parallel lists groups of ready cards, by id, whose paths do not overlap.
	Parallel [][]string `json:"parallel"`
}

// A TrancheResult is a tranche that was just made.
type TrancheResult struct {
	TrancheDetail
	memory.Receipt
}

// CreateTranche validates a tranche whole, and writes it in one commit.
func CreateTranche(ctx context.Context, m *memory.Memory, req TrancheRequest) (TrancheResult, error) {
	return project.Command(ctx, m, &req, func(p *project.Project) (TrancheResult, error) {
		req.Actor = p.Actor
		created := card.TrancheCreated{Title: req.Title, Digest: digest.Of(req)}
		id := project.NewID()
		err := p.Write(ctx, func(v *index.View) ([]event.Draft, error) {
			if first, ok := index.Tranches().Newest(v, index.RetryKey(created.Digest)); ok && p.IsRecent(first.Created.Time) {
				id = first.ID
				return nil, nil
			}
			pl := project.NewPlan(v, p.FiledPath)
			pl.Tranche, pl.Problems = id, req.missing()
			for i, n := range req.Nodes {
				pl.Create(n.at(i), n.Key, n.Patch)
			}
			drafts, err := pl.Events()
			admitChecks(p, drafts)
			return append([]event.Draft{{Subject: event.About(card.TrancheKind, id), Payload: created}}, drafts...), err
		})
		if err != nil {
			return TrancheResult{}, err
		}
		return project.View(ctx, p, func(v *index.View) (TrancheResult, error) {
			t, _ := index.Tranches().Get(v, id)
			return TrancheResult{TrancheDetail: trancheDetail(p, v, t, memory.Paging{Limit: new(0)})}, nil
		})
	})
}

func trancheOf(v *index.View, t card.Tranche) Tranche {
	return Tranche{
		ID: t.ID, Title: t.Title, Created: t.Created,
		Total: v.CountCards(index.CardFilter{Tranche: t.ID}),
		Done:  v.CountCards(index.CardFilter{Tranche: t.ID, Status: card.Done}),
	}
}

func trancheDetail(p *project.Project, v *index.View, t card.Tranche, paging memory.Paging) TrancheDetail {
	ready := v.ListCards(index.CardFilter{Tranche: t.ID, Ready: true}, index.Page{Limit: project.PageFor(paging).Limit})
	return TrancheDetail{
		Tranche:  trancheOf(v, t),
		Cards:    p.Cards(v, v.ListCards(index.CardFilter{Tranche: t.ID, ByAge: true}, project.PageFor(paging))),
		Offset:   paging.Offset,
		Ready:    p.Summaries(v, ready),
		Parallel: card.Parallel(lists.Map(ready, func(c index.Listed) card.Card { return c.Card })),
	}
}

// ShowTrancheRequest names a tranche by its title or id.
type ShowTrancheRequest struct {
	Tranche string `json:"tranche" need:""`
	memory.Paging
}

// ShowTranche returns a tranche with a page of its cards.
func ShowTranche(ctx context.Context, m *memory.Memory, req ShowTrancheRequest) (TrancheDetail, error) {
	return project.Query(ctx, m, &req, func(p *project.Project, v *index.View) (TrancheDetail, error) {
		t, err := project.FindTranche(v, req.Tranche)
		if err != nil {
			return TrancheDetail{}, err
		}
		return trancheDetail(p, v, t, req.Paging), nil
	})
}

// A TrancheList is a part of the list of tranches, newest first.
type TrancheList struct {
	Tranches []Tranche `json:"tranches"`
	memory.Paged
}

// ListTranches lists the tranches.
func ListTranches(ctx context.Context, m *memory.Memory, req memory.Paging) (TrancheList, error) {
	return project.Query(ctx, m, &req, func(_ *project.Project, v *index.View) (TrancheList, error) {
		list := lists.Map(index.Tranches().List(v, index.Filter{}, project.PageFor(req)), func(t card.Tranche) Tranche { return trancheOf(v, t) })
		return TrancheList{Tranches: list, Paged: project.PagedAt(req, index.Tranches().Count(v, index.Filter{}))}, nil
	})
}
