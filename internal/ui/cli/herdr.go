package cli

import (
	"cmp"
	"context"
	"os"
	"os/exec"

	"github.com/spf13/cobra"

	"github.com/dipper/dipper/internal/ui/herdr"
	"github.com/dipper/dipper/internal/ui/tui"
	"github.com/dipper/dipper/memory"
)

func herdrPath(e *env) *cobra.Command {
	c := e.command("path", `Write the Herdr plugin under Dipper's root, and print its folder

The plugin has the action dipper.cards.open. Herdr's own configuration is not
touched. Run this again if you move the dipper binary or its root.`, `herdr plugin link "$(dipper herdr path)"`)
	return c.do(func(_ context.Context, m *memory.Memory) error {
		plugin, err := herdr.Install(m.Root, lastingPath())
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
	return workspace(c, func(ctx context.Context, m *memory.Memory, o *tui.Options) error {
		o.ReadOnly = true
		return ownProject(ctx, m, o)
	})
}

func herdrOpen(e *env) *cobra.Command {
	c := e.command("open", "Open the picker's popup; Herdr runs this for the action", "dipper herdr open")
	c.Hidden = true
	return c.do(func(ctx context.Context, _ *memory.Memory) error {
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
	return workspace(c, func(ctx context.Context, m *memory.Memory, o *tui.Options) error {
		host := herdr.Around(os.Getenv)
		if err := host.Check(); err != nil {
			return err
		}
		draft, dir := host.Focused(ctx)
		o.Draft, m.Dir = draft, cmp.Or(dir, m.Dir)
		return nil
	})
}
