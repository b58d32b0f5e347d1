package app

import (
	"cmp"
	"context"
	"slices"

	"github.com/dipper/dipper/internal/cards"
	"github.com/dipper/dipper/internal/index"
	"github.com/dipper/dipper/internal/memory/event"
	"github.com/dipper/dipper/internal/sessions"
	"github.com/dipper/dipper/internal/text"
)

// StatusRequest moves a card.
type StatusRequest struct {
	Target
	Status cards.Status `json:"status" need:""`
	Reason string       `json:"reason,omitempty"`
	// Integration says how a card that asks for it brought its children together.
	Integration string `json:"integration,omitempty"`
	Proving
	Authored
}

// Problems lists what is wrong with r.
func (r StatusRequest) Problems() []string { return r.waiverProblems(r.Status) }

// SetStatus moves a card, by the same rules as a handoff.
func (a *App) SetStatus(ctx context.Context, req StatusRequest) (CardResult, error) {
	return command(ctx, a, &req, func(p *project) (CardResult, error) {
		return p.moveCard(ctx, req.Target, req.Proving, func(v *index.View, c cards.Card, proof cards.Proof) ([]event.Draft, error) {
			reason := text.Join("\n", req.Reason, req.Integration)
			if c.Stands(req.Status, reason) {
				return nil, nil
			}
			holder, held := sessions.Live(p.claims(v, c))
			ours := func(s cards.Session) bool { return s.Actor == p.actor && s.Place == p.here() && !c.Holds(s.Work) }
			if held && slices.ContainsFunc(c.Sessions, ours) {
				return nil, sessions.Held(c, holder) // One who was displaced changes no status.
			}
			moved, err := move(v, c, req.Status, reason, req.Integration, proof)
			return []event.Draft{c.Draft(moved)}, err
		})
	})
}

// move returns the event that gives c a status, unless it may not have it.
func move(v *index.View, c cards.Card, to cards.Status, reason, integration string, proof cards.Proof) (cards.StatusChanged, error) {
	if !to.Finishes() {
		return c.Move(to, reason), nil
	}
	if refusal := c.Obstacles(v.Graph(), to, integration); refusal != nil {
		return cards.StatusChanged{}, refusal.WithHint("mend these, then run the command again")
	}
	return c.Finish(to, reason, proof)
}

// moveCard is changeCard for a change that may finish the card, and so run its
// checks and make other cards ready.
func (p *project) moveCard(ctx context.Context, t Target, g Proving,
	decide func(*index.View, cards.Card, cards.Proof) ([]event.Draft, error),
) (result CardResult, err error) {
	wasDone, prover := false, p.prover(g)
	err = prover.try(ctx, "mend what fails, then run the command again", func() (err error) {
		result, err = p.changeCard(ctx, t, func(v *index.View, c cards.Card) ([]event.Draft, error) {
			// The second attempt must find the same card, whatever its name means by then.
			wasDone, t.Card = c.Status() == cards.Done, c.ID
			return decide(v, c, prover.proofOf(v, c))
		})
		return err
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
	Proving
	Authored
}

// Problems lists what is wrong with r.
func (r AcceptRequest) Problems() []string { return r.waiverProblems(cards.Done) }

// Accept records a person's acceptance. A card in review becomes done, if its checks pass.
func (a *App) Accept(ctx context.Context, req AcceptRequest) (CardResult, error) {
	return command(ctx, a, &req, func(p *project) (CardResult, error) {
		person, relay := p.personBehind(ctx, req.By), p.actor
		if person == relay {
			relay = cmp.Or(p.Caller.Agent, relay)
		}
		return p.moveCard(ctx, req.Target, req.Proving, func(v *index.View, c cards.Card, proof cards.Proof) ([]event.Draft, error) {
			if c.IsAccepted() && !c.Drifted() && c.Accepted.By == person {
				return nil, nil
			}
			accepted, err := c.Accept(person, relay, req.Reason)
			if err != nil || c.Status() == cards.Done {
				return []event.Draft{c.Draft(accepted)}, err
			}
			// To accept work whose checks were waived is to accept the waiver.
			if c.Backing() == cards.Waived && !c.Drifted() {
				proof.Waiver = cmp.Or(proof.Waiver, c.LastStatus.Proof.Waiver)
			}
			// The person's word is account enough of the integration.
			done, err := move(v, c, cards.Done, "", "accepted", proof)
			return []event.Draft{c.Draft(done), c.Draft(accepted)}, err
		})
	})
}
