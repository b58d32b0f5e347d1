package cli

import (
	"bufio"
	"context"
	"errors"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/memory"
)

func projectDelete(e *env) *cobra.Command {
	var req memory.DeleteProjectRequest
	var yes bool
	c := e.command("delete [PROJECT_ID]", `Remove a project from this machine, for good

It takes this checkout's project unless one is named, and first says how many
events exist only here. A shared project stays on its remote.`,
		"dipper project delete --dry-run").args(&req.ProjectID)
	c.Flags().BoolVar(&yes, "yes", false, "delete it without asking")
	c.Flags().BoolVar(&req.DryRun, "dry-run", false, "say what would be lost, and delete nothing")
	return c.do(func(ctx context.Context, m *memory.Memory) (err error) {
		if !yes && !req.DryRun {
			req.ProjectID, err = e.agreeToDelete(ctx, m, req.ProjectID)
			if err != nil {
				return err
			}
		}
		result, err := memory.DeleteProject(ctx, m, req)
		if err != nil {
			return err
		}
		return show(e, result, func(p *printer, r memory.DeletedProject) {
			verb := "Deleted"
			if r.DryRun {
				verb = "Would delete"
			}
			p.line("%s %s. %s", verb, projectLabel(r), lossOf(r))
		})
	})
}

// agreeToDelete returns the full id of the named project if its owner says yes.
func (e *env) agreeToDelete(ctx context.Context, m *memory.Memory, name string) (string, error) {
	doomed, err := memory.DeleteProject(ctx, m, memory.DeleteProjectRequest{ProjectID: name, DryRun: true})
	if err != nil {
		return "", err
	}
	refusal := fault.Usage(fault.CodeUnconfirmed, "%s is not deleted without a yes", projectLabel(doomed)).
		WithHint("keep a copy with `dipper export -o FILE` if you may want it, then pass --yes")
	if !e.interactive() {
		return "", refusal.Because(lossOf(doomed))
	}
	e.remark(lossOf(doomed))
	answer, err := e.prompt(ctx, bufio.NewScanner(e.stdin), "Delete "+projectLabel(doomed)+" from this machine? [y/N]")
	if err != nil && !errors.Is(err, io.EOF) {
		return "", err
	}
	if !strings.EqualFold(answer, "y") && !strings.EqualFold(answer, "yes") {
		return "", refusal
	}
	return doomed.ProjectID, nil
}

func projectLabel(r memory.DeletedProject) string {
	return text.Join(" ", "project", text.Line(r.Name, 80), "("+r.ProjectID+")")
}

// lossOf says what deleting a project loses.
func lossOf(r memory.DeletedProject) string {
	switch {
	case r.Unsent == nil:
		return "It cannot be read, so it may hold events that exist nowhere else."
	case r.Remote == "":
		return "It syncs with no remote, so this may be the only copy of its " + text.Count(*r.Unsent, "event") + "."
	case *r.Unsent > 0:
		return "The remote lacks " + text.Count(*r.Unsent, "event") + " of it, which no other machine has."
	}
	return "The remote has all of it, and `dipper attach` brings it back."
}
