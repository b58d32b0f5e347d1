package cli

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"slices"

	"github.com/spf13/cobra"

	"github.com/dipper/dipper/internal/app"
	"github.com/dipper/dipper/internal/fault"
	"github.com/dipper/dipper/internal/herdr"
	"github.com/dipper/dipper/internal/text"
	"github.com/dipper/dipper/internal/tui"
)

func tuiCommands(e *env) []*cobra.Command {
	return []*cobra.Command{
		workspace(e.command("tui", `Open the terminal workspace: cards, the board, the inbox and the Library

It works by keyboard or mouse, and follows what agents write. F1 lists every action.`, "dipper tui"), ownProject),
		noun("herdr", "Pick cards for an agent from inside Herdr", herdrPath(e), herdrBrowse(e), herdrOpen(e), herdrPick(e)),
	}
}

// workspace finishes a command that opens the workspace once prepare has had its say.
func workspace(c *command, prepare func(context.Context, *app.App, *tui.Options) error) *cobra.Command {
	e := c.env
	o := tui.Options{In: e.stdin, Out: e.stdout}
	choose(c, &o.Theme, "theme", "the terminal's background, if it does not tell (or set DIPPER_THEME)")
	return c.do(func(ctx context.Context, a *app.App) error {
		o.Theme = tui.Theme(text.Squash(cmp.Or(string(o.Theme), os.Getenv("DIPPER_THEME"), string(tui.Auto))))
		if themes := o.Theme.Choices(); !slices.Contains(themes, string(o.Theme)) {
			return c.misuse("unknown theme %q; %s", text.Clip(string(o.Theme), 40), text.Suggest(string(o.Theme), themes))
		}
		if e.json || !isTerminal(e.stdin) || !isTerminal(e.stdout) || os.Getenv("TERM") == "dumb" {
			return fault.Usage("no-terminal", "the workspace needs a terminal, and has no other form of output").
				WithHint("run it in one; in a script, use `dipper card list` and `dipper inbox`")
		}
		o.Editor = cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR"))
		if err := prepare(ctx, a, &o); err != nil {
			return err
		}
		return tui.Run(ctx, *a, o)
	})
}

// ownProject fails as any other command does if the caller's folder has no project.
func ownProject(ctx context.Context, a *app.App, _ *tui.Options) error {
	_, err := a.Head(ctx)
	return err
}

func herdrPath(e *env) *cobra.Command {
	c := e.command("path", `Write the Herdr plugin under Dipper's root, and print its folder

The plugin has the action dipper.cards.open. Herdr's own configuration is not
touched. Run this again if you move the dipper binary or its root.`, `herdr plugin link "$(dipper herdr path)"`)
	return c.do(func(_ context.Context, a *app.App) error {
		plugin, err := herdr.Install(a.Root, lastingPath())
		if err != nil {
			return err
		}
		return show(e, plugin, func(p *printer, plugin herdr.Plugin) { p.line("%s", plugin.Path) })
	})
}

// lastingPath returns where this program is. Its place on PATH is preferred,
// since a package manager keeps that through upgrades.
func lastingPath() string {
	self, err := os.Executable()
	if err != nil {
		return "dipper"
	}
	if found, err := exec.LookPath("dipper"); err == nil {
		this, _ := os.Stat(self)
		if that, _ := os.Stat(found); os.SameFile(this, that) {
			return found
		}
	}
	return self
}

func herdrBrowse(e *env) *cobra.Command {
	c := e.command("browse", "Browse this checkout's cards, read-only; Herdr is not needed", "dipper herdr browse")
	return workspace(c, func(ctx context.Context, a *app.App, o *tui.Options) error {
		o.ReadOnly = true
		return ownProject(ctx, a, o)
	})
}

func herdrOpen(e *env) *cobra.Command {
	c := e.command("open", "Open the picker's popup; Herdr runs this for the action", "dipper herdr open")
	c.Hidden = true
	return c.do(func(ctx context.Context, _ *app.App) error {
		if err := herdr.Around(os.Getenv).Open(ctx); err != nil {
			return err
		}
		return show(e, struct{}{}, func(*printer, struct{}) {})
	})
}

func herdrPick(e *env) *cobra.Command {
	c := e.command("pick", "Pick cards for the focused pane; Herdr runs this in the popup", "dipper herdr pick")
	c.Hidden = true
	// A popup closes with its program, so a folder with no project is told of on the screen.
	return workspace(c, func(ctx context.Context, a *app.App, o *tui.Options) error {
		host := herdr.Around(os.Getenv)
		if err := host.Check(); err != nil {
			return err
		}
		draft, dir := host.Focused(ctx)
		o.Draft, a.Dir = draft, cmp.Or(dir, a.Dir)
		return nil
	})
}
