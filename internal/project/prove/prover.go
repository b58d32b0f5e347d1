package prove

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/store/index"
)

// Proving is the part of every request that can finish a card.
type Proving struct {
	// Waive finishes the card without running its checks, for this reason.
	Waive *string `json:"waive,omitempty" jsonschema:"why the card's checks cannot pass; finishes it without them, and is shown to the owner for good"`
	// Reuse takes a check's last pass in place of a run, if no file that git sees has changed since.
	Reuse bool `json:"reuse,omitempty" jsonschema:"take unchanged code's last passes, and do not run the checks"`
	Running
}

// WaiverProblems lists what is wrong with a waiver, in a request for a status.
func WaiverProblems(g Proving, to card.Status) []string {
	switch {
	case g.Waive == nil:
	case strings.TrimSpace(*g.Waive) == "":
		return []string{"waive needs a reason"}
	case to == "" || !to.Finishes() && slices.Contains(append(to.Choices(), "partial"), string(to)):
		return []string{"waive goes with the status review or done"}
	}
	return nil
}

// A Prover runs a card's checks. Every change of status to review or done goes
// through it. It first tries the write. If that lacks nothing but passes, it
// runs the checks with the store unlocked and tries the write again, which finds
// out whether they are still the card's.
type Prover struct {
	*project.Project
	Proving
	// Work is the work session that asks, if one does.
	Work  string
	proof card.Proof
}

// NewProver returns the Prover for one request.
func NewProver(p *project.Project, g Proving) *Prover {
	pr := &Prover{Project: p, Proving: g}
	if g.Waive != nil {
		pr.proof.Waiver = *g.Waive
	}
	return pr
}

// ProofOf returns what an attempt has to show for c so far.
func (pr *Prover) ProofOf(v *index.View, c card.Card) card.Proof {
	proof := pr.proof
	// A check can fail and be removed without the card ever being started.
	var ran []string
	for _, e := range index.Evidence().List(v, index.Filter{Card: c.ID}, index.Page{Limit: project.Few}) {
		if e.Run != nil && e.Check {
			ran = append(ran, e.Command)
		}
	}
	proof.Dropped = event.Without(event.Distinct(ran), c.Checks.Values())
	return proof
}

// Try makes attempt, twice if checks must run. mend is the hint for when they fail.
func (pr *Prover) Try(ctx context.Context, mend string, attempt func() error) error {
	err := attempt()
	unproven, ok := errors.AsType[*card.UnprovenError](err)
	if !ok {
		return err
	}
	c := unproven.Card
	if err := pr.requireWorkHere(ctx, c); err != nil {
		return err
	}
	o := Options{Running: pr.Running, Together: true, work: pr.Work}
	if pr.Reuse {
		o.Reusable = c.Checks.Values()
	}
	checked, err := Run(ctx, pr.Project, c, c.Checks.Values(), o)
	if err != nil {
		return err
	}
	if !checked.Passed {
		if len(checked.Untrusted) > 0 {
			mend = "have the owner read and approve the checks with `dipper trust " + c.Callsign() + "`; " + mend
		}
		return fault.No(fault.CodeRefused, "card %s cannot be marked %s: its checks have not passed", c.Callsign(), unproven.To).
			Because(checked.Failures(2*project.KeptOutput)...).
			WithHint("%s; if a check cannot pass, say why with --waive REASON, which the owner will see", mend)
	}
	pr.proof, err = proofFrom(ctx, pr.Project, c, checked.Evidence)
	if err != nil {
		return err
	}
	err = attempt()
	if _, still := errors.AsType[*card.UnprovenError](err); still {
		return fault.No(fault.CodeRefused, "card %s cannot be marked %s: its checks or paths were edited while the checks ran", c.Callsign(), unproven.To).
			WithHint("look at it with `dipper card show %s`, then run the command again", c.Callsign())
	}
	return err
}

// requireWorkHere refuses to check a card in review on a checkout that is not
// known to have its work. The checks would then judge other code.
func (pr *Prover) requireWorkHere(ctx context.Context, c card.Card) error {
	if err := pr.NeedCheckout(); err != nil || c.Status() != card.Review {
		return err
	}
	work, err := project.View(ctx, pr.Project, func(v *index.View) (Whereabouts, error) { return Locate(ctx, pr.Project, v, c), nil })
	if err != nil || !work.Recorded() || work.Landed == Landed || work.rewrittenHere {
		return err
	}
	hint := "merge the work or go to its worktree, then run the command again"
	if proof := c.LastStatus.Proof; proof.Covers(c) {
		hint += "; `dipper card accept " + c.Callsign() + "` needs no run, and works from here"
	} else {
		hint += "; to go without the checks, say why with --waive REASON"
	}
	return fault.No(fault.CodeRefused, "the checks of card %s cannot be run here", c.Callsign()).
		Because("its work is "+work.String()).WithHint("%s", hint)
}
