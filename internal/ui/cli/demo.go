package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/dipper/dipper/internal/ui/demo"
	"github.com/dipper/dipper/memory"
)

func demoCommand(e *env) *cobra.Command {
	var dir string
	c := e.command("demo", `Watch two agents share a small project, in a temporary folder

It runs the real commands in a checkout and a root of its own, and leaves them
for you to look around in. Your own projects are not touched.`, "dipper demo")
	c.text(&dir, "dir", "build it in this new `DIR`, not in a temporary one")
	return c.do(func(ctx context.Context, _ *memory.Memory) error {
		p := e.printer(e.stdout)
		tour, err := demo.Run(ctx, dir, func(s demo.Step) {
			if e.json {
				return
			}
			if s.Caption != "" {
				p.line("\n%s", p.bold("── "+s.Caption))
			}
			p.line("\n%s %s", p.green(s.Actor+" $"), p.cyan(s.Command))
			p.body(s.Output)
			_ = p.flush() // The last flush reports it.
		})
		if err != nil {
			return err
		}
		return show(e, tour, func(p *printer, t demo.Tour) {
			p.line("\n%s\n", p.bold("── Look around; delete "+t.Dir+" when you are done"))
			for _, command := range t.Commands {
				p.line("  %s", command)
			}
			p.line("\nThen see it whole: `dipper tui` in the terminal, or `dipper map` in a browser.")
		})
	})
}
