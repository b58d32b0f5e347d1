package prove

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/fingerprint"
	"github.com/dipper/dipper/internal/store/index"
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
	Evidence []project.Evidence `json:"evidence"`
	// Untrusted lists those that may not run on this machine yet.
	Untrusted []string `json:"untrusted"`
}

// Failures says why each check that has not passed has not, with the end of its
// output. Together they have about size bytes of output.
func (c Checked) Failures(size int) []string {
	failed := slices.DeleteFunc(slices.Clone(c.Evidence), func(e project.Evidence) bool { return e.Passed })
	reasons := lists.Map(failed, func(e project.Evidence) string {
		line := fmt.Sprintf("check `%s` %s", text.Line(e.Command, 200), e.Outcome)
		return text.Join("\n", line, project.ClipMiddle(strings.TrimRight(e.Output, "\r\n"), size/len(failed)))
	})
	for _, command := range c.Untrusted {
		reasons = append(reasons, fmt.Sprintf("check `%s` was not run: it is not trusted on this machine", text.Line(command, 200)))
	}
	return reasons
}

// Options are the ways in which callers of Run differ.
type Options struct {
	Running
	// Reusable lists the commands whose last pass is taken in place of a run,
	// if nothing in the checkout has changed since.
	Reusable []string
	// Together asks that all the passes be of the same code.
	Together bool
	// Typed is true for a command that the caller gave, which needs no approval.
	Typed bool
	// Folder is where the commands run, from the top of the checkout.
	Folder string
	// work is the work session that asks, if one does.
	work string
}

// Run runs commands for a card, one after another, and saves each result
// as it comes. It leaves the card's status alone. An error means that it could
// not do so: a check that fails is no error. The end of ctx ends the running
// command, whose result is still saved.
func Run(ctx context.Context, p *project.Project, c card.Card, commands []string, o Options) (Checked, error) {
	result := Checked{Evidence: []project.Evidence{}, Untrusted: []string{}}
	if slices.Contains(strings.Fields(o.Checking), c.ID) {
		return result, fault.Usage(fault.CodeCheckLoop, "a check of card %s asks for that card's checks to be run", c.Callsign()).
			WithHint("make the check the test command itself, with `dipper card edit %s`", c.Callsign())
	}
	if p.Actor == "" {
		p.Actor = p.ActorOf(ctx, project.Authored{})
	}
	o.Timeout = cmp.Or(o.Timeout, checkTimeout)
	t := runner{Project: p, card: c, Options: o}
	passes := 0
	for _, command := range commands {
		if !o.Typed && !p.Trusted(command) {
			result.Untrusted = append(result.Untrusted, command)
			continue
		}
		e, err := t.result(ctx, command)
		if err != nil {
			return result, err
		}
		result.Evidence = append(result.Evidence, e)
		if e.Passed {
			passes++
		}
		if ctx.Err() != nil {
			break
		}
	}
	result.Passed = passes == len(commands)
	if !result.Passed || !o.Together {
		return result, nil
	}
	err := t.settle(ctx, &result)
	return result, err
}

// settle runs again each check that passed on code which a later one has changed.
func (t *runner) settle(ctx context.Context, c *Checked) error {
	ran := func(e project.Evidence) bool { return !e.Reused }
	for i, first := range c.Evidence {
		if !slices.ContainsFunc(c.Evidence[i+1:], ran) || t.stillHolds(first.Evidence) {
			continue
		}
		again, err := t.runSettled(ctx, first.Command)
		if err != nil {
			c.Passed = false
			return err
		}
		c.Evidence[i] = again
		c.Passed = c.Passed && again.Passed
	}
	return nil
}

// stillHolds reports whether e passed on the whole checkout as it is now.
func (t *runner) stillHolds(e card.Evidence) bool {
	return e.Passed() && len(e.Checkout.Paths) == 0 && t.last.Without(t.outputs).Compare(e.Checkout).State == fingerprint.Fresh
}

// result returns a pass that still holds, if it may, or else runs the command.
func (t *runner) result(ctx context.Context, command string) (project.Evidence, error) {
	if !t.begun {
		t.begun = true
		t.outputs = t.OutputsFile().Recall()
		t.last = t.Worktree().Read(ctx, nil)
	}
	if !slices.Contains(t.Reusable, command) || ctx.Err() != nil {
		return t.runSettled(ctx, command)
	}
	last, err := project.View(ctx, t.Project, func(v *index.View) (card.Evidence, error) {
		last, _ := index.Evidence().Newest(v, index.RunKey(t.card.ID, command))
		return last, nil
	})
	if err != nil {
		return project.Evidence{}, err
	}
	if !t.stillHolds(last) {
		return t.runSettled(ctx, command)
	}
	e := project.EvidenceOf(last, fingerprint.Result{State: fingerprint.Fresh})
	e.Reused = true
	return e, nil
}
