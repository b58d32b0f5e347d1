package app

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/zeebo/blake3"

	"github.com/dipper/dipper/internal/checkout"
	"github.com/dipper/dipper/internal/fault"
	"github.com/dipper/dipper/internal/importers"
	"github.com/dipper/dipper/internal/index"
	"github.com/dipper/dipper/internal/memory"
	"github.com/dipper/dipper/internal/memory/event"
	"github.com/dipper/dipper/internal/text"
)

// eachFile hands every file of the store at a commit to visit. A backup reads
// the store itself: it must not depend on the index, which is disposable.
func (p *project) eachFile(ctx context.Context, head string, visit func(memory.File)) error {
	if _, err := p.store.Header(ctx, head); err != nil {
		return err
	}
	diff, err := p.store.Diff(ctx, "", head)
	if err != nil {
		return err
	}
	return p.store.Read(ctx, diff.Added, func(f memory.File) error {
		visit(f)
		return ctx.Err()
	})
}

// backup returns every stored event once, byte for byte. The project's own
// creation comes first and the rest are in order, so replicas give the same file.
func (p *project) backup(ctx context.Context) ([]json.RawMessage, error) {
	head, err := p.store.Head()
	if err != nil {
		return nil, err
	}
	var lines []memory.Line
	var damaged []string
	err = p.eachFile(ctx, head, func(f memory.File) {
		if f.Problem != nil {
			damaged = append(damaged, index.Problem{Path: f.Path, Message: f.Problem.Error()}.String())
		}
		for n, raw := range f.Lines() {
			e, err := event.Parse(raw)
			switch {
			case err != nil:
				damaged = append(damaged, index.Problem{Path: f.Path, Line: n, Message: err.Error()}.String())
			case e.Subject == event.About(event.ProjectKind, p.id) && e.Type == (event.ProjectCreated{}).EventType():
				lines = append(lines, memory.Line{JSON: raw})
			default:
				lines = append(lines, memory.Line{Clock: e.Clock, JSON: raw})
			}
		}
	})
	if len(damaged) > 0 {
		p.warn("the export lacks %s of the store that cannot be read; the first: %s", text.Count(len(damaged), "part"), damaged[0])
	}
	slices.SortFunc(lines, func(a, b memory.Line) int {
		if a.Clock != b.Clock {
			return cmp.Compare(a.Clock, b.Clock)
		}
		return bytes.Compare(a.JSON, b.JSON)
	})
	lines = slices.CompactFunc(lines, func(a, b memory.Line) bool { return bytes.Equal(a.JSON, b.JSON) })
	return each(lines, func(l memory.Line) json.RawMessage { return l.JSON }), err
}

// A lineSet holds a digest of each line of a store.
type lineSet map[[32]byte]bool

// lacking returns the lines of a backup that the set lacks, and accounts for all.
func (have lineSet) lacking(b *importers.Backup) ([]memory.Line, importers.Report) {
	var lines []memory.Line
	for _, line := range b.Lines {
		if sum := blake3.Sum256(line.JSON); !have[sum] {
			lines, have[sum] = append(lines, line), true
		}
	}
	return lines, importers.Report{
		Tally:   importers.Tally{Read: len(b.Lines) + len(b.Bad), Created: len(lines), Unchanged: len(b.Lines) - len(lines)},
		Skipped: listed(b.Bad), Warnings: []importers.Warning{},
	}
}

// restore adds to the store, in one commit, the lines of a backup that it lacks.
func (p *project) restore(ctx context.Context, req ImportRequest, b *importers.Backup) (report importers.Report, err error) {
	var lines []memory.Line
	compare := func(head string) error {
		req.tell("comparing", 0.3)
		have := lineSet{}
		err := p.eachFile(ctx, head, func(f memory.File) {
			for _, line := range f.Lines() {
				have[blake3.Sum256(line)] = true
			}
		})
		held := len(have)
		if lines, report = have.lacking(b); held > 1 && report.Unchanged == 0 && len(lines) > 0 && b.ProjectID != p.id {
			report.Warnings = append(report.Warnings, importers.Warning{
				Kind: "other-project", Message: "the backup is of another project, and this one is not empty; the two are merged",
			})
		}
		return err
	}
	if req.DryRun {
		head, err := p.store.Head()
		if err == nil {
			err = compare(head)
		}
		return report, err
	}
	err = p.store.Write(ctx, func(w *memory.Writer) error {
		if err := compare(w.Head()); err != nil || len(lines) == 0 {
			return err
		}
		req.tell("writing", 0.4)
		err := w.Append(ctx, lines, "restore "+text.Count(len(lines), "event"), p.now())
		p.wrote = err == nil
		return err
	})
	if err != nil {
		return report, err
	}
	req.tell("indexing", 0.6)
	if err := p.catchUp(ctx); err != nil {
		p.warn("the events are saved, but the index is behind: %v", err)
	}
	return report, nil
}

// revive restores a backup's project under its own id, and links c to it.
func (a *App) revive(ctx context.Context, c checkout.Checkout, req ImportRequest, b *importers.Backup, result *Imported) error {
	id := b.ProjectID
	if result.ProjectID = id; id == "" {
		return fault.Usage("unlinked", "this checkout is not linked to a Dipper project, and the backup does not say which project it is of").
			WithHint("run `dipper init`, then import it again")
	}
	into := func(dir home) error {
		p, err := a.openAt(dir, id, c)
		if err != nil {
			return err
		}
		defer p.close()
		result.Report, err = p.restore(ctx, req, b)
		return err
	}
	err := into(a.home(id))
	switch {
	case !errors.Is(err, memory.ErrNoStore):
	case req.DryRun:
		_, result.Report = lineSet{}.lacking(b)
		return nil
	default:
		err = a.establish(id, func(dir home) error {
			store, err := memory.Create(ctx, dir.store(), id, a.Now())
			if err != nil {
				return err
			}
			store.Close()
			return into(dir)
		})
	}
	if err != nil || req.DryRun {
		return err
	}
	result.Linked = true
	return c.Link(ctx, id)
}
