package app

import (
	"context"
	"fmt"
	"strings"

	"github.com/dipper/dipper/internal/index"
	"github.com/dipper/dipper/internal/memory"
	"github.com/dipper/dipper/internal/text"
)

// mostFlaws is how many things one check names.
const mostFlaws = 8

// flawLines puts the first of total things that are wrong on a line each.
func flawLines(flaws []string, total int) string {
	lines := each(flaws[:min(len(flaws), mostFlaws)], func(s string) string { return text.Line(s, 400) })
	if total > len(lines) {
		lines = append(lines, fmt.Sprintf("and %d more", total-len(lines)))
	}
	return strings.Join(lines, "\n")
}

func (p *project) checkStore(ctx context.Context, req DoctorRequest) Finding {
	const name = "store"
	damage, err := p.store.Inspect(ctx)
	if err != nil {
		return failing(name, p.explain(err))
	}
	found := flawLines(damage.Flaws, len(damage.Flaws))
	switch {
	case found == "":
		loose, packs := p.store.Layout()
		return healthy(name, "whole: %s and %s", text.Count(loose, "loose object"), text.Count(packs, "pack"))
	case !req.Fix:
		return Finding{Name: name, Status: Failing, Detail: found,
			Mend: "run `dipper doctor --fix`, which restores what the remote or the index has, and deletes nothing"}
	}

	from := memory.Sources{ProjectID: p.id, Files: p.index.Files(ctx)}
	var unfetched error
	if r, err := p.remote(); err == nil && !p.Sync.Offline {
		from.Fetch = func(into *memory.Store) { unfetched = r.Copy(ctx, into, p.id, req.Progress) }
	}
	done := "restored"
	damage, err = p.inspectAfter(ctx, p.store.Repair(ctx, from, p.Now()))
	if err == nil && len(damage.Flaws) > 0 && req.Salvage && unfetched == nil {
		done = "gave up what had no copy, and kept the rest"
		damage, err = p.inspectAfter(ctx, p.store.Salvage(ctx, from, p.Now()))
	}
	switch {
	case err != nil:
		return failing(name, p.explain(err))
	case len(damage.Flaws) == 0:
		return mended(name, "%s, after finding:\n%s", done, found)
	}
	left := Finding{Name: name, Status: Failing, Detail: flawLines(damage.Flaws, len(damage.Flaws)),
		Mend: fmt.Sprintf("no copy was found; put the objects of a backup into %s, or give them up with `dipper doctor --salvage`", p.dir.store())}
	if unfetched != nil {
		left.Mend = "run `dipper doctor --fix` again when the remote answers: " + unfetched.Error()
	}
	return left
}

func (p *project) inspectAfter(ctx context.Context, err error) (memory.Damage, error) {
	if err != nil {
		return memory.Damage{}, err
	}
	return p.store.Inspect(ctx)
}

// checkIndex checks the index. One that may have met the store's damage is outdated.
func (p *project) checkIndex(ctx context.Context, fix, outdated bool) Finding {
	const name = "index"
	damage := p.index.Check(ctx)
	switch {
	case damage == nil && !outdated:
		return healthy(name, "sound")
	case !fix:
		return Finding{Name: name, Status: Failing, Detail: "damaged: " + text.Line(damage.Error(), 200),
			Mend: "run `dipper doctor --fix`, which builds it again from the store"}
	}
	err := p.index.Discard(ctx)
	if err == nil {
		err = p.catchUp(ctx)
	}
	if err != nil {
		return failing(name, p.explain(err))
	}
	return mended(name, "built again from the store")
}

func (p *project) checkLocks(ctx context.Context, req DoctorRequest) Finding {
	const name = "locks"
	stale := p.store.StaleLocks(ctx)
	switch {
	case len(stale) == 0:
		return healthy(name, "none is left over")
	case !req.Fix:
		return Finding{Name: name, Status: Failing, Detail: "left over: " + strings.Join(stale, ", "),
			Mend: "if no git is running on the store, run `dipper doctor --fix`"}
	}
	if err := p.store.ClearLocks(ctx); err != nil {
		return failing(name, p.explain(err))
	}
	return mended(name, "removed %s", strings.Join(stale, ", "))
}

// checkEvents names the records that are stored soundly and cannot be used.
func (p *project) checkEvents(ctx context.Context) Finding {
	const name = "events"
	found, err := view(ctx, p, func(v *index.View) (Finding, error) {
		problems, total := v.Problems(index.Page{Limit: mostFlaws})
		if total == 0 {
			return healthy(name, "%s, all understood", text.Count(v.CountEventsAfter(""), "event")), nil
		}
		return Finding{Name: name, Status: Warning, Detail: flawLines(each(problems, index.Problem.String), total),
			Mend: fmt.Sprintf("the rest works, and these are kept; a newer Dipper may read them, and so does `git -C %s show main:PATH`", p.dir.store())}, nil
	})
	if err != nil {
		return failing(name, p.explain(err))
	}
	return found
}
