package skills

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/outside/checkout"
	"github.com/dipper/dipper/internal/outside/harness"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/memory"
)

// Doctor checks the hooks, the skills and the sandbox. Using no agent, or
// one without hooks, is healthy.
func Doctor(ctx context.Context, m *memory.Memory, homes Homes) []memory.Finding {
	c, _ := checkout.Find(ctx, m.Dir) // Outside a checkout there are only the user's settings.
	var findings []memory.Finding
	for _, n := range harness.All() {
		findings = append(findings, hookFinding(m, n, homes, c))
	}
	findings = append(findings, serverFindings(m, homes)...)
	return append(findings, skillsFinding(m, homes),
		memory.Finding{Name: "sandbox", Status: project.Healthy, Detail: "for an agent to write to memory, " + project.WritableHint(m)})
}

func hookFinding(m *memory.Memory, n harness.Name, homes harness.Homes, c checkout.Checkout) memory.Finding {
	f := memory.Finding{Name: string(n) + "-hooks", Status: project.Healthy}
	hooks, err := project.InstalledHooks(n, homes, c)
	if err != nil {
		return memory.Finding{Name: f.Name, Status: project.Warning, Detail: err.Error(), Mend: "mend that file"}
	}
	var details, mends, paths []string
	for _, h := range n.Hooks() {
		i := slices.IndexFunc(hooks, func(found project.InstalledHook) bool { return found.Hook == h })
		switch {
		case i >= 0:
			problem, mend := hooks[i].Problem(n, homes)
			state := text.Join(", ", "is installed", problem)
			if h.Basic() {
				state += " and " + lastRun(m, n, h)
			}
			details = append(details, string(h)+" "+state)
			mends = append(mends, mend)
			paths = append(paths, hooks[i].Path)
		case h.Basic():
			details = append(details, string(h)+" is not installed")
			if len(hooks) > 0 {
				mends = append(mends, "run "+installCommand(n))
			}
		}
	}
	f.Mend = text.Join("; ", event.Distinct(mends)...)
	if f.Mend != "" {
		f.Status = project.Warning
	}
	where := cmp.Or(strings.Join(event.Distinct(paths), ", "), "`dipper setup` adds them")
	f.Detail = strings.Join(details, "; ") + " (" + where + ")"
	return f
}

func installCommand(n harness.Name) string {
	if n.SharesSettings() {
		return "`dipper hook install " + string(n) + "`"
	}
	return "`dipper setup --harness " + string(n) + "`"
}

func lastRun(m *memory.Memory, n harness.Name, h harness.Hook) string {
	last := project.LastRun(m, n, h).Recall()
	if last.IsZero() {
		return "has never run in a project"
	}
	return "last ran " + text.Ago(last, m.Now())
}

// serverFindings warns if Codex would start Dipper's MCP server in another root than this one.
func serverFindings(m *memory.Memory, homes harness.Homes) []memory.Finding {
	setting := harness.Setting{Client: harness.Codex, Purpose: harness.ForMCP, Path: homes.CodexConfig()}
	config, _ := readSettings(setting.Path) // With none, there is no server.
	_, missing, err := setting.Add(config, m.Root, harness.Addition{})
	if err != nil || len(missing.Members) == 0 || m.Root == (harness.Homes{User: homes.User}).UsualRoot() {
		return nil
	}
	return []memory.Finding{{
		Name: "codex-mcp", Status: project.Warning,
		Detail: "Codex does not pass DIPPER_ROOT and XDG_DATA_HOME to Dipper's MCP server, which may then not find " + m.Root,
		Mend:   "run `dipper setup --harness codex`, which names them under env_vars in " + setting.Path,
	}}
}

func skillsFinding(m *memory.Memory, homes harness.Homes) memory.Finding {
	var current, stale []string
	for _, dir := range event.Distinct(append(homes.SkillFolders(), exportsFile(m).Recall()...)) {
		found := 0
		for _, s := range allBundled() {
			if _, err := os.Lstat(s.In(dir)); err != nil {
				continue
			}
			found++
			if !s.Current(dir) {
				stale = append(stale, s.In(dir))
			}
		}
		if found > 0 {
			current = append(current, fmt.Sprintf("%d in %s", found, dir))
		}
	}
	switch {
	case len(stale) > 0:
		return memory.Finding{
			Name: "skills", Status: project.Warning, Detail: "out of date: " + strings.Join(stale, ", "),
			Mend: "remove each, then run `dipper skills export NAME --to DIR`, or link to `dipper skills path NAME`, which follows upgrades",
		}
	case len(current) == 0:
		return memory.Finding{Name: "skills", Status: project.Healthy, Detail: "none exported (`dipper setup` links them, and `dipper skills export all --to DIR` copies them)"}
	}
	return memory.Finding{Name: "skills", Status: project.Healthy, Detail: "up to date: " + strings.Join(current, ", ")}
}
