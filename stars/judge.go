package stars

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/proc"
	"github.com/dipper/dipper/internal/base/secret"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/project/prove"
	"github.com/dipper/dipper/internal/rules/star"
)

// jevJudge is the name that asks for Jev in place of a command.
const jevJudge = "jev"

// AutoJudge asks for what naming no judge does: Jev if it has a key, and else none.
const AutoJudge = "auto"

// chooseJudge gives the gate the judge that the request asks for, if any.
func (g *gateRun) chooseJudge(ctx context.Context, gate *star.Gate) error {
	judge := strings.TrimSpace(g.req.Judge)
	if strings.EqualFold(judge, AutoJudge) {
		judge = ""
	}
	switch {
	case g.req.NoJudge, judge == "" && g.req.Jev.Key == "":
	case judge == "", strings.EqualFold(judge, jevJudge):
		client, err := g.req.Jev.Client()
		if err != nil {
			return err
		}
		gate.JudgeName = jevJudge
		gate.Judge = func(d star.Dossier) (o star.Opinion, err error) {
			o, g.result.Jev, err = client.Judge(ctx, gate.Star, d)
			return o, err
		}
	case !g.Caller.Trusted && !g.Trusted(g.req.Judge):
		return fault.Usage(fault.CodeUntrusted, "a judge's command runs only from this machine's command line").
			WithHint("run `dipper star gate %s --judge COMMAND` in a shell", gate.Name)
	default:
		gate.JudgeName, _ = secret.Mask(judge)
		gate.Judge = func(d star.Dossier) (star.Opinion, error) { return g.askCommand(ctx, gate.Name, gate.Star, d) }
	}
	return nil
}

// askCommand runs the judge where the caller stands, since that is where its command was typed.
func (g *gateRun) askCommand(ctx context.Context, name string, s star.Star, d star.Dossier) (star.Opinion, error) {
	const keep = 512 << 10
	r := proc.Run(ctx, proc.Command{
		Args: proc.Shell(g.req.Judge), Dir: g.Dir, Stdin: s.Question(name, d.String()), Timeout: g.req.Timeout, Keep: keep, Apart: true,
	})
	var o star.Opinion
	var err error
	switch {
	case r.Ending != proc.Exited || r.ExitCode < 0:
		err = errors.New(r.Outcome())
	case prove.ShellRefused(r):
		err = fmt.Errorf("could not be launched: %s", r.Outcome())
	case r.Output.Cut():
		err = errors.New("it printed over 1 MiB")
	default:
		o, err = s.ReadOpinion(r.Output.String(), r.ExitCode)
	}
	complaints := strings.TrimSpace(r.Stderr.String())
	last := text.Line(g.mask(complaints[strings.LastIndexByte(complaints, '\n')+1:]), 200)
	if err != nil {
		return o, errors.New(text.Join("; ", err.Error(), last))
	}
	// A judge that crashes says no by its exit code, and why only on standard error.
	o.Remark = g.mask(o.Remark)
	if o.Remark == "" && r.ExitCode != 0 && last != "" {
		o.Remark = "The judge's last line of error: " + last
	}
	return o, nil
}
