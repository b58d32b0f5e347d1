package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/input"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/outside/jev"
	"github.com/dipper/dipper/internal/rules/star"
	"github.com/dipper/dipper/memory"
	"github.com/dipper/dipper/stars"
)

func starGate(e *env) *cobra.Command {
	var req stars.GateRequest
	var state string
	c := e.command("gate NAME", `Answer whether a star is met

It runs the star's gates and proofs, looks at its cards, and asks a judge about
the requirements that have no proof. Jev is the judge if TYPESAFE_API_KEY is set.

Exit 0: met. Exit 1: keep going; the output ends with what to do next.
Exit 2: there is no such star, it is not drivable, or the store cannot be read.`,
		"dipper star gate rate-limit", "dipper star gate rate-limit --state report.txt --judge ./judge.sh").star(&req.Name)
	c.text(&state, "state", "a `FILE` that tells the judge where the run stands, or - for standard input")
	c.text(&req.Judge, "judge", "the `COMMAND` that judges; or jev; or auto, which is jev if it has a key")
	c.Flags().BoolVar(&req.NoJudge, "no-judge", false, "ask no judge, and send nothing to Jev")
	req.Timeout = stars.GateTimeout
	c.timeout(&req.Timeout, "end each command after this `DURATION` (default "+text.Span(stars.GateTimeout)+")")
	return c.do(func(ctx context.Context, m *memory.Memory) (err error) {
		switch {
		case c.Flags().Changed("judge") && strings.TrimSpace(req.Judge) == "":
			// An unset variable must not send the evidence to Jev instead.
			return c.misuse("--judge is empty; for no judge, pass --no-judge")
		case c.Flags().Changed("state"):
			req.State, err = readState(e, state)
			if err != nil {
				return err
			}
		}
		req.Jev = jev.FromEnvironment()
		result, err := stars.Gate(ctx, m, req)
		if err != nil {
			// Whatever keeps the gate from answering has one exit code.
			f := fault.From(err)
			f.Exit = fault.ExitUsage
			return f
		}
		return show(e, result, (*printer).gate)
	})
}

func readState(e *env, name string) (string, error) {
	data, err := input.ReadFile(name, e.stdin, "a state", input.MaxRequest)
	if err != nil {
		return "", err
	}
	state, err := input.Text(data)
	if err != nil {
		// A state is often a program's raw output, and is only read, never stored.
		return strings.ToValidUTF8(string(data), "\ufffd"), nil
	}
	return state, nil
}

// gate prints the next step last: some harnesses pass on only the end.
func (p *printer) gate(r stars.GateResult) {
	for _, run := range r.Runs {
		ending := p.red(run.Ending)
		if run.Outcome == star.Met {
			ending = p.green("passed")
		}
		p.line("Ran %s: %s", plain(run.Command), ending)
	}
	if r.Jev != nil {
		p.jev(*r.Jev)
	}
	if r.Masked > 0 {
		p.line("%s", p.dim(text.Count(r.Masked, "secret")+" masked."))
	}
	table(p, r.Standings, func(s star.Standing) []span {
		return []span{plain(fmt.Sprintf("%d.", s.Number)), p.starStatus(s.Status), plain(text.Line(s.Requirement, 300))}
	})
	p.line("Star %s is %s: %s.", p.cyan(r.Name), p.met(r.Met), r.Summary)
	if r.Next != "" {
		p.line("")
		p.body(r.Next)
	}
}

func (p *printer) jev(r jev.Report) {
	p.line("The star and its evidence were sent to Jev at %s.", r.Host)
	p.field("Left out for its size limit", r.LeftOut)
	a := r.Answer
	if a == nil {
		return
	}
	sure := func(confidence *float64) string {
		if confidence == nil {
			return "no confidence given"
		}
		return fmt.Sprint("confidence ", jev.Rounded(*confidence))
	}
	weakest := "none"
	if a.Weakest > 0 {
		weakest = fmt.Sprint("requirement ", a.Weakest)
	}
	odds := make([]string, len(a.Requirements))
	for i, o := range a.Requirements {
		odds[i] = fmt.Sprintf("%d: %v", o.Number, jev.Rounded(o.Probability))
	}
	p.line("  probability %v, threshold %v", jev.Rounded(a.Probability), a.Threshold)
	p.line("  progress %.1f of 3, %s (%s)", a.Progress, a.Level, sure(a.Confidence))
	p.line("  probability by requirement: %s", strings.Join(odds, ", "))
	if a.Disagreement == "" {
		p.line("  weakest: %s (%s)", weakest, sure(a.WeakestConfidence))
	} else {
		p.line("  %s", p.yellow(a.Disagreement))
	}
	p.line("  model %s, %d tokens in, %d out", a.Model, a.InputTokens, a.OutputTokens)
}
