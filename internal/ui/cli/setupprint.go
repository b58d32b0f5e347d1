package cli

import (
	"path/filepath"
	"strings"

	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/outside/harness"
	"github.com/dipper/dipper/sessions"
	"github.com/dipper/dipper/skills"
)

// shortPath writes the home folder as ~.
func shortPath(path string, homes harness.Homes) string {
	if rest, ok := strings.CutPrefix(path, homes.User+string(filepath.Separator)); ok && homes.User != "" {
		return filepath.Join("~", rest)
	}
	return path
}

// A tense is how to say that something changes: in a plan, or afterwards.
type tense struct{ will, did string }

func (t tense) of(dryRun bool) string {
	if dryRun {
		return t.will
	}
	return t.did
}

// setupLine prints one part: what became of it, and then what it is.
func (p *printer) setupLine(changed bool, verb, problem, what string) {
	const width = 11
	pad := func(s span) span {
		s.text += strings.Repeat(" ", max(0, width-len(s.text)))
		return s
	}
	switch {
	case problem != "":
		p.line("  %s %s: %s", pad(p.red("problem")), what, problem)
	case changed:
		p.line("  %s %s", pad(p.green(verb)), what)
	default:
		p.line("  %s %s", pad(p.dim("unchanged")), what)
	}
}

// clientChanges prints the changes under the name of each one's client.
func (p *printer) clientChanges(changes []skills.Change, verb string, homes harness.Homes) {
	names := map[skills.Purpose]string{
		harness.ForSkills: "skills", harness.ForHooks: "hooks", harness.ForSandbox: "sandbox access to Dipper's root",
		harness.ForMCP: "DIPPER_ROOT for the MCP server",
	}
	for _, n := range harness.All() {
		titled := false
		for _, c := range changes {
			if c.Harness != n {
				continue
			}
			if !titled {
				p.line("%s", p.bold(n.Title()))
				titled = true
			}
			p.setupLine(c.Changed, verb, c.Problem, names[c.Purpose]+" in "+shortPath(c.Path, homes))
		}
	}
}

func (p *printer) setupParts(r sessions.SetupReport, homes harness.Homes) {
	p.line("%s", p.bold("This checkout"))
	verbs := map[sessions.ProjectAction]tense{
		sessions.ProjectCreated:  {"will create", "created"},
		sessions.ProjectLinked:   {"will link", "linked"},
		sessions.ProjectAttached: {"will attach", "attached"},
	}
	p.setupLine(r.Project.Action != sessions.ProjectKept, verbs[r.Project.Action].of(r.DryRun), "", "project "+r.Project.Name)
	if r.Conversations.Enabled {
		p.setupLine(r.Conversations.Changed, tense{"will read", "read"}.of(r.DryRun), "",
			"this repository's conversations with agents, past and future; they stay on this machine")
	}
	for _, found := range r.Imports {
		p.setupLine(found.Changed, tense{"can import", "imported"}.of(r.DryRun), found.Problem,
			string(found.Format)+" from "+shortPath(found.Path, homes))
	}
	p.clientChanges(r.Changes, tense{"will add", "added"}.of(r.DryRun), homes)
}

func (p *printer) setupEnding(r sessions.SetupReport) {
	if r.Holds == nil {
		p.line("\n%s", p.yellow("This was a dry run; nothing was changed."))
		return
	}
	p.line("\nThe memory holds %s, %s, %s and %s.", text.Count(r.Holds.Cards, "card"), text.Count(r.Holds.Notes, "note"),
		text.Count(r.Holds.Documents, "document"), text.Count(r.Holds.Conversations, "conversation"))
	switch {
	case r.ExitCode() != 0:
		p.line("%s", p.yellow("Mend each problem above, then run `dipper setup` again."))
	case !r.Changed:
		p.line("All was set up already; nothing was changed.")
	case len(r.Harnesses) > 0:
		p.line("Start an agent here and it gets its brief. `dipper setup --undo` takes the settings out again.")
	}
	p.items("Left for you", r.Steps)
}

func (p *printer) undone(u sessions.Undone, homes harness.Homes) {
	if u.Conversations.Changed {
		p.line("%s", p.bold("This checkout"))
		p.setupLine(true, tense{"will stop", "stopped"}.of(u.DryRun), "", "reading conversations")
	}
	p.clientChanges(u.Changes, tense{"will remove", "removed"}.of(u.DryRun), homes)
	switch {
	case u.ExitCode() != 0:
		p.line("\n%s", p.yellow("Mend or remove each file that has a problem, then run `dipper setup --undo` again."))
	case !u.Changed:
		p.line("There is nothing of `dipper setup` to undo.")
	case u.DryRun:
		p.line("\n%s", p.yellow("This was a dry run; nothing was changed."))
	default:
		p.line("\nThe memory is kept, and `dipper setup` brings the rest back.")
	}
}
