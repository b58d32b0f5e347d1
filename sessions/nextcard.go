package sessions

import (
	"context"
	"iter"
	"sync"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/session"
	"github.com/dipper/dipper/internal/store/index"
)

// nextCard returns the first card that is free for the caller: an interrupted
// one, or else one that is ready. It passes over what is held, what is deferred,
// and what arrived assigned to someone else and has not been started here.
func nextCard(ctx context.Context, p *project.Project, v *index.View) (card.Card, error) {
	names := sync.OnceValue(func() []string { return p.CallerNames(ctx) })
	var assigned []card.Card
	for c := range candidates(v) {
		switch {
		case !isOffered(p, v, c):
		case c.AwaitsAssignee() && c.AssignedToOthers(names()):
			assigned = append(assigned, c)
		default:
			return c, nil
		}
	}
	if len(assigned) > 0 {
		first := assigned[0]
		return card.Card{}, fault.No(fault.CodeNothingReady, "no card is free, apart from %s assigned to others", text.Count(len(assigned), "card")).
			WithHint("take one by name, such as %s's with `dipper start %s`", text.Line(first.Assignees()[0], 60), first.Callsign())
	}
	return card.Card{}, fault.No(fault.CodeNothingReady, "no card is free: none is ready, and none in progress is without a holder").
		WithHint("see what is held, blocked, deferred or waiting with `dipper orient`")
}

// isOffered reports whether c is neither held nor deferred.
func isOffered(p *project.Project, v *index.View, c card.Card) bool {
	_, held := session.Live(p.Claims(v, c))
	return !held && len(card.DeferredBy(v.Graph(), c.ID)) == 0
}

// candidates yields the cards in progress and then the ready ones, reading few at first.
func candidates(v *index.View) iter.Seq[card.Card] {
	return func(yield func(card.Card) bool) {
		for _, f := range []index.CardFilter{{Status: card.InProgress}, {Ready: true}} {
			page := index.Page{Limit: 8}
			for more := true; more; {
				list := v.ListCards(f, page)
				for _, c := range list {
					if !yield(c.Card) {
						return
					}
				}
				more = len(list) == page.Limit
				page = index.Page{Offset: page.Offset + page.Limit, Limit: 2 * page.Limit}
			}
		}
	}
}
