package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/memory"
	"github.com/dipper/dipper/skills"
)

func doctor(e *env) *cobra.Command {
	var req memory.DoctorRequest
	c := e.command("doctor", `Check this machine and this project, and say how to mend what is wrong

It checks git, the link, the store, the index, locks, the remote with its privacy
and login, unsent events, and the agents' set-up. It exits 1 while there is a
problem; a warning does not count.`, "dipper doctor", "dipper doctor --fix")
	c.Flags().BoolVar(&req.Fix, "fix", false, "mend what can be mended without loss")
	c.Flags().BoolVar(&req.Salvage, "salvage", false, "after --fix, give up the damaged objects of which there is no copy")
	diagnose := func(ctx context.Context, m *memory.Memory, req memory.DoctorRequest) (memory.Diagnosis, error) {
		d, err := memory.Doctor(ctx, m, req)
		return d.With(skills.Doctor(ctx, m, homes())...), err
	}
	return runTransfer(c, &req, &req.Transfer, orPersonal(c, "check your personal memory in place of this project", diagnose), func(p *printer, d memory.Diagnosis) {
		for _, f := range d.Checks {
			status := p.green("ok")
			switch {
			case f.Status == project.Failing:
				status = p.red("problem")
			case f.Status == project.Warning:
				status = p.yellow("warning")
			case f.Fixed:
				status = p.cyan("fixed")
			}
			if p.terminal {
				status.text = fmt.Sprintf("%-7s", status.text)
			}
			p.line("%s %s %s", status, p.bold(f.Name+":"), f.Detail)
			if f.Mend != "" && f.Status != project.Healthy {
				p.line("  %s %s", p.dim("mend:"), f.Mend)
			}
		}
	})
}
