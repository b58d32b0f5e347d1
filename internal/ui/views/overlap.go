package views

import (
	"context"
	"slices"

	"github.com/dipper/dipper/cards"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/rules/session"
	"github.com/dipper/dipper/internal/store/index"
	"github.com/dipper/dipper/memory"
)

// overlapDispute sets side by side what two people did to a card unaware of each other.
func overlapDispute(m *memory.Memory, v *index.View, c card.Card) Dispute {
	target := cards.Target{Card: c.ID}
	if c.Overlap() == card.RetiredUnaware {
		handoff, _ := project.LastProgress(v, c.ID, session.TypeHandoff)
		return Dispute{
			Name: c.Callsign(),
			Conflict: event.Conflict{Field: "retired", Values: []event.Write[string]{
				{Actor: c.Retirement.Last().Actor, Value: "Retired: " + c.Retired.Reason},
				{Actor: c.Delivered.Last().Actor, Value: text.Join(": ", string(c.Status()), handoff.Summary)},
			}},
			Ways: []Way{
				{Label: "Keep it retired", Take: func(ctx context.Context, _ cards.Proving) error {
					req := cards.RetireRequest{Target: target, Reason: c.Retired.Reason, Replacement: c.Retired.Replacement, Authored: storedAlready()}
					return onlyError(cards.Retire(ctx, m, req))
				}},
				{Label: "Restore it", Take: func(ctx context.Context, _ cards.Proving) error {
					return onlyError(cards.Restore(ctx, m, cards.ReasonRequest{Target: target}))
				}},
			},
		}
	}

	d := Dispute{Name: c.Callsign(), Conflict: event.Conflict{Field: string(card.HandedOffTwice)}}
	for _, h := range project.ConcurrentHandoffs(v, c) {
		said := text.Join("\nNext: ", h.Summary, h.Next) + "\nCode: " + h.Code.String()
		d.Values = append(d.Values, event.Write[string]{Actor: h.Actor, Behalf: h.Behalf, Event: h.ID, Value: said})
		// The status that this side wrote, if it wrote one that still stands.
		status := c.Status()
		if at := slices.IndexFunc(c.State, func(w event.Write[card.Status]) bool { return w.Who() == h.Who() }); at >= 0 {
			status = c.State[at].Value
		}
		d.Ways = append(d.Ways, Way{Label: "Go on from " + h.Who() + "'s", Take: func(ctx context.Context, g cards.Proving) error {
			req := cards.StatusRequest{Target: target, Status: status, Reason: "go on from the handoff of " + h.Who() + ": " + said, Proving: g}
			req.Authored = storedAlready()
			return onlyError(cards.SetStatus(ctx, m, req))
		}})
	}
	return d
}
