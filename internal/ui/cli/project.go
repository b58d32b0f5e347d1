package cli

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/dipper/dipper/cards"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/memory"
)

func projectCommand(e *env) *cobra.Command {
	return noun("project", "See and delete the projects on this machine", projectList(e), projectDelete(e))
}

func initCommand(e *env) *cobra.Command {
	var req memory.InitRequest
	var manifest string
	var empty bool
	c := e.command("init", `Create a project, and link this checkout to it

The only trace in your repository is the key dipper.project in .git/config.
All of its worktrees share the link.`,
		"dipper init", "dipper init --name orrery --from manifest.json").writes(&req.Authored)
	c.text(&req.Name, "name", "the project's `NAME` (default: that of the checkout's folder)")
	c.text(&manifest, "from", "start from a manifest `FILE`, or - for standard input")
	c.Flags().BoolVar(&empty, "empty", false, "start with no cards (the default)")
	c.then(func([]string) error {
		switch {
		case !c.Flags().Changed("from"):
			return nil
		case empty:
			return c.misuse("--empty and --from exclude each other")
		}
		req.Manifest = &memory.Manifest{}
		return decodeFile(e, manifest, req.Manifest)
	})
	return run(c, &req, memory.Init, func(p *printer, r memory.Project) {
		p.line("Created %s with %s, and linked this checkout.", p.bold(r.Name), text.Count(r.Cards, "card"))
		p.field("Project", r.ProjectID)
		p.field("Store", r.Store)
		if r.Cards == 0 {
			p.line("Add a card with `dipper card create TITLE`.")
		} else {
			p.line("See where it stands with `dipper orient`.")
		}
	})
}

func link(e *env) *cobra.Command {
	var req memory.LinkRequest
	c := e.command("link PROJECT_ID", "Link this checkout to a project on this machine", "dipper link 0b7e6a52").args(&req.ProjectID)
	return run(c, &req, memory.Link, func(p *printer, r memory.Project) {
		p.line("This checkout is linked to %s (%s).", p.bold(r.Name), r.ProjectID)
	})
}

func unlink(e *env) *cobra.Command {
	c := e.command("unlink", "Remove this checkout's link; the project stays", "dipper unlink")
	return run(c, &struct{}{}, memory.Unlink, func(p *printer, r memory.Unlinked) {
		if r.ProjectID == "" {
			p.line("This checkout was not linked.")
			return
		}
		p.line("Unlinked. The memory is kept; `dipper link %s` brings it back.", r.ProjectID)
	})
}

func projectList(e *env) *cobra.Command {
	var req memory.Paging
	c := e.command("list", `List the projects under the root, with their checkouts, work under way and what waits

It fetches nothing; "dipper inbox --all" does.`, "dipper project list").paging(&req)
	return run(c, &req, memory.ListProjects, func(p *printer, r memory.ProjectList) {
		for _, project := range r.Projects {
			p.project(project)
		}
		p.more(len(r.Projects), r.Paged, "No projects yet. Create one with `dipper init`.")
	})
}

func (p *printer) project(about memory.Project) {
	named := cards.Named{ProjectID: about.ProjectID}
	row := []span{p.dim(about.ProjectID), p.bold(about.Name), plain(text.Count(about.Cards, "card"))}
	switch {
	case about.Problem != "":
		row = []span{p.dim(about.ProjectID), p.red(about.Problem), p.dim("(" + named.FromAnywhere("dipper doctor") + ")")}
	case about.Linked:
		row = append(row, p.green("this checkout"))
	}
	table(p, [][]span{row}, slices.Clone)

	for _, top := range about.Checkouts {
		p.line("  %s %s", p.dim("Checkout:"), plain(top))
	}
	if about.Activity == nil {
		return
	}
	for _, c := range about.UnderWay {
		p.line("  %s %s %s", p.dim("Under way:"), p.cyan(c.Callsign), p.cardTitle(c))
	}
	if left := about.UnderWayTotal - len(about.UnderWay); left > 0 {
		p.line("  %s", p.dim(fmt.Sprintf("(%d more: %s)", left, named.FromAnywhere("dipper card list --status in-progress"))))
	}
	if about.Waiting > 0 {
		p.line("  %s %d (%s)", p.yellow("Waiting on you:"), about.Waiting, named.FromAnywhere("dipper inbox"))
	}
}
