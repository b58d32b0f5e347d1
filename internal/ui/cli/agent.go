package cli

import (
	"context"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/outside/harness"
	"github.com/dipper/dipper/internal/outside/jev"
	"github.com/dipper/dipper/internal/ui/mcp"
	"github.com/dipper/dipper/memory"
	"github.com/dipper/dipper/sessions"
)

func homes() harness.Homes {
	user, _ := os.UserHomeDir() // Whoever needs it says so.
	return harness.Homes{
		User: user, Claude: os.Getenv("CLAUDE_CONFIG_DIR"), Codex: os.Getenv("CODEX_HOME"), Gemini: os.Getenv("GEMINI_CLI_HOME"),
		Copilot: os.Getenv("COPILOT_HOME"), Config: os.Getenv("XDG_CONFIG_HOME"), Data: os.Getenv("XDG_DATA_HOME"),
	}
}

func arm(e *env) *cobra.Command {
	var req sessions.ArmRequest
	c := e.command("arm [STAR]", `Hold an agent to a star, or to a card's checks, when it wants to stop

The gate holds the conversation that arms it, or else the first to stop in this
worktree. It judges the star or the checks as they are now. It needs the stop
hook, which harnesses run outside their sandbox.`,
		"dipper arm rate-limit", "dipper arm --card vega-3k7q").star(&req.Star)
	c.text(&req.Card, "card", "the `CARD` whose checks must pass")
	c.text(&req.Judge, "judge", "the `COMMAND`, or jev, that judges what the star's proofs do not cover")
	c.Flags().BoolVar(&req.NoJudge, "no-judge", false, "use no judge, even if Jev has a key")
	c.then(func([]string) error {
		req.Conversation, req.Homes, req.Jev = conversation(), homes(), jev.FromEnvironment()
		return nil
	})
	return run(c, &req, sessions.Arm, func(p *printer, r sessions.Armed) {
		whom := "the first conversation to stop in this worktree"
		if r.Conversation != "" {
			whom = "this conversation"
		}
		p.line("Armed: %s holds %s, until `dipper disarm`.", p.cyan(r.Title()), whom)
		for _, command := range r.Commands {
			p.line("  %s", command)
		}
		p.line("%s", p.yellow(r.Notice))
	})
}

func disarm(e *env) *cobra.Command {
	var id string
	c := e.command("disarm", `End the stop gate in this worktree

In your own terminal it also takes unmet goals out of the inbox. In an agent's
shell it ends that conversation's gate wherever it was armed, and leaves those of
other conversations alone.`, "dipper disarm")
	c.then(func([]string) error {
		id = conversation()
		return nil
	})
	return run(c, &id, sessions.Disarm, func(p *printer, r sessions.Disarmed) {
		for _, g := range r.Disarmed {
			p.line("Disarmed %s. That does not say it is met.", p.cyan(g.Title()))
		}
		for _, g := range r.Kept {
			p.line("Left %s, which holds another conversation; `dipper disarm` in your own terminal ends it.", p.cyan(g.Title()))
		}
		if r.Dismissed > 0 {
			p.line("Took %s out of the inbox.", text.Count(r.Dismissed, "unmet goal"))
		}
		if len(r.Disarmed)+len(r.Kept) == 0 {
			p.line("%s", p.dim("Nothing is armed in this worktree."))
		}
	})
}

func mcpCommand(e *env) *cobra.Command {
	var dir string
	c := e.command("mcp", `Serve the loop, cards, notes and search as MCP tools on standard input and output

A client starts this in your checkout. Checks that a client stores run only
after "dipper trust".`, "dipper mcp", "dipper mcp --dir ~/src/gateway")
	c.text(&dir, "dir", "the checkout's `DIR`, for a client that starts elsewhere")
	return c.do(func(ctx context.Context, m *memory.Memory) (err error) {
		if dir != "" {
			m.Dir, err = filepath.Abs(dir)
			if err != nil {
				return err
			}
			if info, err := os.Stat(dir); err != nil || !info.IsDir() {
				return c.misuse("--dir %s is no folder", dir)
			}
		}
		return mcp.Serve(ctx, *m, e.stdin, e.stdout)
	})
}
