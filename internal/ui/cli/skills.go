package cli

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dipper/dipper/memory"
	"github.com/dipper/dipper/skills"
)

func skillsCommand(e *env) *cobra.Command {
	return noun("skills", `List, link and copy the Agent Skills that teach agents to use Dipper

Claude Code reads ~/.claude/skills. Codex, Gemini CLI, OpenCode and Cursor read
~/.agents/skills. The names ld and ld-… stand for dipper and dipper-….`, skillsList(e), skillsPath(e), skillsExport(e))
}

func skillsList(e *env) *cobra.Command {
	var req memory.Paging
	c := e.command("list", "List the skills", "dipper skills list").paging(&req)
	return run(c, &req, skills.List, func(p *printer, r skills.SkillList) {
		table(p, r.Skills, func(s skills.Skill) []span {
			job, _, _ := strings.Cut(s.Description, ". ")
			return []span{p.cyan(s.Name), plain(job)}
		})
		p.more(len(r.Skills), r.Paged, "There are no skills.")
	})
}

func skillsPath(e *env) *cobra.Command {
	var name string
	c := e.command("path NAME", `Print a skill's folder under Dipper's root

The first command after an upgrade renews the folder, so a link to it stays current.`,
		"dipper skills path dipper", `ln -s "$(dipper skills path dipper)" ~/.claude/skills/`).args(&name)
	return run(c, &name, skills.Path, func(p *printer, s skills.SkillFolder) { p.line("%s", s.Path) })
}

func skillsExport(e *env) *cobra.Command {
	var req skills.ExportRequest
	c := e.command("export NAME|all", `Copy skills into a folder

If any destination exists, nothing is copied. A folder inside the checkout is refused.`,
		"dipper skills export all --to ~/.agents/skills", "dipper skills export dipper --to ~/.claude/skills").args(&req.Name)
	c.text(&req.To, "to", "the `DIR` that gets a folder for each skill")
	c.then(func([]string) error {
		if req.To == "" {
			return c.misuse("--to is missing: Dipper never chooses the folder")
		}
		// No shell expands the tilde of --to=~/x.
		if rest, ok := strings.CutPrefix(filepath.ToSlash(req.To), "~/"); ok {
			home, err := os.UserHomeDir()
			req.To = filepath.Join(home, rest)
			return err
		}
		return nil
	})
	return run(c, &req, skills.Export, func(p *printer, r skills.Exported) {
		for _, s := range r.Skills {
			p.line("%s", s.Path)
		}
	})
}
