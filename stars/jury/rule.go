package jury

import (
	"cmp"
	"context"
	"strings"

	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/rules/event"
	juryrules "github.com/dipper/dipper/internal/rules/jury"
	"github.com/dipper/dipper/memory"
)

// A Target names one decision. Label may be left out if the run has just one.
type Target struct {
	Run   string `json:"run" need:""`
	Label string `json:"label,omitempty" limit:"title"`
}

// A Change is a run as a write has left it.
type Change struct {
	Run
	// Overturned lists all work that rests on a ruling which this write overturned.
	Overturned []BuiltOn `json:"overturned"`
	memory.Receipt
}

// changeDecision writes the payload that decide returns, if any, and brings the
// work built on the decision into line with it in the same commit.
func changeDecision(ctx context.Context, p *project.Project, t Target, decide func(juryrules.Decision) (event.Payload, error)) (Change, error) {
	return changeJury(ctx, p, t.Run, func(a *runChange) error {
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
	Target
	// Pick is an option's letter, or none.
	Pick string `json:"pick" need:"" limit:"title"`
	Note string `json:"note,omitempty"`
	// By is the person. It is the actor unless that is an agent, and then git's user.name.
	By string `json:"by,omitempty" limit:"title"`
	// Provisional breaks a tie as the convener, in place of ruling as a person.
	Provisional bool `json:"provisional,omitempty"`
	// Replace sets aside what someone else has ruled.
	Replace bool `json:"replace,omitempty"`
	memory.Authored
}

// Problems lists what is wrong with r.
func (r RuleRequest) Problems() []string {
	if r.Provisional && strings.TrimSpace(r.Note) == "" {
		return []string{"--provisional needs a --note that says why the pick is the easiest to reverse"}
	}
	return nil
}

// Rule records a person's ruling beside the provisional one, or breaks a tie.
func Rule(ctx context.Context, m *memory.Memory, req RuleRequest) (Change, error) {
	return project.Command(ctx, m, &req, func(p *project.Project) (Change, error) {
		said := juryrules.Word{Pick: req.Pick, Note: req.Note, By: p.PersonBehind(ctx, req.By), Actor: p.Actor, Replace: req.Replace}
		return changeDecision(ctx, p, req.Target, func(d juryrules.Decision) (event.Payload, error) {
			if req.Provisional {
				return d.BreakTie(said)
			}
			return d.Rule(said)
		})
	})
}

// ConfirmRequest says whether the condition of a juror's pick holds.
type ConfirmRequest struct {
	Target
	Juror string `json:"juror" need:"" limit:"title"`
	Holds *bool  `json:"holds"`
	memory.Authored
}

// Problems lists what is wrong with r.
func (r ConfirmRequest) Problems() []string {
	if r.Holds == nil {
		return []string{"give --holds or --fails"}
	}
	return nil
}

// Confirm settles the condition of a pick, and tallies again.
func Confirm(ctx context.Context, m *memory.Memory, req ConfirmRequest) (Change, error) {
	return project.Command(ctx, m, &req, func(p *project.Project) (Change, error) {
		return changeDecision(ctx, p, req.Target, func(d juryrules.Decision) (event.Payload, error) { return d.Confirm(req.Juror, *req.Holds) })
	})
}

// AnnotateRequest sets the convener's lines on a card. An empty line is removed.
type AnnotateRequest struct {
	Target
	// Agreed is what all who replied agree on, and Mine the convener's own view.
	Agreed *string `json:"agreed,omitempty" limit:"title"`
	Mine   *string `json:"mine,omitempty" limit:"title"`
	memory.Authored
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

// Annotate sets the convener's lines, which never count as a vote.
func Annotate(ctx context.Context, m *memory.Memory, req AnnotateRequest) (Change, error) {
	return project.Command(ctx, m, &req, func(p *project.Project) (Change, error) {
		return changeJury(ctx, p, req.Run, func(a *runChange) error {
			d, err := a.run.Decision(req.Label)
			if err != nil || *cmp.Or(req.Agreed, &d.Agreed) == d.Agreed && *cmp.Or(req.Mine, &d.Mine) == d.Mine {
				return err
			}
			return a.add(juryrules.Annotated{Label: d.Label, Agreed: req.Agreed, Mine: req.Mine})
		})
	})
}
