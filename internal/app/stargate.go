package app

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/dipper/dipper/internal/fault"
	"github.com/dipper/dipper/internal/freshness"
	"github.com/dipper/dipper/internal/index"
	"github.com/dipper/dipper/internal/jev"
	"github.com/dipper/dipper/internal/memory/event"
	"github.com/dipper/dipper/internal/proc"
	"github.com/dipper/dipper/internal/secret"
	"github.com/dipper/dipper/internal/stars"
)

// A StarSnapshot is a drivable star as it stood at one time.
type StarSnapshot struct {
	Name     string     `json:"name"`
	Revision string     `json:"revision"`
	Star     stars.Star `json:"star"`
	// Untrusted lists its commands that this machine had not approved.
	Untrusted []string `json:"untrusted"`
}

// SnapshotStar returns a star for a later gate to judge, whatever becomes of the stored one.
func (a *App) SnapshotStar(ctx context.Context, req StarRequest) (StarSnapshot, error) {
	return query(ctx, a, &req, func(p *project, v *index.View) (StarSnapshot, error) { return p.snapshotStar(v, req.Name) })
}

func (p *project) snapshotStar(v *index.View, name string) (StarSnapshot, error) {
	r, err := findStar(v, name)
	if err != nil {
		return StarSnapshot{}, err
	}
	return StarSnapshot{r.Name, r.Revision(), r.Star(), p.untrustedOf(r.Star())}, undrivable(r.Name, starProblems(v, r))
}

func (p *project) untrustedOf(s stars.Star) []string {
	waiting := []string{}
	for _, command := range s.Commands() {
		if !p.trusted(command) {
			waiting = append(waiting, command)
		}
	}
	return waiting
}

// GateTimeout is how long each command of a gate may run, unless the request says.
const GateTimeout = 10 * time.Minute

// GateRequest asks whether a star is met.
type GateRequest struct {
	Name string `json:"name"`
	// Snapshot, if set, is judged in place of the stored star.
	Snapshot *StarSnapshot `json:"-"`
	// State is the caller's account of the run. It is sent to the judge, and not stored.
	State string `json:"-"`
	// Judge is jevJudge or a command. If it is empty, Jev judges if it has a key.
	Judge   string       `json:"judge,omitempty"`
	NoJudge bool         `json:"noJudge,omitempty"`
	Jev     jev.Settings `json:"-"`
	// Passed lists commands that the caller saw pass on the present code. They are not run again.
	Passed []string `json:"-"`
	// Timeout bounds each command, the judge's too. So does the context's deadline.
	Timeout time.Duration `json:"-"`
	Authored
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
	Name     string        `json:"name"`
	Revision string        `json:"revision"`
	Met      bool          `json:"met"`
	Outcome  stars.Outcome `json:"outcome"`
	Summary  string        `json:"summary"`
	// Next is empty if the star is met.
	Next string `json:"next"`
	// Weakest is the requirement that Next names, or null.
	Weakest   *stars.Standing  `json:"weakest"`
	Standings []stars.Standing `json:"standings"`
	Runs      []stars.Run      `json:"runs"`
	// Judge is null if none was asked, and Jev if nothing was sent to it.
	Judge *string     `json:"judge"`
	Jev   *jev.Report `json:"jev"`
	// Evidence counts the star's lines of evidence.
	Evidence int `json:"evidence"`
	// Masked counts the credentials that were hidden in output and in the state.
	Masked int `json:"masked"`
	// Changed is true if the stored star is no longer the snapshot that was judged.
	Changed     bool                  `json:"-"`
	Fingerprint freshness.Fingerprint `json:"fingerprint"`
	Receipt
}

// ExitCode is 0 only if the star is met.
func (r GateResult) ExitCode() int { return exitCode(r.Met) }

// Gate finds whether a star is met, and records the verdict. An error means
// that there is none.
func (a *App) Gate(ctx context.Context, req GateRequest) (GateResult, error) {
	req.AllowSecret = true // A judge's command is masked before it is stored.
	req.Timeout = cmp.Or(req.Timeout, GateTimeout)
	return command(ctx, a, &req, func(p *project) (GateResult, error) {
		g := &gating{project: p, req: req}
		gate, err := view(ctx, p, g.read)
		if err == nil {
			err = g.chooseJudge(ctx, &gate)
		}
		if err != nil {
			return GateResult{}, err
		}
		return g.decide(ctx, gate)
	})
}

// A gating is one run of a gate.
type gating struct {
	*project
	req      GateRequest
	evidence []stars.Evidence
	// result gathers what the steps learn on the way.
	result GateResult
}

// read takes from memory all that the gate needs, so that no command runs while the index is open.
func (g *gating) read(v *index.View) (stars.Gate, error) {
	s := g.req.Snapshot
	if s == nil {
		stored, err := g.snapshotStar(v, g.req.Name)
		if err != nil {
			return stars.Gate{}, err
		}
		s = &stored
	} else if err := undrivable(s.Name, s.Star.Problems()); err != nil {
		return stars.Gate{}, err
	}
	stored, _ := index.Stars().Get(v, s.Name)
	g.result.Changed = stored.Revision() != s.Star.Revision() || stored.Versions.Conflicted()
	g.evidence = index.StarEvidence().List(v, evidenceOfStar(s.Name), index.Page{})
	open, unknown := openCards(v, s.Star)
	return stars.Gate{Name: s.Name, Star: s.Star, Untrusted: g.untrustedOf(s.Star), OpenCards: append(open, unknown...)}, nil
}

func (g *gating) decide(ctx context.Context, gate stars.Gate) (GateResult, error) {
	code := g.starCode(ctx)
	for _, e := range g.evidence {
		gate.Evidence = append(gate.Evidence, g.mask(gate.Star.Cite(e, code.Compare(e.Fingerprint).State)))
	}
	gate.State = g.mask(g.req.State)
	gate.Run = func(command string) stars.Run { return g.run(ctx, command) }

	d := gate.Decide()
	if errors.Is(ctx.Err(), context.Canceled) {
		return GateResult{}, ctx.Err()
	}
	if len(d.Runs) > 0 {
		code = g.codeAfter(ctx, code)
	}
	d.Fingerprint = code.Fingerprint(nil)
	g.record(ctx, d.Verdict)

	r := g.result
	r.Name, r.Revision, r.Met, r.Outcome, r.Summary, r.Next = d.Star, d.Revision, d.Outcome == stars.Met, d.Outcome, d.Summary, d.Next
	r.Standings, r.Runs, r.Judge = gate.Star.Standings(d.Verdict), listed(d.Runs), orNull(d.Judge)
	if r.Evidence, r.Fingerprint = d.Evidence, d.Fingerprint; d.Weakest > 0 {
		r.Weakest = &r.Standings[d.Weakest-1]
	}
	return r, nil
}

func (g *gating) mask(s string) string {
	s, n := secret.Mask(s)
	g.result.Masked += n
	return s
}

func (g *gating) run(ctx context.Context, command string) stars.Run {
	if slices.Contains(g.req.Passed, command) {
		return stars.Run{Command: command, Outcome: stars.Met, Ending: "passed before, on the same code"}
	}
	const keep = 4 << 10
	r := proc.Run(ctx, proc.Command{Args: proc.Shell(command), Dir: g.checkout.Top, Timeout: g.req.Timeout, Keep: keep})
	run := stars.Run{Command: command, Outcome: stars.Met, Ending: r.Outcome(), ExitCode: r.ExitCode, DurationMs: r.Duration.Milliseconds()}
	switch {
	case r.Passed():
		return run
	case r.Ending == proc.TimedOut:
		run.Outcome = stars.TimedOut
	case r.Ending == proc.NotLaunched:
		run.Outcome = stars.NotLaunched
	case shellRefused(r):
		run.Outcome, run.Ending = stars.NotLaunched, "could not be launched: "+run.Ending
	default:
		run.Outcome = stars.Failed
	}
	run.Output = g.mask(r.Output.String())
	return run
}

// shellRefused reports whether the shell could not find, or could not run, the program.
func shellRefused(r proc.Result) bool { return r.ExitCode == 126 || r.ExitCode == 127 }

// record stores a verdict unless it repeats the last. A root that cannot be
// written, as in a sandbox, does not cost the caller its answer.
func (g *gating) record(ctx context.Context, verdict stars.Verdict) {
	// A command may have used up the caller's deadline.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
	defer cancel()
	err := g.write(ctx, func(v *index.View) ([]event.Draft, error) {
		if last, _ := index.Verdicts().Latest(v, index.Filter{Tag: verdict.Star}); verdict.Repeats(last.Verdict) {
			return nil, nil
		}
		return []event.Draft{{Subject: event.About(stars.VerdictKind, newID()), Payload: verdict}}, nil
	})
	if err != nil {
		f := fault.From(g.explain(err))
		g.warn("the verdict was not recorded: %s; %s", f.Message, f.Hint)
	}
}
