package star

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/base/digest"
	"github.com/dipper/dipper/internal/base/text"
)

// A Run is what became of one of a star's commands.
type Run struct {
	Command string `json:"command"`
	// Outcome is Met, Failed, NotLaunched or TimedOut.
	Outcome Outcome `json:"outcome"`
	// Ending says the same in words, such as "exit 3".
	Ending     string `json:"ending"`
	ExitCode   int    `json:"exitCode"`
	DurationMs int64  `json:"durationMs"`
	// Output is kept only for a command that did not pass.
	Output string `json:"output,omitempty"`
}

// A Gate is one attempt to find whether a star is met. It holds the order of
// the steps and every conclusion; the caller supplies what touches the world.
type Gate struct {
	Name string
	Star Star
	// Untrusted lists the star's commands that may not run here.
	Untrusted []string
	Run       func(command string) Run
	// OpenCards describes those of the star's cards that are not done.
	OpenCards []string
	State     string
	// Evidence is cited lines, oldest first.
	Evidence []string
	// Judge is nil if there is none. JudgeName is what the verdict calls it.
	Judge     func(Dossier) (Opinion, error)
	JudgeName string
}

// A Decision is a verdict, with the way to it and the way on.
type Decision struct {
	// Verdict lacks only its fingerprint.
	Verdict
	Runs []Run
	// Next is what to do now. It is empty if the star is met, and otherwise
	// under 3,000 bytes, which is all that some harnesses pass on.
	Next string
}

// Next and its parts are cut to these sizes.
const (
	nextSize   = 2950
	lineSize   = 350
	outputSize = 1500
)

// Decide runs the gate. The star must be drivable.
func (g Gate) Decide() Decision {
	d := Decision{Verdict: Verdict{
		Star: g.Name, Revision: g.Star.Revision(), Statuses: slices.Repeat([]Status{Unchecked}, len(g.Star.Requirements)),
	}}
	for _, step := range []func(*Decision){g.trust, g.commands, g.cards, g.judgement} {
		step(&d)
		if d.Outcome != "" {
			break
		}
	}
	d.Tally = (Tally{Ran: len(d.Runs), OpenCards: len(g.OpenCards), Evidence: len(g.Evidence)})
	if !blank(g.State) {
		d.State = digest.Of(g.State)
	}
	return d
}

// trust runs nothing while any command waits for approval: the star could not be met anyway.
func (g Gate) trust(d *Decision) {
	if len(g.Untrusted) > 0 {
		d.Outcome, d.Summary = Untrusted, "this machine has not approved "+text.Count(len(g.Untrusted), "command")
		d.Next = "Nothing was run. Not yet trusted here:" + bullets(g.Untrusted) +
			"\nNext: have the owner read and approve them with `dipper trust " + g.Name + "`."
	}
}

func (g Gate) commands(d *Decision) {
	for _, command := range g.Star.Commands() {
		run := g.Run(command)
		d.Runs = append(d.Runs, run)
		for i, r := range g.Star.Requirements {
			switch {
			case g.Star.Proofs[r] != command:
			case run.Outcome == Met:
				d.Statuses[i] = Proven
			case run.Outcome == Failed:
				d.Statuses[i] = Refuted
			default:
				d.Statuses[i] = Unproven
			}
		}
		if run.Outcome != Met {
			g.fail(d, run)
			return
		}
	}
}

func (g Gate) fail(d *Decision, run Run) {
	d.Outcome = Failed
	if run.Outcome.Stuck() {
		d.Outcome = run.Outcome
	}
	d.Summary = fmt.Sprintf("`%s` did not pass (%s)", text.Line(run.Command, lineSize), text.Line(run.Ending, 120))
	output := "It printed nothing."
	if !blank(run.Output) {
		output = "Its output:\n" + tail(text.Safe(strings.TrimRight(run.Output, "\r\n")), outputSize)
	}
	d.Next = fmt.Sprintf("Next: make `%s` exit 0. %s", text.Line(run.Command, lineSize), output)
	if i := slices.IndexFunc(d.Statuses, func(s Status) bool { return s == Refuted || s == Unproven }); i >= 0 {
		g.point(d, i+1, "It is the proof of")
	}
}

func (g Gate) cards(d *Decision) {
	if len(g.OpenCards) > 0 {
		d.Outcome, d.Summary = CardsOpen, text.Count(len(g.OpenCards), "card")+" still to be done"
		d.Next = "Next: finish what the star waits for:" + bullets(g.OpenCards)
	}
}

func (g Gate) judgement(d *Decision) {
	for i, status := range d.Statuses {
		if status != Proven {
			d.Statuses[i] = Unproven
		}
	}
	dossier := Dossier{g.Star.Standings(d.Verdict), g.State, g.Evidence}
	open := dossier.Open()
	switch {
	case len(open) == 0:
		d.Outcome, d.Summary = Met, "every requirement has a passing proof"
		return
	case blank(g.State) && len(g.Evidence) == 0 && len(open) == len(d.Statuses):
		d.Outcome, d.Summary = NothingToJudge, "there is nothing to judge, with no state, no evidence and no proof"
	case g.Judge == nil:
		d.Outcome = NoJudge
		d.Summary = fmt.Sprintf("there is no judge, so nothing ranks the %s without a proof", text.Count(len(open), "requirement"))
		d.Next = "Evidence alone cannot pass: the owner can give each requirement a proof, or choose a judge."
	default:
		g.ask(d, dossier)
		return
	}
	g.workOn(d, open[0].Number, "The first one unproven is")
}

func (g Gate) ask(d *Decision, dossier Dossier) {
	open := dossier.Open()
	d.Judge = g.JudgeName
	o, err := g.Judge(dossier)
	if err != nil {
		d.Outcome, d.Summary = Unreachable, "the judge could not be reached: "+text.Line(err.Error(), 2*lineSize)
		d.Next = "No verdict was given. Run the gate again, and tell the owner if the judge stays out of reach."
		g.workOn(d, open[0].Number, "The first one unproven is")
		return
	}
	for _, r := range open {
		if status, ok := o.Statuses[r.Number]; ok {
			d.Statuses[r.Number-1] = status
		} else if o.Met {
			d.Statuses[r.Number-1] = Holds
		}
	}
	d.Summary = text.Line(o.Summary, 2*lineSize)
	if o.Met {
		d.Outcome = Met
		return
	}
	d.Outcome = NotMet
	d.Next = text.Line(o.Remark, 2*lineSize)
	switch {
	case !slices.ContainsFunc(open, func(r Standing) bool { return r.Number == o.Weakest }):
		g.workOn(d, open[0].Number, "The judge named no open requirement; the first is")
	case d.Statuses[o.Weakest-1] == Unproven:
		g.workOn(d, o.Weakest, "Furthest from holding is")
	default:
		g.workOn(d, o.Weakest, "The judge refused no single requirement, and is least sure of")
	}
}

// workOn ends the next step with how to record evidence for requirement n, and the requirement.
func (g Gate) workOn(d *Decision, n int, lead string) {
	d.Next = text.Join("\n", d.Next, fmt.Sprintf("Next: make this hold, check it, and record what you saw with "+
		"`dipper star evidence %s --add TEXT --requirement %d`.", g.Name, n))
	g.point(d, n, lead)
}

func (g Gate) point(d *Decision, n int, lead string) {
	r := g.Star.Requirements[n-1]
	d.Weakest = n
	d.Next += fmt.Sprintf("\n%s requirement %d: ", lead, n)
	d.Next += text.Line(r, (nextSize-len(d.Next))/2) + "\nCheck: "
	d.Next += text.Line(g.Star.Checks[r], nextSize-len(d.Next))
}

func bullets(items []string) string {
	return "\n- " + strings.Join(text.Few(items, 6, func(item string) string { return text.Line(item, lineSize) }), "\n- ")
}

// tail keeps the last size bytes of s, where a failing command says why.
func tail(s string, size int) string {
	if len(s) <= size {
		return s
	}
	return text.Ellipsis + strings.ToValidUTF8(s[len(s)-size:], "")
}
