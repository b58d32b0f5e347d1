package cli

import (
	"cmp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/outside/panel"
	"github.com/dipper/dipper/stars/jury"
)

func juryRoster(e *env) *cobra.Command {
	var req jury.RosterRequest
	c := e.command("roster", `Show this machine's jurors and readers, and propose some

The roster is JSON, and never syncs. It needs jurors from two families, and a
reader who is not among them:

  {"jurors": [
     {"name": "opus", "family": "anthropic", "preset": "claude", "model": "opus"},
     {"name": "local", "family": "qwen", "command": ["my-model", "--plain"]}],
   "readers": [
     {"name": "reader", "family": "openai", "preset": "codex", "model": "default"}]}

A command gets the question on standard input. The presets are claude, codex,
gemini, opencode, ollama and llm.`, "dipper jury roster", "dipper jury roster --save")
	c.text(&req.Roster, "roster", "the roster's `FILE` (default jury.json in Dipper's root)")
	c.Flags().BoolVar(&req.Save, "save", false, "save the proposal as the roster, if there is none")
	return run(c, &req, jury.ShowRoster, (*printer).roster)
}

func (p *printer) roster(r jury.RosterResult) {
	if r.Exists {
		p.field("Roster", r.Path)
		p.members("Jurors", r.Jurors)
		p.members("Readers", r.Readers)
		p.items("Missing", r.Missing)
	} else {
		p.line("There is no roster at %s.", r.Path)
	}

	var installed []string
	for _, preset := range r.Installed {
		installed = append(installed, string(preset))
	}
	p.line("\nInstalled clients: %s", cmp.Or(strings.Join(installed, ", "), "none"))
	if len(r.ProposalLacks) > 0 {
		if len(r.Missing) > 0 {
			p.items("They do not make a roster by themselves. Missing", r.ProposalLacks)
			p.line("\nInstall two of claude, codex and gemini, or write the roster as `dipper jury roster --help` shows.")
			p.line("Entries for opencode, ollama and llm are yours to write: their family depends on the model.")
		}
		return
	}
	p.members("Proposed jurors", r.Proposal.Jurors)
	p.members("Proposed readers", r.Proposal.Readers)
	if !r.Exists {
		p.line("\nSave it with `dipper jury roster --save`.")
	}
}

func (p *printer) members(title string, members []panel.Member) {
	if len(members) > 0 {
		p.heading(title)
	}
	table(p, members, func(m panel.Member) []span {
		return []span{p.cyan(m.Name), plain(m.Family), plain(text.Join(" ", string(m.Preset), m.Model, strings.Join(slices.Concat(m.Command, m.Args), " ")))}
	})
}
