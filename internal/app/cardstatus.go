package app

import (
	"cmp"
	"context"
	"slices"

	"github.com/dipper/dipper/cards"
	"github.com/dipper/dipper/internal/fault"
	"github.com/dipper/dipper/internal/index"
	"github.com/dipper/dipper/internal/text"
	"github.com/dipper/dipper/memory/event"
)

// StatusRequest moves a card.
type StatusRequest struct {
	Target
	Status cards.Status `json:"status" need:""`
	Reason string       `json:"reason,omitempty"`
	// Integration says how a card that asks for it brought its children together.
	Integration string `json:"integration,omitempty"`
	Authored
}

// SetStatus moves a card, by the same rules as a handoff.
func (a *App) SetStatus(ctx context.Context, req StatusRequest) (CardResult, error) {
	return command(ctx, a, &req, func(p *project) (CardResult, error) {
		return p.moveCard(ctx, req.Target, func(v *index.View, c cards.Card) ([]event.Draft, error) {
			reason := text.Join("\n", req.Reason, req.Integration)
			if c.Stands(req.Status, reason) {
				return nil, nil
			}
			if err := mayMove(v, c, req.Status, req.Integration); err != nil {
				return nil, err
			}
			return []event.Draft{c.Draft(c.Move(req.Status, reason))}, nil
		})
	})
}

func mayMove(v *index.View, c cards.Card, to cards.Status, integration string) error {
	if !to.Finishes() {
		return nil
	}
	if reasons := cards.Obstacles(v.Graph(), c, integration); len(reasons) > 0 {
		return fault.No("refused", "card %s cannot be marked %s yet", c.Callsign(), to).Because(reasons...).
			WithHint("mend these, then run the command again")
	}
	return nil
}

// moveCard is changeCard for a change that may finish the card, and so make others ready.
func (p *project) moveCard(ctx context.Context, t Target, decide func(*index.View, cards.Card) ([]event.Draft, error)) (CardResult, error) {
	wasDone := false
	result, err := p.changeCard(ctx, t, func(v *index.View, c cards.Card) ([]event.Draft, error) {
		wasDone = c.Status() == cards.Done
		return decide(v, c)
	})
	if err != nil || wasDone || result.Status != cards.Done {
		return result, err
	}
	result.NowReady, err = view(ctx, p, func(v *index.View) ([]CardSummary, error) { return p.freedBy(v, result.ID), nil })
	return result, err
}

// freedBy returns the first of the ready cards that were waiting for a finished one.
func (p *project) freedBy(v *index.View, id string) []CardSummary {
	survey := cards.NewSurvey(v.Graph())
	waited := event.Distinct(append(v.Below(v.Dependents(id)...), v.Graph().Node(id).Parent))
	ready := slices.DeleteFunc(waited, func(id string) bool { return !survey.Ready(id) })
	return p.summariesOf(v, ready[:min(len(ready), DefaultLimit)])
}

// AcceptRequest records that a person accepts finished work.
type AcceptRequest struct {
	Target
	// By is the person. It is the actor unless that is an agent, and then git's user.name.
	By     string `json:"by,omitempty" limit:"title"`
	Reason string `json:"reason,omitempty"`
	Authored
}

// Accept records a person's acceptance. A card in review becomes done.
func (a *App) Accept(ctx context.Context, req AcceptRequest) (CardResult, error) {
	return command(ctx, a, &req, func(p *project) (CardResult, error) {
		person, relay := cmp.Or(req.By, p.actor), p.actor
		if p.Caller.isAgent(p.actor) && req.By == "" {
			person = p.person(ctx)
		}
		if person == relay {
			relay = cmp.Or(p.Caller.Agent, relay)
		}
		return p.moveCard(ctx, req.Target, func(v *index.View, c cards.Card) ([]event.Draft, error) {
			if c.IsAccepted() && !c.Drifted() && c.Accepted.By == person {
				return nil, nil
			}
			accepted, err := c.Accept(person, relay, req.Reason)
			if err != nil || c.Status() == cards.Done {
				return []event.Draft{c.Draft(accepted)}, err
			}
			// The person's word is account enough of the integration.
			return []event.Draft{c.Draft(c.Move(cards.Done, "")), c.Draft(accepted)}, mayMove(v, c, cards.Done, "accepted")
		})
	})
}
