package stars

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/base/proc"
	"github.com/dipper/dipper/internal/base/secret"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/project/prove"
	"github.com/dipper/dipper/internal/project/starview"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/rules/star"
	"github.com/dipper/dipper/internal/store/index"
	"github.com/dipper/dipper/memory"
)

// TakeSnapshot returns a star for a later gate to judge, whatever becomes of the stored one.
func TakeSnapshot(ctx context.Context, m *memory.Memory, req StarRequest) (Snapshot, error) {
	return project.Query(ctx, m, &req, func(p *project.Project, v *index.View) (Snapshot, error) {
		return starview.SnapshotStar(p, v, req.Name)
	})
}

// GateTimeout is how long each command of a gate may run, unless the request says.
const GateTimeout = 10 * time.Minute

// GateRequest asks whether a star is met.
type GateRequest struct {
	Name string `json:"name"`
	// Snapshot, if set, is judged in place of the stored star.
	Snapshot *Snapshot `json:"-"`
	// State is the caller's account of the run. It is sent to the judge, and not stored.
	State string `json:"-"`
	// Judge is "jev" or a command. If it is empty or AutoJudge, Jev judges if it has a key.
	Judge   string      `json:"judge,omitempty"`
	NoJudge bool        `json:"noJudge,omitempty"`
	Jev     JevSettings `json:"-"`
	// Passed lists commands that the caller saw pass on the present code. They are not run again.
	Passed []string `json:"-"`
	// Timeout bounds each command, the judge's too. So does the context's deadline.
	Timeout time.Duration `json:"-"`
	memory.Authored
}

// Problems lists what is wrong with r.
func (r GateRequest) Problems() []string {
	if r.NoJudge && r.Judge != "" {
		return []string{"a judge was named, and also no judge"}
	}
	return nil
}

// A GateResult is a verdict, with how it was reached and what to do next.
type GateResult struct {
	Name     string  `json:"name"`
	Revision string  `json:"revision"`
	Met      bool    `json:"met"`
	Outcome  Outcome `json:"outcome"`
	Summary  string  `json:"summary"`
	// Next is empty if the star is met.
	Next string `json:"next"`
	// Weakest is the requirement that Next names, or null.
	Weakest   *Standing  `json:"weakest"`
	Standings []Standing `json:"standings"`
	Runs      []Run      `json:"runs"`
	// Judge is null if none was asked, and Jev if nothing was sent to it.
	Judge *string    `json:"judge"`
	Jev   *JevReport `json:"jev"`
	// Evidence counts the star's lines of evidence.
	Evidence int `json:"evidence"`
	// Masked counts the credentials that were hidden in output and in the state.
	Masked int `json:"masked"`
	// Changed is true if the stored star is no longer the snapshot that was judged.
	Changed     bool               `json:"-"`
	Fingerprint memory.Fingerprint `json:"fingerprint"`
	memory.Receipt
}

// ExitCode is 0 only if the star is met.
func (r GateResult) ExitCode() int { return project.ExitCode(r.Met) }

// Gate finds whether a star is met, and records the verdict. An error means
// that there is none.
func Gate(ctx context.Context, m *memory.Memory, req GateRequest) (GateResult, error) {
	req.AllowSecret = true // A judge's command is masked before it is stored.
	req.Timeout = cmp.Or(req.Timeout, GateTimeout)
	return project.Command(ctx, m, &req, func(p *project.Project) (GateResult, error) {
		if err := p.NeedCheckout(); err != nil {
			return GateResult{}, err
		}
		g := &gateRun{Project: p, req: req}
		gate, err := project.View(ctx, p, g.read)
		if err == nil {
			err = g.chooseJudge(ctx, &gate)
		}
		if err != nil {
			return GateResult{}, err
		}
		return g.decide(ctx, gate)
	})
}

// A gateRun is one run of a gate.
type gateRun struct {
	*project.Project
	req      GateRequest
	evidence []star.Evidence
	// result gathers what the steps learn on the way.
	result GateResult
}

// read takes from memory all that the gate needs, so that no command runs while the index is open.
func (g *gateRun) read(v *index.View) (star.Gate, error) {
	s := g.req.Snapshot
	if s == nil {
		stored, err := starview.SnapshotStar(g.Project, v, g.req.Name)
		if err != nil {
			return star.Gate{}, err
		}
		s = &stored
	} else if err := starview.Undrivable(s.Name, s.Star.Problems()); err != nil {
		return star.Gate{}, err
	}
	stored, _ := index.Stars().Get(v, s.Name)
	g.result.Changed = stored.Revision() != s.Star.Revision() || stored.Versions.Conflicted()
	g.evidence = index.StarEvidence().List(v, starview.EvidenceOfStar(s.Name), index.Page{})
	open, unknown := starview.OpenCards(v, s.Star)
	return star.Gate{Name: s.Name, Star: s.Star, Untrusted: starview.UntrustedOf(g.Project, s.Star), OpenCards: append(open, unknown...)}, nil
}

func (g *gateRun) decide(ctx context.Context, gate star.Gate) (GateResult, error) {
	code := starview.StarCode(ctx, g.Project)
	for _, e := range g.evidence {
		gate.Evidence = append(gate.Evidence, g.mask(gate.Star.Cite(e, code.Compare(e.Fingerprint).State)))
	}
	gate.State = g.mask(g.req.State)
	gate.Run = func(command string) star.Run { return g.run(ctx, command) }

	d := gate.Decide()
	if errors.Is(ctx.Err(), context.Canceled) {
		return GateResult{}, ctx.Err()
	}
	if len(d.Runs) > 0 {
		code = starview.CodeAfter(ctx, g.Project, code)
	}
	d.Fingerprint = code.Fingerprint(nil)
	g.record(ctx, d.Verdict)

	r := g.result
	r.Name, r.Revision, r.Met, r.Outcome, r.Summary, r.Next = d.Star, d.Revision, d.Outcome == star.Met, d.Outcome, d.Summary, d.Next
	r.Standings = gate.Star.Standings(d.Verdict)
	r.Runs = lists.NonNil(d.Runs)
	r.Judge = project.OrNull(d.Judge)
	r.Evidence, r.Fingerprint = d.Evidence, d.Fingerprint
	if d.Weakest > 0 {
		r.Weakest = &r.Standings[d.Weakest-1]
	}
	return r, nil
}

func (g *gateRun) mask(s string) string {
	s, n := secret.Mask(s)
	g.result.Masked += n
	return s
}

func (g *gateRun) run(ctx context.Context, command string) star.Run {
	if slices.Contains(g.req.Passed, command) {
		return star.Run{Command: command, Outcome: star.Met, Ending: "passed before, on the same code"}
	}
	const keep = 4 << 10
	r := proc.Run(ctx, proc.Command{Args: proc.Shell(command), Dir: g.Checkout.Top, Timeout: g.req.Timeout, Keep: keep})
	run := star.Run{Command: command, Outcome: star.Met, Ending: r.Outcome(), ExitCode: r.ExitCode, DurationMs: r.Duration.Milliseconds()}
	switch {
	case r.Passed():
		return run
	case r.Ending == proc.TimedOut:
		run.Outcome = star.TimedOut
	case r.Ending == proc.NotLaunched:
		run.Outcome = star.NotLaunched
	case prove.ShellRefused(r):
		run.Outcome, run.Ending = star.NotLaunched, "could not be launched: "+run.Ending
	default:
		run.Outcome = star.Failed
	}
	run.Output = g.mask(r.Output.String())
	return run
}

// record stores a verdict unless it repeats the last. A root that cannot be
// written, as in a sandbox, does not cost the caller its answer.
func (g *gateRun) record(ctx context.Context, verdict star.Verdict) {
	// A command may have used up the caller's deadline.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
	defer cancel()
	err := g.Write(ctx, func(v *index.View) ([]event.Draft, error) {
		if last, _ := index.Verdicts().Latest(v, index.Filter{Tag: verdict.Star}); verdict.Repeats(last.Verdict) {
			return nil, nil
		}
		return []event.Draft{{Subject: event.About(star.VerdictKind, project.NewID()), Payload: verdict}}, nil
	})
	if err != nil {
		f := fault.From(project.Explain(g.Memory, err))
		g.Warnf("the verdict was not recorded: %s; %s", f.Message, f.Hint)
	}
}
