package app

import (
	"context"
	"fmt"

	"github.com/dipper/dipper/internal/cards"
	"github.com/dipper/dipper/internal/digest"
	"github.com/dipper/dipper/internal/index"
	"github.com/dipper/dipper/internal/memory/event"
	"github.com/dipper/dipper/internal/text"
)

// TrancheRequest is a set of cards to make together.
type TrancheRequest struct {
	Title string `json:"title" limit:"title"`
	Nodes []Node `json:"nodes"`
	Authored
}

// A Node is one card of a tranche. Its parent and dependsOn may name the keys
// of other nodes, or cards that exist.
type Node struct {
	Key string `json:"key" limit:"title"`
	cards.Patch
}

func (n Node) at(i int) string { return itemAt("nodes", i, n.Key) }

// itemAt says where in a request's list a card stands.
func itemAt(list string, i int, key string) string {
	if key == "" {
		return fmt.Sprintf("%s[%d]", list, i)
	}
	return fmt.Sprintf("%s[%d] (%s)", list, i, text.Line(key, 60))
}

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
		for _, problem := range n.Onto(cards.Blank()).Problems() {
			problems = append(problems, n.at(i)+": "+problem)
		}
	}
	return problems
}

// A Tranche is a set of cards that were planned together, and how far they have come.
type Tranche struct {
	ID      string      `json:"id"`
	Title   string      `json:"title"`
	Created event.Stamp `json:"created"`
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
	Receipt
}

// CreateTranche validates a tranche whole, and writes it in one commit.
func (a *App) CreateTranche(ctx context.Context, req TrancheRequest) (TrancheResult, error) {
	return command(ctx, a, &req, func(p *project) (TrancheResult, error) {
		req.Actor = p.actor
		created := cards.TrancheCreated{Title: req.Title, Digest: digest.Of(req)}
		id := newID()
		err := p.write(ctx, func(v *index.View) ([]event.Draft, error) {
			if first, ok := index.Tranches().Newest(v, index.RetryKey(created.Digest)); ok && p.justNow(first.Created.Time) {
				id = first.ID
				return nil, nil
			}
			pl := newPlan(v, p.filedPath)
			pl.tranche, pl.problems = id, req.missing()
			for i, n := range req.Nodes {
				pl.create(n.at(i), n.Key, n.Patch)
			}
			drafts, err := pl.events()
			p.authored(newChecks(drafts)...)
			return append([]event.Draft{{Subject: event.About(cards.TrancheKind, id), Payload: created}}, drafts...), err
		})
		if err != nil {
			return TrancheResult{}, err
		}
		return view(ctx, p, func(v *index.View) (TrancheResult, error) {
			t, _ := index.Tranches().Get(v, id)
			return TrancheResult{TrancheDetail: p.trancheDetail(v, t, Paging{Limit: new(0)})}, nil
		})
	})
}

func trancheOf(v *index.View, t cards.Tranche) Tranche {
	return Tranche{
		ID: t.ID, Title: t.Title, Created: t.Created,
		Total: v.CountCards(index.CardFilter{Tranche: t.ID}),
		Done:  v.CountCards(index.CardFilter{Tranche: t.ID, Status: cards.Done}),
	}
}

func (p *project) trancheDetail(v *index.View, t cards.Tranche, paging Paging) TrancheDetail {
	ready := v.ListCards(index.CardFilter{Tranche: t.ID, Ready: true}, index.Page{Limit: paging.page().Limit})
	return TrancheDetail{
		Tranche:  trancheOf(v, t),
		Cards:    p.cards(v, v.ListCards(index.CardFilter{Tranche: t.ID, ByAge: true}, paging.page())),
		Offset:   paging.Offset,
		Ready:    p.summaries(v, ready),
		Parallel: cards.Parallel(each(ready, func(c index.Listed) cards.Card { return c.Card })),
	}
}

// findTranche returns the tranche with this title, or whose id starts so.
func findTranche(v *index.View, name string) (cards.Tranche, error) {
	show := func(t cards.Tranche) string { return t.ID + "  " + text.Line(t.Title, 80) }
	titled := index.Tranches().Keyed(v, index.TrancheKey(name), index.Page{Limit: mostCandidates + 1})
	if len(titled) > 0 {
		return theOne(titled, name, "tranche", "", show)
	}
	return findByID(v, index.Tranches(), name, "tranche", show)
}

// ShowTrancheRequest names a tranche by its title or id.
type ShowTrancheRequest struct {
	Tranche string `json:"tranche" need:""`
	Paging
}

// ShowTranche returns a tranche with a page of its cards.
func (a *App) ShowTranche(ctx context.Context, req ShowTrancheRequest) (TrancheDetail, error) {
	return query(ctx, a, &req, func(p *project, v *index.View) (TrancheDetail, error) {
		t, err := findTranche(v, req.Tranche)
		if err != nil {
			return TrancheDetail{}, err
		}
		return p.trancheDetail(v, t, req.Paging), nil
	})
}

// A TrancheList is a part of the list of tranches, newest first.
type TrancheList struct {
	Tranches []Tranche `json:"tranches"`
	Paged
}

// ListTranches lists the tranches.
func (a *App) ListTranches(ctx context.Context, req Paging) (TrancheList, error) {
	return query(ctx, a, &req, func(_ *project, v *index.View) (TrancheList, error) {
		list := each(index.Tranches().List(v, index.Filter{}, req.page()), func(t cards.Tranche) Tranche { return trancheOf(v, t) })
		return TrancheList{list, req.of(index.Tranches().Count(v, index.Filter{}))}, nil
	})
}
