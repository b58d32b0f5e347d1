package cli

import (
	"bufio"
	"context"
	"errors"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dipper/dipper/freshness"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/memory"
)

func trust(e *env) *cobra.Command {
	var req freshness.TrustRequest
	c := e.command("trust [CARD|STAR]", `Read and approve stored commands that were not written on this machine

A check or gate that came by sync, import, manifest or MCP does not run until it
is approved here. On a terminal you are asked about each; elsewhere they are
only listed, unless you pass --all. An approval is for the exact text, in this
project, on this machine.`, "dipper trust", "dipper trust vega-3k7q --all").args(&req.Name).paging(&req.Paging)
	c.Flags().BoolVar(&req.All, "all", false, "approve them all without asking")
	return c.do(func(ctx context.Context, m *memory.Memory) (err error) {
		if !req.All && e.interactive() {
			req.Commands, err = e.askTrust(ctx, m, req.UntrustedRequest)
			if err != nil {
				return err
			}
		}
		result, err := freshness.Trust(ctx, m, req)
		if err != nil {
			return err
		}
		return show(e, result, func(p *printer, r freshness.Approvals) {
			p.items("Approved", r.Approved)
			if r.Total > 0 {
				p.heading("Not trusted on this machine")
			}
			for _, s := range r.Commands {
				p.line("- %s %s", p.dim(s.Owners()+":"), s.Command)
			}
			if r.Total > 0 || len(r.Approved) == 0 {
				p.more(len(r.Commands), r.Paged, "No command waits for approval.")
			}
			if r.Total > 0 {
				p.line("%s", p.dim("Approve them one by one on a terminal, or with `"+text.Join(" ", "dipper trust", req.Name, "--all")+"`."))
			}
		})
	})
}

// askTrust shows each waiting command whole, and returns those that the person approves.
func (e *env) askTrust(ctx context.Context, m *memory.Memory, req freshness.UntrustedRequest) ([]string, error) {
	waiting, err := freshness.ListUntrusted(ctx, m, req)
	if err != nil {
		return nil, err
	}
	var approved []string
	p := e.printer(e.stderr)
	in := bufio.NewScanner(e.stdin)
	for _, s := range waiting.Commands {
		p.line("\n%s\n  | %s", p.bold(s.Owners()), s.Command)
		if err := p.flush(); err != nil {
			return nil, err
		}
		answer, err := e.prompt(ctx, in, "Let this run on this machine? [y/N/q]")
		answer = strings.ToLower(answer)
		switch {
		case errors.Is(err, io.EOF) || answer == "q" || answer == "quit":
			return approved, nil
		case err != nil:
			return nil, err
		case answer == "y" || answer == "yes":
			approved = append(approved, s.Command)
		}
	}
	return approved, nil
}
