package cards

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/project/prove"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/store/index"
	"github.com/dipper/dipper/memory"
)

// Others is the part of a request that extends it from its own card to several.
// They are all changed in one commit, or none is.
type Others struct {
	OtherCards []string `json:"otherCards,omitempty"`
}

// Results are several cards as one write has left them, in the order named.
type Results struct {
	Cards []Result `json:"cards"`
	memory.Receipt
}

// shortestPrefix is the least of a name that picks one of several cards. The
// words of a reason that lacks its quotes would otherwise pick some by chance.
const shortestPrefix = 4

// find returns the cards that a request names, each once.
func (o Others) find(v *index.View, first Target) ([]card.Card, error) {
	if first.ExpectedRevision != "" && len(o.OtherCards) > 0 {
		return nil, fault.Invalid([]string{"a revision belongs to one card"}, "leave out --expect, or name one card")
	}
	var found []card.Card
	seen := map[string]bool{}
	for i, name := range append([]string{first.Card}, o.OtherCards...) {
		c, err := project.FindCard(v, name)
		if err != nil {
			return nil, err
		}
		exact := slices.ContainsFunc(c.Aliases.Values(), func(alias string) bool { return strings.EqualFold(alias, name) })
		if i > 0 && len(name) < shortestPrefix && !exact {
			return nil, fault.Invalid([]string{fmt.Sprintf("%q is too short to name one of several cards", name)},
				"give whole callsigns; text with spaces in it needs quotes")
		}
		if !seen[c.ID] {
			found = append(found, c)
		}
		seen[c.ID] = true
	}
	return found, found[0].Expect(first.ExpectedRevision)
}

// change writes the events that decide returns for the named cards, and returns them.
func (o Others) change(ctx context.Context, p *project.Project, first Target, decide func(*index.View, []card.Card) ([]event.Draft, error)) (Results, error) {
	var named []card.Card
	changed := map[string]bool{}
	err := p.Write(ctx, func(v *index.View) (drafts []event.Draft, err error) {
		named, err = o.find(v, first)
		if err != nil {
			return nil, err
		}
		drafts, err = decide(v, named)
		clear(changed)
		for _, d := range drafts {
			changed[d.Card] = true
		}
		return drafts, err
	})
	if err != nil {
		return Results{}, err
	}
	return project.View(ctx, p, func(v *index.View) (Results, error) {
		var results Results
		for _, c := range named {
			r := Result{CardDetail: p.Detail(ctx, v, c.ID), NowReady: []CardSummary{}}
			r.Unchanged = !changed[c.ID]
			if r.Status == card.Done && c.Status() != card.Done {
				r.NowReady, r.NowReadyTotal = p.FreedBy(v, c.ID)
			}
			results.Cards = append(results.Cards, r)
		}
		return results, nil
	})
}

// each returns the decision that is decide's for every card in turn.
func each(decide func(*index.View, card.Card) ([]event.Draft, error)) func(*index.View, []card.Card) ([]event.Draft, error) {
	return func(v *index.View, named []card.Card) ([]event.Draft, error) {
		var all []event.Draft
		for _, c := range named {
			drafts, err := decide(v, c)
			if err != nil {
				return nil, err
			}
			all = append(all, drafts...)
		}
		return all, nil
	}
}

// EditSeveralRequest makes one edit to several cards.
type EditSeveralRequest struct {
	EditRequest
	Others
}

// EditSeveral is Edit for several cards. Links are checked as the whole edit leaves them.
func EditSeveral(ctx context.Context, m *memory.Memory, req EditSeveralRequest) (Results, error) {
	return project.Command(ctx, m, &req, func(p *project.Project) (Results, error) {
		return req.change(ctx, p, req.Target, func(v *index.View, named []card.Card) ([]event.Draft, error) {
			return req.events(p, v, named)
		})
	})
}

// RetireSeveralRequest retires several cards for one reason.
type RetireSeveralRequest struct {
	RetireRequest
	Others
}

// RetireSeveral is Retire for several cards.
func RetireSeveral(ctx context.Context, m *memory.Memory, req RetireSeveralRequest) (Results, error) {
	return project.Command(ctx, m, &req, func(p *project.Project) (Results, error) {
		results, err := req.change(ctx, p, req.Target, each(req.events))
		if err != nil {
			return Results{}, err
		}
		return results, warnOfStranded(ctx, p, results.Cards...)
	})
}

// AcceptSeveralRequest records that a person accepts several cards.
type AcceptSeveralRequest struct {
	AcceptRequest
	Others
}

// AcceptSeveral is Accept for several cards. Any checks that must run do so first, card by card.
func AcceptSeveral(ctx context.Context, m *memory.Memory, req AcceptSeveralRequest) (Results, error) {
	return project.Command(ctx, m, &req, func(p *project.Project) (Results, error) {
		accept := req.decision(ctx, p)
		provers := map[string]*prove.Prover{}
		decide := func(v *index.View, c card.Card) ([]event.Draft, error) {
			if provers[c.ID] == nil {
				provers[c.ID] = prove.NewProver(p, req.Proving)
			}
			return accept(v, c, provers[c.ID].ProofOf(v, c))
		}

		named, err := project.View(ctx, p, func(v *index.View) ([]card.Card, error) { return req.find(v, req.Target) })
		if err != nil {
			return Results{}, err
		}
		for _, c := range named {
			provers[c.ID] = prove.NewProver(p, req.Proving)
			err := provers[c.ID].Try(ctx, "no card was accepted; mend what fails, or leave that card out", func() error {
				_, err := project.View(ctx, p, func(v *index.View) ([]event.Draft, error) { return decide(v, c) })
				return err
			})
			if err != nil {
				return Results{}, err
			}
		}

		results, err := req.change(ctx, p, req.Target, each(decide))
		for i := 0; err == nil && i < len(results.Cards); i++ {
			prove.ForgetStart(p, results.Cards[i].ID)
			results.Cards[i], err = withWhereabouts(ctx, p, results.Cards[i])
		}
		return results, err
	})
}
