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
	return append(findings, skillsFinding(m, homes),
		memory.Finding{Name: "sandbox", Status: project.Healthy, Detail: "for an agent to write to memory, " + project.WritableHint(m)})
}

func hookFinding(m *memory.Memory, n harness.Name, homes harness.Homes, c checkout.Checkout) memory.Finding {
	f := memory.Finding{Name: string(n) + "-hooks", Status: project.Healthy}
	install := "`dipper hook install " + string(n) + "`"
	hooks, err := project.InstalledHooks(n, homes, c)
	if err != nil {
		return memory.Finding{Name: f.Name, Status: project.Warning, Detail: err.Error(), Mend: "mend that file"}
	}
	var details, mends, paths []string
	for _, h := range harness.Hooks() {
		state, ran := "is not installed", "has never run in a project"
		if last := project.LastRun(m, n, h).Recall(); !last.IsZero() {
			ran = "last ran " + text.Ago(last, m.Now())
		} else if len(hooks) == 0 {
			ran = ""
		}
		if i := slices.IndexFunc(hooks, func(found project.InstalledHook) bool { return found.Hook == h }); i >= 0 {
			problem, mend := hooks[i].Problem(n, homes)
			state = text.Join(", ", "is installed", problem)
			mends = append(mends, mend)
			paths = append(paths, hooks[i].Path)
		} else if len(hooks) > 0 {
			mends = append(mends, "run "+install)
		}
		details = append(details, string(h)+" "+text.Join(" and ", state, ran))
	}
	f.Detail = strings.Join(details, "; ")
	f.Mend = text.Join("; ", event.Distinct(mends)...)
	if f.Mend != "" {
		f.Status = project.Warning
	}
	f.Detail += " (" + cmp.Or(strings.Join(event.Distinct(paths), ", "), install+" adds both") + ")"
	return f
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
		return memory.Finding{Name: "skills", Status: project.Healthy, Detail: "none exported (`dipper skills export all --to DIR` copies them)"}
	}
	return memory.Finding{Name: "skills", Status: project.Healthy, Detail: "up to date: " + strings.Join(current, ", ")}
}
