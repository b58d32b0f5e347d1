package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/checkout"
	"github.com/dipper/dipper/internal/harness"
	"github.com/dipper/dipper/internal/memory/event"
	"github.com/dipper/dipper/internal/skillset"
	"github.com/dipper/dipper/internal/text"
)

// AgentFindings checks the hooks, the skills and the sandbox. Using no agent, or
// one without hooks, is healthy.
func (a *App) AgentFindings(ctx context.Context, homes harness.Homes) []Finding {
	c, _ := checkout.Find(ctx, a.Dir) // Outside a checkout there are only the user's settings.
	var findings []Finding
	for _, n := range harness.All() {
		findings = append(findings, a.hookFinding(n, homes, c))
	}
	return append(findings, a.skillsFinding(homes),
		Finding{Name: "sandbox", Status: Healthy, Detail: "for an agent to write to memory, " + a.writableHint()})
}

// An installedHook is one of Dipper's hooks with the file that holds it.
type installedHook struct {
	harness.Entry
	path string
}

// installedHooks returns Dipper's hooks in the user's and the checkout's settings for a client.
func installedHooks(n harness.Name, homes harness.Homes, c checkout.Checkout) (hooks []installedHook, unreadable error) {
	paths := []string{n.Settings(homes.Folder(n))}
	if c.Top != "" {
		paths = append(paths, n.ProjectSettings(c.Top)...)
	}
	for _, path := range event.Distinct(paths) {
		var entries []harness.Entry
		settings, err := os.ReadFile(path)
		if err == nil {
			entries, err = n.Entries(settings)
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			unreadable = fmt.Errorf("cannot read %s: %w", path, err)
		}
		hooks = append(hooks, each(entries, func(e harness.Entry) installedHook { return installedHook{e, path} })...)
	}
	return hooks, unreadable
}

func (a *App) hookFinding(n harness.Name, homes harness.Homes, c checkout.Checkout) Finding {
	f, install := Finding{Name: string(n) + "-hooks", Status: Healthy}, "`dipper hook install "+string(n)+"`"
	hooks, err := installedHooks(n, homes, c)
	if err != nil {
		return Finding{Name: f.Name, Status: Warning, Detail: err.Error(), Mend: "mend that file"}
	}
	var details, mends, paths []string
	for _, h := range harness.Hooks() {
		state, ran := "is not installed", "has never run in a project"
		if last := a.lastRun(n, h).Recall(); !last.IsZero() {
			ran = "last ran " + text.Ago(last, a.Now())
		} else if len(hooks) == 0 {
			ran = ""
		}
		if i := slices.IndexFunc(hooks, func(found installedHook) bool { return found.Hook == h }); i >= 0 {
			problem, mend := hooks[i].problem(n, homes)
			state, mends = text.Join(", ", "is installed", problem), append(mends, mend)
			paths = append(paths, hooks[i].path)
		} else if len(hooks) > 0 {
			mends = append(mends, "run "+install)
		}
		details = append(details, string(h)+" "+text.Join(" and ", state, ran))
	}
	if f.Detail, f.Mend = strings.Join(details, "; "), text.Join("; ", event.Distinct(mends)...); f.Mend != "" {
		f.Status = Warning
	}
	f.Detail += " (" + cmp.Or(strings.Join(event.Distinct(paths), ", "), install+" adds both") + ")"
	return f
}

// problem says what keeps an installed hook from doing its work, if anything.
func (h installedHook) problem(n harness.Name, homes harness.Homes) (problem, mend string) {
	if h.Rushed() {
		return fmt.Sprintf("is cut off after %s", h.Timeout), fmt.Sprintf("run `dipper hook uninstall %s`, then `dipper hook install %[1]s`", n)
	}
	if n != harness.Codex {
		return "", ""
	}
	config, _ := os.ReadFile(homes.CodexConfig()) // With none, nothing is approved.
	if !harness.CodexApproves(string(config), h.path, h.Entry) && !harness.CodexApproves(string(config), resolved(h.path), h.Entry) {
		return "is not trusted by Codex yet", "start codex and trust the hooks with /hooks; until then it skips them"
	}
	return "", ""
}

func (a *App) skillsFinding(homes harness.Homes) Finding {
	var current, stale []string
	for _, dir := range event.Distinct(append(homes.SkillFolders(), a.exports().Recall()...)) {
		found := 0
		for _, s := range skillset.All() {
			if _, err := os.Lstat(s.In(dir)); err != nil {
				continue
			}
			if found++; !s.Current(dir) {
				stale = append(stale, s.In(dir))
			}
		}
		if found > 0 {
			current = append(current, fmt.Sprintf("%d in %s", found, dir))
		}
	}
	switch {
	case len(stale) > 0:
		return Finding{
			Name: "skills", Status: Warning, Detail: "out of date: " + strings.Join(stale, ", "),
			Mend: "remove each, then run `dipper skills export NAME --to DIR`, or link to `dipper skills path NAME`, which follows upgrades",
		}
	case len(current) == 0:
		return Finding{Name: "skills", Status: Healthy, Detail: "none exported (`dipper skills export all --to DIR` copies them)"}
	}
	return Finding{Name: "skills", Status: Healthy, Detail: "up to date: " + strings.Join(current, ", ")}
}
