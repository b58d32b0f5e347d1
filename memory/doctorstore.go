package memory

import (
	"context"
	"fmt"
	"strings"

	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/store/gitstore"
	"github.com/dipper/dipper/internal/store/index"
)

// mostFlaws is how many things one check names.
const mostFlaws = 8

// flawLines puts the first of total things that are wrong on a line each.
func flawLines(flaws []string, total int) string {
	lines := lists.Map(flaws[:min(len(flaws), mostFlaws)], func(s string) string { return text.Line(s, 400) })
	if total > len(lines) {
		lines = append(lines, fmt.Sprintf("and %d more", total-len(lines)))
	}
	return strings.Join(lines, "\n")
}

func checkStore(ctx context.Context, p *project.Project, req DoctorRequest) Finding {
	const name = "store"
	damage, err := p.Store.Inspect(ctx)
	if err != nil {
		return failing(name, project.Explain(p.Memory, err))
	}
	found := flawLines(damage.Flaws, len(damage.Flaws))
	switch {
	case found == "":
		return checkDangling(ctx, p, req.Fix)
	case !req.Fix:
		return Finding{Name: name, Status: project.Failing, Detail: found,
			Mend: "run `dipper doctor --fix`, which restores what the remote or the index has, and deletes nothing"}
	}

	from := gitstore.Sources{ProjectID: p.ID, Files: p.Index.Files(ctx), Keeper: p.Keeper()}
	var unfetched error
	if r, err := p.Remote(); err == nil && !p.Sync.Offline {
		from.Fetch = func(into *gitstore.Store) { unfetched = r.Copy(ctx, into, p.ID, req.Progress) }
	}
	done := "restored"
	damage, err = inspectAfter(ctx, p, p.Store.Repair(ctx, from, p.Now()))
	if err == nil && len(damage.Flaws) > 0 && req.Salvage && unfetched == nil {
		done = "gave up what had no copy, and kept the rest"
		damage, err = inspectAfter(ctx, p, p.Store.Salvage(ctx, from, p.Now()))
	}
	switch {
	case err != nil:
		return failing(name, project.Explain(p.Memory, err))
	case len(damage.Flaws) == 0:
		return mended(name, "%s, after finding:\n%s", done, found)
	}
	left := Finding{Name: name, Status: project.Failing, Detail: flawLines(damage.Flaws, len(damage.Flaws)),
		Mend: fmt.Sprintf("no copy was found; put the objects of a backup into %s, or give them up with `dipper doctor --salvage`", p.Home.Store())}
	if unfetched != nil {
		left.Mend = "run `dipper doctor --fix` again when the remote answers: " + unfetched.Error()
	}
	return left
}

// checkDangling looks in a whole store for writes that its head does not follow.
func checkDangling(ctx context.Context, p *project.Project, fix bool) Finding {
	const name = "store"
	dangling, err := p.Store.Dangling(ctx, p.ID)
	if err == nil && fix && len(dangling) > 0 {
		err = p.Rejoin(ctx, dangling)
	}
	if err != nil {
		return failing(name, project.Explain(p.Memory, err))
	}
	if fix {
		p.Store.ForgetFormerHeads()
	}
	lines := text.Count(len(dangling), "line") + " of writes"
	switch {
	case len(dangling) == 0:
		loose, packs := p.Store.Layout()
		return healthy(name, "whole: %s and %s", text.Count(loose, "loose object"), text.Count(packs, "pack"))
	case fix:
		return mended(name, "merged %s that its head had lost", lines)
	}
	return Finding{Name: name, Status: project.Warning,
		Detail: "it holds " + lines + " not in its history: a copy was laid over the root, or a write was cut short",
		Mend:   "run `dipper doctor --fix`, which merges them"}
}

func inspectAfter(ctx context.Context, p *project.Project, err error) (gitstore.Damage, error) {
	if err != nil {
		return gitstore.Damage{}, err
	}
	return p.Store.Inspect(ctx)
}

// checkPurged finishes an erasure that was cut short, and says nothing unless that fails.
func checkPurged(ctx context.Context, p *project.Project) []Finding {
	if !p.Store.Unpurged() {
		return nil
	}
	err := p.Renewing(ctx, func() error { return nil })
	if err == nil {
		return nil
	}
	return []Finding{{Name: "erased", Status: project.Failing,
		Detail: "erased text is hidden, but still on this disk: " + project.Explain(p.Memory, err).Error(),
		Mend:   "mend that cause, then run `dipper doctor` again"}}
}

// checkIndex checks the index. One that may have met the store's damage is outdated.
func checkIndex(ctx context.Context, p *project.Project, fix, outdated bool) Finding {
	const name = "index"
	damage := p.Index.Check(ctx)
	switch {
	case damage == nil && !outdated:
		return healthy(name, "sound")
	case !fix:
		return Finding{Name: name, Status: project.Failing, Detail: "damaged: " + text.Line(damage.Error(), 200),
			Mend: "run `dipper doctor --fix`, which builds it again from the store"}
	}
	err := p.Index.Discard(ctx)
	if err == nil {
		err = p.CatchUp(ctx)
	}
	if err != nil {
		return failing(name, project.Explain(p.Memory, err))
	}
	return mended(name, "built again from the store")
}

func checkLocks(ctx context.Context, p *project.Project, req DoctorRequest) Finding {
	const name = "locks"
	stale := p.Store.StaleLocks(ctx)
	switch {
	case len(stale) == 0:
		return healthy(name, "none is left over")
	case !req.Fix:
		return Finding{Name: name, Status: project.Failing, Detail: "left over: " + strings.Join(stale, ", "),
			Mend: "if no git is running on the store, run `dipper doctor --fix`"}
	}
	if err := p.Store.ClearLocks(ctx); err != nil {
		return failing(name, project.Explain(p.Memory, err))
	}
	return mended(name, "removed %s", strings.Join(stale, ", "))
}

// checkEvents names the records that are stored soundly and cannot be used.
func checkEvents(ctx context.Context, p *project.Project) Finding {
	const name = "events"
	found, err := project.View(ctx, p, func(v *index.View) (Finding, error) {
		problems, total := v.Problems(index.Page{Limit: mostFlaws})
		if total == 0 {
			return healthy(name, "%s, all understood", text.Count(v.CountEventsAfter(""), "event")), nil
		}
		return Finding{Name: name, Status: project.Warning, Detail: flawLines(lists.Map(problems, index.Problem.String), total),
			Mend: fmt.Sprintf("the rest works, and these are kept; a newer Dipper may read them, and so does `git -C %s show main:PATH`", p.Home.Store())}, nil
	})
	if err != nil {
		return failing(name, project.Explain(p.Memory, err))
	}
	return found
}
