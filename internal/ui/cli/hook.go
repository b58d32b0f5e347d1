package cli

import (
	"cmp"
	"context"
	"io"
	"os"
	"os/exec"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dipper/dipper/internal/base/proc"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/outside/harness"
	"github.com/dipper/dipper/internal/outside/jev"
	"github.com/dipper/dipper/internal/rules/gate"
	"github.com/dipper/dipper/internal/ui/hook"
	"github.com/dipper/dipper/memory"
	"github.com/dipper/dipper/sessions"
	"github.com/dipper/dipper/skills"
)

func hookCommand(e *env) *cobra.Command {
	return noun("hook", `Brief agents when they start, remind them as they work, and check them when they stop

"dipper setup" installs all of these. A HARNESS is claude, codex, gemini, copilot
or opencode.`, hookInstall(e), hookUninstall(e), hookStart(e), hookPrompt(e), hookTool(e), hookStop(e), hookEnd(e))
}

func hookStart(e *env) *cobra.Command {
	c := e.command("start", `Give a starting agent the orient brief, and the few commands that it needs

A harness runs this, with its JSON on standard input. In a folder that is linked
to no project it prints nothing. It always exits 0.`, "dipper hook start --harness claude")
	return c.hook(harness.Start, hook.Start)
}

func hookPrompt(e *env) *cobra.Command {
	c := e.command("prompt", `Remind an agent of what bears on the owner's prompt

A harness runs this, with its JSON on standard input. It adds at most three items
in 1 KiB, each once in a conversation, and prints nothing if nothing is relevant
or anything goes wrong. It always exits 0.`, "dipper hook prompt --harness claude")
	return c.hook(harness.Prompt, hook.Prompt)
}

func hookTool(e *env) *cobra.Command {
	c := e.command("tool", `Remind an agent of what is known about a file that it used, or a command that failed

A harness runs this after a tool, with its JSON on standard input. It has the
limits of "dipper hook prompt", and always exits 0.`, "dipper hook tool --harness claude")
	return c.hook(harness.Tool, hook.Tool)
}

func hookEnd(e *env) *cobra.Command {
	c := e.command("end", `Take note that a conversation has been closed

A harness runs this, with its JSON on standard input. It does nothing unless
conversations are enabled, prints nothing, and always exits 0.`, "dipper hook end --harness claude")
	return c.hook(harness.End, hook.End)
}

func hookStop(e *env) *cobra.Command {
	var req sessions.StopRequest
	timeout := harness.Stop.Deadline()
	c := e.command("stop", `Send an agent back to work while its check fails

A harness runs this, with its JSON on standard input. It checks --run, or else
CLAUDE_GOAL_VERIFY_CMD and what "dipper arm" armed in this worktree. It blocks
with {"decision":"block"} and exit 0, or without --harness, with exit 2 and
standard error.

It lets go after three blocks without progress, after --max-blocks, on a blocked
handoff, for two stops while background tasks run, and whenever it cannot check.
It then says why: letting go never means done.`,
		"dipper hook stop --harness claude", `dipper hook stop --harness codex --run "go test ./..."`)
	c.text(&req.Run, "run", "a `COMMAND` that must exit 0, at the top of the checkout; it needs no project")
	c.Flags().IntVar(&req.MaxBlocks, "max-blocks", gate.MaxBlocks, "let go after `N` blocks in all")
	c.timeout(&timeout, "give up after this `DURATION`; keep it below the harness's own (default "+text.Span(timeout)+")")
	return c.hook(harness.Stop, func(ctx context.Context, m memory.Memory, from harness.Name, stdin io.Reader) hook.Reply {
		if req.MaxBlocks < 0 {
			return hook.Failure(harness.Stop, c.misuse("--max-blocks cannot be negative"))
		}
		req.Harness, req.RunOnly, req.Jev = from, strings.TrimSpace(req.Run) != "", jev.FromEnvironment()
		req.Run = cmp.Or(strings.TrimSpace(req.Run), strings.TrimSpace(os.Getenv("CLAUDE_GOAL_VERIFY_CMD")))
		req.StartDir = os.Getenv("CLAUDE_PROJECT_DIR") // Gemini CLI sets it too.
		return hook.Stop(ctx, m, req, timeout, stdin)
	})
}

// hook finishes a command that a harness runs. Harnesses take the usual exit
// codes for blocks, so here even bad usage is a notice and exit 0.
func (c *command) hook(h harness.Hook, answer func(context.Context, memory.Memory, harness.Name, io.Reader) hook.Reply) *cobra.Command {
	e := c.env
	var named harness.Name
	choose(c, &named, "harness", "the `HARNESS` whose form to answer in")
	fail := func(err error) error { return e.reply(hook.Failure(h, err), named) }
	c.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error { return fail(flagError(cmd, err)) })
	c.Args = cobra.ArbitraryArgs
	c.RunE = func(cmd *cobra.Command, args []string) error {
		if os.Getenv(proc.Nested) != "" {
			return e.reply(hook.Reply{}, named)
		}
		m, err := e.memory()
		err = cmp.Or(c.count(args), err)
		if err != nil {
			return fail(err)
		}
		var from harness.Name
		if named != "" {
			from, err = text.Choose("--harness", string(named), harness.All()...)
			if err != nil {
				return fail(err)
			}
		}
		// Copilot CLI also runs a project's hooks for Claude Code. It sets this for its hooks only.
		if from == harness.Claude && os.Getenv("COPILOT_PROJECT_DIR") != "" {
			from = harness.Copilot
			if !c.Flags().Changed("run") && homes().HasHook(from, h) {
				return e.reply(hook.Reply{}, from) // Its own hook does the work.
			}
		}
		var stdin io.Reader = e.stdin
		if isTerminal(e.stdin) {
			stdin = strings.NewReader("{}") // A person is trying it out.
		}
		return e.reply(answer(cmd.Context(), *m, from, stdin), from)
	}
	return c.Command
}

// reply prints a hook's answer: as JSON for a harness, and for none in the
// classic form of plain text and exit codes.
func (e *env) reply(r hook.Reply, to harness.Name) error {
	classic := to == ""
	// Even a classic hook's notice reaches the person only as JSON.
	onlyNotice := r.Notice != "" && r.Block == "" && !isTerminal(e.stdout)
	if e.json || onlyNotice || !classic && !r.Silent() {
		_ = writeJSON(e.stdout, r.Message(to)) // The harness has gone.
	} else {
		_, _ = io.WriteString(e.stdout, r.Context)
	}
	if !classic {
		return nil
	}
	p := e.printer(e.stderr)
	p.body(cmp.Or(r.Block, r.Notice))
	_ = p.flush()
	if r.Block != "" {
		return exitCode(2)
	}
	return nil
}

func hookInstall(e *env) *cobra.Command {
	c := e.command("install HARNESS", `Add Dipper's two hooks to a client's settings

They are the start hook and the stop hook, for claude, codex or gemini. All else
in the file stays as it is, and installing twice changes nothing.`,
		"dipper hook install claude", "dipper hook install codex --project --dry-run")
	return run(c, c.hookSettings(), skills.InstallHooks, func(p *printer, r skills.HookSettings) {
		p.hookSettings(r, "Installed in", "Would install in", "Already installed in")
		if _, err := exec.LookPath("dipper"); err != nil {
			e.warn("the hooks call dipper by its name, and it is not on PATH")
		}
		if r.Harness == harness.Codex && r.Changed {
			p.line("Codex skips a hook until you trust it: start codex and approve both with /hooks.")
		}
	})
}

func hookUninstall(e *env) *cobra.Command {
	c := e.command("uninstall HARNESS", "Take Dipper's hooks out of a client's settings", "dipper hook uninstall claude")
	return run(c, c.hookSettings(), skills.UninstallHooks, func(p *printer, r skills.HookSettings) {
		p.hookSettings(r, "Removed from", "Would remove from", "Dipper has no hooks in")
	})
}

func (c *command) hookSettings() *skills.HookSettingsRequest {
	req := &skills.HookSettingsRequest{}
	c.Flags().BoolVar(&req.Project, "project", false, "use the settings in this checkout, not your own")
	c.Flags().BoolVar(&req.DryRun, "dry-run", false, "say what would change, and change nothing")
	c.ValidArgsFunction = cobra.FixedCompletions([]string{"claude", "codex", "gemini"}, cobra.ShellCompDirectiveNoFileComp)
	c.args((*string)(&req.Harness)).then(func([]string) error {
		req.Homes = homes()
		return nil
	})
	return req
}

func (p *printer) hookSettings(r skills.HookSettings, did, would, same string) {
	switch {
	case !r.Changed:
		did = same
	case r.DryRun:
		did = would
	}
	p.line("%s %s", did, r.Path)
	for _, command := range r.Hooks {
		p.line("  %s", p.dim(command))
	}
}
