package app

import (
	"cmp"
	"context"
	"strings"

	"github.com/dipper/dipper/internal/memory/event"
	"github.com/dipper/dipper/internal/stars/jury"
)

// A JuryTarget names one decision. Label may be left out if the run has just one.
type JuryTarget struct {
	Run   string `json:"run" need:""`
	Label string `json:"label,omitempty" limit:"title"`
}

// A JuryChange is a run as a write has left it.
type JuryChange struct {
	JuryRun
	// Overturned lists all work that rests on a ruling which this write overturned.
	Overturned []JuryUse `json:"overturned"`
	Receipt
}

// changeDecision writes the payload that decide returns, if any, and brings the
// work built on the decision into line with it in the same commit.
func (p *project) changeDecision(ctx context.Context, t JuryTarget, decide func(jury.Decision) (event.Payload, error)) (JuryChange, error) {
	return p.changeJury(ctx, t.Run, func(a *amendment) error {
		d, err := a.run.Decision(t.Label)
		if err != nil {
			return err
		}
		change, err := decide(d)
		if err == nil && change != nil {
			err = a.add(change)
		}
		if err == nil {
			err = a.relay(d.Label)
		}
		return err
	})
}

// RuleRequest rules on a decision.
type RuleRequest struct {
	JuryTarget
	// Pick is an option's letter, or none.
	Pick string `json:"pick" need:"" limit:"title"`
	Note string `json:"note,omitempty"`
	// By is the person. It is the actor unless that is an agent, and then git's user.name.
	By string `json:"by,omitempty" limit:"title"`
	// Provisional breaks a tie as the convener, in place of ruling as a person.
	Provisional bool `json:"provisional,omitempty"`
	// Replace sets aside what someone else has ruled.
	Replace bool `json:"replace,omitempty"`
	Authored
}

// Problems lists what is wrong with r.
func (r RuleRequest) Problems() []string {
	if r.Provisional && strings.TrimSpace(r.Note) == "" {
		return []string{"--provisional needs a --note that says why the pick is the easiest to reverse"}
	}
	return nil
}

// RuleJury records a person's ruling beside the provisional one, or breaks a tie.
func (a *App) RuleJury(ctx context.Context, req RuleRequest) (JuryChange, error) {
	return command(ctx, a, &req, func(p *project) (JuryChange, error) {
		said := jury.Word{Pick: req.Pick, Note: req.Note, By: p.personBehind(ctx, req.By), Actor: p.actor, Replace: req.Replace}
		return p.changeDecision(ctx, req.JuryTarget, func(d jury.Decision) (event.Payload, error) {
			if req.Provisional {
				return d.BreakTie(said)
			}
			return d.Rule(said)
		})
	})
}

// ConfirmJuryRequest says whether the condition of a juror's pick holds.
type ConfirmJuryRequest struct {
	JuryTarget
	Juror string `json:"juror" need:"" limit:"title"`
	Holds *bool  `json:"holds"`
	Authored
}

// Problems lists what is wrong with r.
func (r ConfirmJuryRequest) Problems() []string {
	if r.Holds == nil {
		return []string{"give --holds or --fails"}
	}
	return nil
}

// ConfirmJury settles the condition of a pick, and tallies again.
func (a *App) ConfirmJury(ctx context.Context, req ConfirmJuryRequest) (JuryChange, error) {
	return command(ctx, a, &req, func(p *project) (JuryChange, error) {
		return p.changeDecision(ctx, req.JuryTarget, func(d jury.Decision) (event.Payload, error) { return d.Confirm(req.Juror, *req.Holds) })
	})
}

// AnnotateRequest sets the convener's lines on a card. An empty line is removed.
type AnnotateRequest struct {
	JuryTarget
	// Agreed is what all who replied agree on, and Mine the convener's own view.
	Agreed *string `json:"agreed,omitempty" limit:"title"`
	Mine   *string `json:"mine,omitempty" limit:"title"`
	Authored
}

// Problems lists what is wrong with r.
func (r AnnotateRequest) Problems() []string {
	if r.Agreed == nil && r.Mine == nil {
		return []string{"give --agreed, --mine or both"}
	}
	for _, line := range []*string{r.Agreed, r.Mine} {
		if line != nil && strings.ContainsAny(strings.TrimSpace(*line), "\r\n") {
			return []string{"--agreed and --mine are one line each"}
		}
	}
	return nil
}

// AnnotateJury sets the convener's lines, which never count as a vote.
func (a *App) AnnotateJury(ctx context.Context, req AnnotateRequest) (JuryChange, error) {
	return command(ctx, a, &req, func(p *project) (JuryChange, error) {
		return p.changeJury(ctx, req.Run, func(a *amendment) error {
			d, err := a.run.Decision(req.Label)
			if err != nil || *cmp.Or(req.Agreed, &d.Agreed) == d.Agreed && *cmp.Or(req.Mine, &d.Mine) == d.Mine {
				return err
			}
			return a.add(jury.Annotated{Label: d.Label, Agreed: req.Agreed, Mine: req.Mine})
		})
	})
}
