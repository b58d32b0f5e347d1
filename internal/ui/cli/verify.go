package cli

import (
	"context"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dipper/dipper/cards"
	"github.com/dipper/dipper/freshness"
	"github.com/dipper/dipper/internal/base/proc"
	"github.com/dipper/dipper/internal/project/prove"
	"github.com/dipper/dipper/memory"
)

func verify(e *env) *cobra.Command {
	var req freshness.VerifyRequest
	var report freshness.ReportRequest
	c := e.command("verify CARD [COMMAND...]", `Run a card's checks, or the command after --, and record what happened

Checks run through the shell at the top of the checkout; a COMMAND runs in your
folder. Each result is saved with the fingerprint of the code it ran on. The
exit code is 1 unless everything passed. --from runs nothing: it stores a result
that you report, which never counts as proof.`,
		"dipper verify vega-3k7q", "dipper verify vega-3k7q -- go test ./limit", "dipper verify vega-3k7q --from evidence.json")
	c.running(&req.Running).writes(&req.Authored)
	from(c, &report)
	c.then(func(args []string) error {
		dash := c.ArgsLenAtDash()
		switch {
		case dash == 0:
			return c.misuse("CARD is missing before --")
		case dash > 1 || dash < 0 && len(args) > 1:
			return c.misuse("verify takes one CARD, and a COMMAND goes after --")
		case dash == 1 && c.Flags().Changed("from"):
			return c.misuse("--from runs nothing, so it takes no COMMAND")
		case dash == 1:
			req.Command = proc.Line(args[1:])
			if strings.TrimSpace(req.Command) == "" {
				return c.misuse("COMMAND is missing after --")
			}
		}
		if len(args) > 0 {
			req.Card, report.Card = args[0], args[0]
		}
		return nil
	})
	return c.do(func(ctx context.Context, m *memory.Memory) error {
		if c.Flags().Changed("from") {
			report.AllowSecret = req.AllowSecret
			result, err := freshness.ReportEvidence(ctx, m, report)
			if err != nil {
				return err
			}
			return show(e, result, (*printer).reported)
		}
		result, err := freshness.Verify(ctx, m, req)
		if err != nil {
			return err
		}
		return show(e, result, (*printer).verified)
	})
}

// running adds what a command needs that may run a card's checks.
func (c *command) running(r *cards.Running) *command {
	c.timeout(&r.Timeout, "end a check after this `DURATION`, such as 90s (default 30m)")
	return c.then(func([]string) error {
		r.Checking = os.Getenv(prove.CheckingVariable)
		if isTerminal(c.env.stderr) {
			r.Starting = func(command string) { c.env.remark("running " + command) }
		}
		return nil
	})
}

// proving adds the flags of a command that can finish a card.
func (c *command) proving(g *cards.Proving) *command {
	c.optional(&g.Waive, "waive", "finish without the card's checks, for this `REASON`; the owner sees it for good")
	c.Flags().BoolVar(&g.Reuse, "reuse", false, "take a check's last pass in place of a run, if no file that git sees has changed since")
	return c.running(&g.Running)
}

func (p *printer) verified(r freshness.Verified) {
	for _, e := range r.Evidence {
		p.line("%s  %s  %s", p.outcome(e), plain(e.Command), p.dim(e.Duration().String()))
		if output := strings.TrimRight(e.Output, "\r\n"); !e.Passed && output != "" {
			p.line("  | %s", output)
		}
		if e.NoTests {
			p.line("  %s", p.yellow("it ran no test"))
		}
		if len(e.Meanwhile) > 0 {
			p.line("  %s", p.dim("changed meanwhile, outside the card's paths: "+strings.Join(e.Meanwhile, ", ")))
		}
	}
	for _, command := range r.Untrusted {
		p.line("%s  %s", p.yellow("not trusted, so not run"), plain(command))
	}
	if len(r.Untrusted) > 0 {
		p.line("%s", p.dim("Read and approve with `dipper trust "+r.Card.Callsign+"`."))
	}
}

func (p *printer) reported(r freshness.EvidenceResult) {
	table(p, []freshness.Evidence{r.Evidence}, func(e freshness.Evidence) []span { return p.evidenceRow(e, true) })
	p.repeated(r.Receipt, "report")
}
