package cli

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/outside/harness"
	"github.com/dipper/dipper/memory"
	"github.com/dipper/dipper/sessions"
	"github.com/dipper/dipper/skills"
)

func setupCommand(e *env) *cobra.Command {
	var req sessions.SetupRequest
	var yes, undo bool
	c := e.command("setup", `Set up this checkout and your agents, all at once

It finds Claude Code, Codex, Gemini CLI, Copilot CLI and OpenCode, shows what it
will do, and asks. It then gives the checkout a project, links the skills,
installs the hooks, lets each sandbox write to Dipper's root, turns on the
reading of this repository's conversations, and offers to import a tracker or a
client's memory folder. It leaves no file in the checkout, and a second run
changes nothing. It exits 1 if a part could not be done.`,
		"dipper setup", "dipper setup --yes --harness claude --no-conversations", "dipper setup --undo")
	c.Flags().BoolVar(&yes, "yes", false, "ask nothing, and take every import that is found")
	c.Flags().BoolVar(&req.DryRun, "dry-run", false, "say what would change, and change nothing")
	choices := harness.Name("").Choices()
	c.repeatable("harness", "only this `HARNESS`, found or not: "+strings.Join(choices, ", "), func(name string) error {
		req.Harnesses = append(req.Harnesses, harness.Name(name))
		return nil
	})
	_ = c.RegisterFlagCompletionFunc("harness", cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp))
	c.Flags().BoolVar(&req.NoConversations, "no-conversations", false, "do not turn on the reading of conversations")
	c.Flags().BoolVar(&undo, "undo", false, "give the clients their settings back, stop reading conversations here, and keep the memory")

	return c.do(func(ctx context.Context, m *memory.Memory) error {
		req.Homes = homes()
		switch {
		case undo && req.NoConversations:
			return c.misuse("--undo and --no-conversations exclude each other")
		case undo:
			return e.undoSetup(ctx, m, req.ClientsRequest)
		case !yes && !req.DryRun:
			agreed, err := e.agreeToSetup(ctx, m, &req)
			if err != nil {
				return err
			}
			if !agreed {
				e.remark("Nothing was changed.")
				return exitCode(fault.ExitNo)
			}
		}
		return e.setUp(ctx, m, req)
	})
}

func (e *env) setUp(ctx context.Context, m *memory.Memory, req sessions.SetupRequest) error {
	bar := &progressBar{out: e.stderr}
	if isTerminal(e.stderr) && os.Getenv("TERM") != "dumb" {
		req.Progress = bar.draw
	}
	report, err := sessions.Setup(ctx, m, req)
	bar.erase()
	if err != nil {
		return err
	}
	return show(e, report, func(p *printer, r sessions.SetupReport) {
		p.setupParts(r, req.Homes)
		p.setupEnding(r)
	})
}

func (e *env) undoSetup(ctx context.Context, m *memory.Memory, req skills.ClientsRequest) error {
	undone, err := sessions.UndoSetup(ctx, m, req)
	if err != nil {
		return err
	}
	return show(e, undone, func(p *printer, u sessions.Undone) { p.undone(u, req.Homes) })
}

// agreeToSetup shows the plan and asks for a yes, unless nothing would change.
// The imports that are declined go into req.
func (e *env) agreeToSetup(ctx context.Context, m *memory.Memory, req *sessions.SetupRequest) (bool, error) {
	dry := *req
	dry.DryRun = true
	plan, err := sessions.Setup(ctx, m, dry)
	if err != nil || !plan.Changed {
		return true, err
	}
	if !e.json {
		p := e.printer(e.stderr)
		p.setupParts(plan, req.Homes)
		p.line("")
		_ = p.flush() // The question follows on the same stream.
	}
	if !e.interactive() {
		return false, fault.Usage(fault.CodeUsage, "setup changes your clients' settings, and there is no terminal to ask on").
			WithHint("pass --yes to go ahead, or --dry-run to see the plan")
	}

	in := bufio.NewScanner(e.stdin)
	if !e.agrees(ctx, in, "Go ahead?") {
		return false, ctx.Err()
	}
	for _, found := range plan.Imports {
		if found.Changed && !e.agrees(ctx, in, fmt.Sprintf("Import %s?", plain(shortPath(found.Path, req.Homes)))) {
			req.SkipImports = append(req.SkipImports, found.Path)
		}
	}
	return true, ctx.Err()
}

// agrees asks a question to which Enter means yes.
func (e *env) agrees(ctx context.Context, in *bufio.Scanner, question string) bool {
	answer, err := e.prompt(ctx, in, question+" [Y/n]")
	return err == nil && slices.Contains([]string{"", "y", "yes"}, strings.ToLower(answer))
}
