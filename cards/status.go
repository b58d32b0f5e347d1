package cards

import (
	"cmp"
	"context"
	"slices"

	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/project/prove"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/rules/session"
	"github.com/dipper/dipper/internal/store/index"
	"github.com/dipper/dipper/memory"
)

// StatusRequest moves a card.
type StatusRequest struct {
	Target
	Status Status `json:"status" need:""`
	Reason string `json:"reason,omitempty"`
	// Integration says how a card that asks for it brought its children together.
	Integration string `json:"integration,omitempty"`
	Proving
	memory.Authored
}

// Problems lists what is wrong with r.
func (r StatusRequest) Problems() []string { return prove.WaiverProblems(r.Proving, r.Status) }

// SetStatus moves a card, by the same rules as a handoff.
func SetStatus(ctx context.Context, m *memory.Memory, req StatusRequest) (Result, error) {
	return project.Command(ctx, m, &req, func(p *project.Project) (Result, error) {
		return moveCard(ctx, p, req.Target, req.Proving, func(v *index.View, c card.Card, proof card.Proof) ([]event.Draft, error) {
			reason := text.Join("\n", req.Reason, req.Integration)
			if c.Stands(req.Status, reason) {
				return nil, nil
			}
			holder, held := session.Live(p.Claims(v, c))
			ours := func(s card.Session) bool { return s.Actor == p.Actor && s.Place == p.PlaceID() && !c.Holds(s.Work) }
			if held && slices.ContainsFunc(c.Sessions, ours) {
				return nil, session.Held(c, holder) // One who was displaced changes no status.
			}
			moved, err := move(v, c, req.Status, reason, req.Integration, proof)
			return []event.Draft{c.Draft(moved)}, err
		})
	})
}

// move returns the event that gives c a status, unless it may not have it.
func move(v *index.View, c card.Card, to card.Status, reason, integration string, proof card.Proof) (card.StatusChanged, error) {
	if !to.Finishes() {
		return c.Move(to, reason), nil
	}
	if refusal := c.Obstacles(v.Graph(), to, integration); refusal != nil {
		return card.StatusChanged{}, refusal.WithHint("mend these, then run the command again")
	}
	return c.Finish(to, reason, proof)
}

// moveCard is changeCard for a change that may finish the card, and so run its
// checks and make other cards ready.
func moveCard(ctx context.Context, p *project.Project, t Target, g Proving, decide func(*index.View, card.Card, card.Proof) ([]event.Draft, error)) (Result, error) {
	var result Result
	wasDone := false
	prover := prove.NewProver(p, g)
	err := prover.Try(ctx, "mend what fails, then run the command again", func() (err error) {
		result, err = changeCard(ctx, p, t, func(v *index.View, c card.Card) ([]event.Draft, error) {
			wasDone = c.Status() == card.Done
			t.Card = c.ID // The second attempt must find the same card, whatever its name means by then.
			return decide(v, c, prover.ProofOf(v, c))
		})
		return err
	})
	if err != nil || wasDone || result.Status != card.Done {
		return result, err
	}
	prove.ForgetStart(p, result.ID)
	return project.View(ctx, p, func(v *index.View) (Result, error) {
		result.NowReady, result.NowReadyTotal = p.FreedBy(v, result.ID)
		return result, nil
	})
}

// AcceptRequest records that a person accepts finished work.
type AcceptRequest struct {
	Target
	// By is the person. It is the actor unless that is an agent, and then git's user.name.
	By     string `json:"by,omitempty" limit:"title"`
	Reason string `json:"reason,omitempty"`
	Proving
	memory.Authored
}

// Problems lists what is wrong with req.
func (req AcceptRequest) Problems() []string { return prove.WaiverProblems(req.Proving, card.Done) }

// Accept records a person's acceptance. A card in review becomes done on the
// proof that was recorded for its work, whatever the caller's checkout holds.
// Only if that proof lacks a check are the checks run, and then only on a
// checkout that has the work.
func Accept(ctx context.Context, m *memory.Memory, req AcceptRequest) (Result, error) {
	return project.Command(ctx, m, &req, func(p *project.Project) (Result, error) {
		result, err := moveCard(ctx, p, req.Target, req.Proving, req.decision(ctx, p))
		if err != nil {
			return Result{}, err
		}
		return withWhereabouts(ctx, p, result)
	})
}

// decision returns the function that gives the events which accept a card.
func (req AcceptRequest) decision(ctx context.Context, p *project.Project) func(*index.View, card.Card, card.Proof) ([]event.Draft, error) {
	person := p.PersonBehind(ctx, req.By)
	relay := p.Actor
	if person == relay {
		relay = cmp.Or(p.Caller.Agent, relay)
	}
	return func(v *index.View, c card.Card, proof card.Proof) ([]event.Draft, error) {
		if c.IsAccepted() && !c.Drifted() && c.Accepted.By == person {
			return nil, nil
		}
		accepted, err := c.Accept(person, relay, req.Reason)
		if err != nil || c.Status() == card.Done {
			return []event.Draft{c.Draft(accepted)}, err
		}
		// The person's word is account enough of the integration.
		done, err := move(v, c, card.Done, "", "accepted", c.ProofToAccept(proof))
		return []event.Draft{c.Draft(done), c.Draft(accepted)}, err
	}
}

// withWhereabouts adds to a result where the card's work is.
func withWhereabouts(ctx context.Context, p *project.Project, result Result) (Result, error) {
	return project.View(ctx, p, func(v *index.View) (Result, error) {
		c, _ := index.Cards().Get(v, result.ID)
		if work := prove.Locate(ctx, p, v, c); work.Recorded() {
			result.Work = &work
		}
		return result, nil
	})
}
