package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/star"
	"github.com/dipper/dipper/memory"
	"github.com/dipper/dipper/stars"
)

func starCommand(e *env) *cobra.Command {
	return noun("star", `Hold a run to a finish line

A star is a goal with a few observable requirements. Its prompt sets an agent to
work, and its gate answers whether they hold. Begin with "dipper star example".`,
		starSet(e), starCheck(e), starList(e), starShow(e), starHistory(e), starRemove(e), starExample(e),
		starPrompt(e), starEvidence(e), starGate(e))
}

// star takes a star's name from the first argument, and completes it.
func (c *command) star(name *string) *command {
	c.ValidArgsFunction = func(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		var offers []cobra.Completion
		if m, err := c.env.memory(); err == nil && len(args) == 0 {
			all, _ := stars.Check(cmd.Context(), m, stars.CheckRequest{All: true}) // A shell has no place for an error.
			for _, s := range all.Stars {
				if strings.HasPrefix(s.Name, typed) {
					offers = append(offers, text.Line(s.Name, 200))
				}
			}
		}
		return offers, cobra.ShellCompDirectiveNoFileComp
	}
	return c.args(name)
}

func starSet(e *env) *cobra.Command {
	var req stars.SetRequest
	c := e.command("set NAME", `Save a star, keeping its earlier versions

A star that cannot drive a run is refused, with all of its problems.
--from-json is another spelling of --from.`, "dipper star set rate-limit --from star.json").star(&req.Name).writes(&req.Authored)
	c.text(&req.ExpectedRevision, "expect", "refuse unless the star is at this `REVISION`")
	c.Flags().SetNormalizeFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		if name == "from-json" {
			return "from"
		}
		return pflag.NormalizedName(name)
	})
	c.then(func([]string) error {
		if !c.Flags().Changed("from") {
			return c.misuse("--from is missing; `dipper star example` prints a file to start from")
		}
		return nil
	})
	from(c, &req)
	return run(c, &req, stars.Set, func(p *printer, r stars.Result) {
		for _, w := range r.Warnings {
			e.warn(w)
		}
		if r.Unchanged {
			p.line("%s is already at revision %s.", p.cyan(r.Name), r.Revision)
			return
		}
		p.line("Saved %s, at revision %s. Get its prompt with `dipper star prompt %[1]s`.", p.cyan(r.Name), r.Revision)
	})
}

func starCheck(e *env) *cobra.Command {
	var req stars.CheckRequest
	var file string
	c := e.command("check [NAME]", "Say whether a star can drive a run; exit 2 if it cannot",
		"dipper star check rate-limit", "dipper star check --file star.json", "dipper star check --all").star(&req.Name)
	c.Flags().BoolVar(&req.All, "all", false, "check every saved star")
	c.text(&file, "file", "check this JSON `FILE`, or - for standard input, and save nothing")
	c.then(func(args []string) error {
		switch named := len(args) > 0; {
		case file == "" && named != req.All:
			return nil
		case file == "" || named || req.All:
			return c.misuse("give exactly one of NAME, --all and --file")
		}
		req.File = new(stars.SetRequest)
		return decodeFile(e, file, req.File)
	})
	return run(c, &req, stars.Check, func(p *printer, r stars.StarChecks) {
		for _, s := range r.Stars {
			lead := ""
			if req.All {
				lead = s.Name + ": "
			}
			for _, w := range s.Warnings {
				e.warn(lead + w)
			}
			if s.Drivable {
				p.line("%s%s", lead, p.green("drivable"))
			} else {
				p.line("%s%s", lead, p.red("not drivable"))
			}
			p.itemsBelow(s.Problems)
		}
		if len(r.Stars) == 0 {
			p.line("%s", p.dim(noStars))
		}
	})
}

const noStars = "There are no stars. `dipper star example` prints one to start from."

func starList(e *env) *cobra.Command {
	var req memory.Paging
	c := e.command("list", "List the stars, each with its last verdict", "dipper star list").paging(&req)
	return run(c, &req, stars.List, (*printer).starList)
}

func starShow(e *env) *cobra.Command {
	var req stars.ShowRequest
	var raw bool
	c := e.command("show NAME", "Show a star, and what its gate last found of each requirement",
		"dipper star show rate-limit", "dipper star show rate-limit --raw").star(&req.Name)
	c.text(&req.Revision, "revision", "show it as it was at this `REVISION`")
	c.Flags().BoolVar(&raw, "raw", false, "print only its file, to edit and save again")
	return c.do(func(ctx context.Context, m *memory.Memory) error {
		s, err := stars.Show(ctx, m, req)
		switch {
		case err != nil:
			return err
		case raw:
			return show(e, s.Star, (*printer).starFile)
		}
		return show(e, s, (*printer).star)
	})
}

func starHistory(e *env) *cobra.Command {
	var req stars.PageRequest
	c := e.command("history NAME", "List a star's revisions, evidence and verdicts, oldest first", "dipper star history rate-limit").
		star(&req.Name).paging(&req.Paging)
	return run(c, &req, stars.ShowHistory, func(p *printer, h memory.History) {
		table(p, h.Events, func(e memory.Event) []span { return []span{p.when(e.Time), plain(e.Stamp().Who()), plain(e.Summary)} })
		p.more(len(h.Events), h.Paged, "It has no events.")
	})
}

func starRemove(e *env) *cobra.Command {
	var req stars.RemoveRequest
	c := e.command("rm NAME", "Hide a star; its history stays", "dipper star rm rate-limit").star(&req.Name)
	return run(c, &req, stars.Remove, func(p *printer, r stars.Result) {
		p.line("%s is removed. `dipper star history %[1]s` still has it.", p.cyan(r.Name))
	})
}

func starExample(e *env) *cobra.Command {
	c := e.command("example", "Print a valid star to start from", "dipper star example")
	return c.do(func(context.Context, *memory.Memory) error { return show(e, star.Example(), (*printer).starFile) })
}

// starFile prints a star as JSON that a person can edit.
func (p *printer) starFile(s star.Star) {
	file, _ := encodeJSON(s, true) // Text always encodes.
	p.body(file)
}

func starPrompt(e *env) *cobra.Command {
	var req stars.StarRequest
	c := e.command("prompt NAME", "Print the text that sets an agent to work on a star", "dipper star prompt rate-limit").star(&req.Name)
	return run(c, &req, stars.WritePrompt, func(p *printer, r stars.Prompt) { p.body(r.Prompt) })
}

func starEvidence(e *env) *cobra.Command {
	var add stars.AddEvidenceRequest
	var list stars.PageRequest
	c := e.command("evidence NAME", "Add a line of evidence to a star, or list its lines",
		`dipper star evidence rate-limit --add "burst.sh 101 ended with 429" --requirement 1`, "dipper star evidence rate-limit").
		star(&add.Name).writes(&add.Authored).paging(&list.Paging)
	c.text(&add.Text, "add", "one line: what you ran, and what it showed")
	c.number(&add.Requirement, "requirement", "the line is for requirement `N`, counted from 1")
	from(c, &add)
	return c.do(func(ctx context.Context, m *memory.Memory) error {
		if c.Flags().Changed("add") || c.Flags().Changed("from") {
			added, err := stars.AddEvidence(ctx, m, add)
			if err != nil {
				return err
			}
			return show(e, added, (*printer).starEvidenceAdded)
		}
		list.Name = add.Name
		if add.Requirement != nil {
			return c.misuse("--requirement goes with --add")
		}
		lines, err := stars.ListEvidence(ctx, m, list)
		if err != nil {
			return err
		}
		return show(e, lines, (*printer).starEvidence)
	})
}
