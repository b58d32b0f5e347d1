package cli

import (
	"cmp"
	"context"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/ui/tui"
	"github.com/dipper/dipper/internal/ui/views"
	"github.com/dipper/dipper/memory"
)

func tuiCommand(e *env) *cobra.Command {
	return workspace(e.command("tui", `Open the terminal workspace: cards, the board, the inbox and the Library

It works by keyboard or mouse, and follows what agents write. F1 lists every action.`, "dipper tui"), ownProject)
}

func herdrCommand(e *env) *cobra.Command {
	return noun("herdr", "Pick cards for an agent from inside Herdr", herdrPath(e), herdrBrowse(e), herdrOpen(e), herdrPick(e))
}

// workspace finishes a command that opens the workspace once prepare has had its say.
func workspace(c *command, prepare func(context.Context, *memory.Memory, *tui.Options) error) *cobra.Command {
	e := c.env
	o := tui.Options{In: e.stdin, Out: e.stdout}
	choose(c, &o.Theme, "theme", "the terminal's `THEME`, if it does not tell (or set DIPPER_THEME)")
	return c.do(func(ctx context.Context, m *memory.Memory) error {
		o.Theme = tui.Theme(text.Squash(cmp.Or(string(o.Theme), os.Getenv("DIPPER_THEME"), string(tui.Auto))))
		if themes := o.Theme.Choices(); !slices.Contains(themes, string(o.Theme)) {
			return c.misuse("unknown theme %q; %s", text.Clip(string(o.Theme), 40), text.Suggest(string(o.Theme), themes))
		}
		if e.json || !isTerminal(e.stdin) || !isTerminal(e.stdout) || os.Getenv("TERM") == "dumb" {
			return fault.Usage(fault.CodeNoTerminal, "the workspace needs a terminal, and has no other form of output").
				WithHint("run it in one; in a script, use `dipper card list` and `dipper inbox`")
		}
		o.Editor = cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR"))
		if err := prepare(ctx, m, &o); err != nil {
			return err
		}
		return tui.Run(ctx, *m, o)
	})
}

// ownProject fails as any other command does if the caller's folder has no project.
func ownProject(ctx context.Context, m *memory.Memory, _ *tui.Options) error {
	_, err := views.Head(ctx, m)
	return err
}
