package app

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dipper/dipper/internal/cards"
	"github.com/dipper/dipper/internal/fault"
	"github.com/dipper/dipper/internal/freshness"
	"github.com/dipper/dipper/internal/index"
	"github.com/dipper/dipper/internal/text"
)

// checkTimeout is how long one check may run unless the caller says otherwise.
const checkTimeout = 30 * time.Minute

// CheckingVariable lists, in a check's environment, the cards being checked around it.
const CheckingVariable = "DIPPER_CHECKING"

// Running is how a front end wants checks to be run.
type Running struct {
	// Timeout is for each command. Zero is checkTimeout.
	Timeout time.Duration `json:"-"`
	// Checking is the caller's value of CheckingVariable.
	Checking string `json:"-"`
	// Starting is told of each command before it runs. It may be nil.
	Starting func(command string) `json:"-"`
}

// Checked is what came of some of a card's checks.
type Checked struct {
	// Passed is true if each of them has passed on the present code.
	Passed bool `json:"passed"`
	// Evidence holds the result of each one that was run or reused, in order.
	Evidence []Evidence `json:"evidence"`
	// Untrusted lists those that may not run on this machine yet.
	Untrusted []string `json:"untrusted"`
}

// Failures says why each check that has not passed has not, with the end of its
// output. Together they have about size bytes of output.
func (c Checked) Failures(size int) []string {
	failed := slices.DeleteFunc(slices.Clone(c.Evidence), func(e Evidence) bool { return e.Passed })
	reasons := each(failed, func(e Evidence) string {
		line := fmt.Sprintf("check `%s` %s", text.Line(e.Command, 200), e.Outcome)
		return text.Join("\n", line, ends(strings.TrimRight(e.Output, "\r\n"), size/len(failed)))
	})
	for _, command := range c.Untrusted {
		reasons = append(reasons, fmt.Sprintf("check `%s` was not run: it is not trusted on this machine", text.Line(command, 200)))
	}
	return reasons
}

// ends shortens output to about size bytes by dropping its middle.
func ends(output string, size int) string {
	if len(output) <= size {
		return output
	}
	return text.Clip(output, size/3) + "\n" + text.Ellipsis + strings.ToValidUTF8(output[len(output)-size*2/3:], "")
}

// checkOptions are the ways in which callers of runChecks differ.
type checkOptions struct {
	Running
	// reuse takes an earlier pass if nothing in the checkout has changed since.
	reuse bool
	// typed is true for a command that the caller gave, which needs no approval.
	typed bool
	// folder is where the commands run, from the top of the checkout.
	folder string
	// work is the work session that asks, if one does.
	work string
}

// runChecks runs commands for a card, one after another, and saves each result
// as it comes. It leaves the card's status alone. An error means that it could
// not do so: a check that fails is no error. The end of ctx ends the running
// command, whose result is still saved.
func (p *project) runChecks(ctx context.Context, c cards.Card, commands []string, o checkOptions) (Checked, error) {
	result := Checked{Evidence: []Evidence{}, Untrusted: []string{}}
	if slices.Contains(strings.Fields(o.Checking), c.ID) {
		return result, fault.Usage("check-loop", "a check of card %s asks for that card's checks to be run", c.Callsign()).
			WithHint("make the check the test command itself, with `dipper card edit %s`", c.Callsign())
	}
	if p.actor == "" {
		p.actor = p.identify(ctx, Authored{})
	}
	o.Timeout = cmp.Or(o.Timeout, checkTimeout)
	t := trial{project: p, card: c, checkOptions: o}
	passes := 0
	for _, command := range commands {
		if !o.typed && !p.trusted(command) {
			result.Untrusted = append(result.Untrusted, command)
			continue
		}
		e, err := t.result(ctx, command)
		if err != nil {
			return result, err
		}
		if result.Evidence = append(result.Evidence, e); e.Passed {
			passes++
		}
		if ctx.Err() != nil {
			break
		}
	}
	if result.Passed = passes == len(commands); result.Passed && o.reuse {
		return result, t.confirm(ctx, &result)
	}
	return result, nil
}

// confirm makes sure that no check has undone what an earlier one passed on. A
// pass is asked for once more, and is reused unless the checkout has changed.
func (t *trial) confirm(ctx context.Context, c *Checked) error {
	ran := func(e Evidence) bool { return !e.Reused }
	for i, first := range c.Evidence {
		if !slices.ContainsFunc(c.Evidence[i+1:], ran) {
			break
		}
		again, err := t.result(ctx, first.Command)
		if err != nil {
			c.Passed = false
			return err
		}
		if again.ID != first.ID {
			c.Evidence[i], c.Passed = again, c.Passed && again.Passed
		}
	}
	return nil
}

// result returns a pass that still holds, if it may, or else runs the command.
func (t *trial) result(ctx context.Context, command string) (Evidence, error) {
	if !t.begun {
		t.begun, t.outputs, t.last = true, t.outputsFile().Recall(), t.worktree().Read(ctx, nil)
	}
	if t.reuse && ctx.Err() == nil {
		last, err := view(ctx, t.project, func(v *index.View) (cards.Evidence, error) {
			last, _ := index.Evidence().Newest(v, index.RunKey(t.card.ID, command))
			return last, nil
		})
		if err != nil {
			return Evidence{}, err
		}
		if last.Passed() && len(last.Checkout.Paths) == 0 && t.last.Without(t.outputs).Compare(last.Checkout).State == freshness.Fresh {
			e := evidenceOf(last, freshness.Result{State: freshness.Fresh})
			e.Reused = true
			return e, nil
		}
	}
	e, doubted, err := t.run(ctx, command, nil)
	if err == nil && len(doubted) > 0 && ctx.Err() == nil {
		e, _, err = t.run(ctx, command, doubted)
	}
	return e, err
}
