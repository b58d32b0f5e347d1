package cli

import (
	"github.com/spf13/cobra"

	"github.com/dipper/dipper/memory"
)

func version(e *env) *cobra.Command {
	c := e.command("version", "Print Dipper's version and its store format", "dipper version")
	c.RunE = func(*cobra.Command, []string) error {
		return show(e, memory.ThisBuild(), func(p *printer, b memory.Build) {
			p.line("dipper %s (store format %d, %s, %s)", b.Version, b.StoreFormat, b.Go, b.Platform)
		})
	}
	return c.Command
}
