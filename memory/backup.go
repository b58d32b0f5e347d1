package memory

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/zeebo/blake3"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/outside/checkout"
	"github.com/dipper/dipper/internal/outside/importers"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/store/gitstore"
	"github.com/dipper/dipper/internal/store/index"
	"github.com/dipper/dipper/internal/store/local"
)

// eachFile hands every file of the store at a commit to visit. A backup reads
// the store itself: it must not depend on the index, which is disposable.
func eachFile(ctx context.Context, p *project.Project, head string, visit func(gitstore.File)) error {
	if _, err := p.Store.Header(ctx, head); err != nil {
		return err
	}
	diff, err := p.Store.Diff(ctx, "", head)
	if err != nil {
		return err
	}
	return p.Store.Read(ctx, diff.Added, func(f gitstore.File) error {
		visit(f)
		return ctx.Err()
	})
}

// backupLines returns every stored event once, byte for byte. The project's own
// creation comes first and the rest are in order, so replicas give the same file.
func backupLines(ctx context.Context, p *project.Project) ([]json.RawMessage, error) {
	head, err := p.Store.Head()
	if err != nil {
		return nil, err
	}
	var lines []event.Encoded
	var damaged []string
	err = eachFile(ctx, p, head, func(f gitstore.File) {
		if f.Problem != nil {
			damaged = append(damaged, index.Problem{Path: f.Path, Message: f.Problem.Error()}.String())
		}
		for n, raw := range f.Lines() {
			e, err := event.Parse(raw)
			switch {
			case err != nil:
				damaged = append(damaged, index.Problem{Path: f.Path, Line: n, Message: err.Error()}.String())
			case e.Subject == event.About(event.ProjectKind, p.ID) && e.Type == (event.ProjectCreated{}).EventType():
				lines = append(lines, event.Encoded{JSON: raw})
			default:
				lines = append(lines, event.Encoded{Clock: e.Clock, JSON: raw})
			}
		}
	})
	if len(damaged) > 0 {
		p.Warnf("the export lacks %s of the store that cannot be read; the first: %s", text.Count(len(damaged), "part"), damaged[0])
	}
	slices.SortFunc(lines, func(a, b event.Encoded) int {
		if a.Clock != b.Clock {
			return cmp.Compare(a.Clock, b.Clock)
		}
		return bytes.Compare(a.JSON, b.JSON)
	})
	lines = slices.CompactFunc(lines, func(a, b event.Encoded) bool { return bytes.Equal(a.JSON, b.JSON) })
	return lists.Map(lines, func(l event.Encoded) json.RawMessage { return l.JSON }), err
}

// A lineSet holds a digest of each line of a store.
type lineSet map[[32]byte]bool

// lacking returns the lines of a backup that the set lacks, and accounts for all.
func (have lineSet) lacking(b *importers.Backup) ([]event.Encoded, importers.Report) {
	var lines []event.Encoded
	for _, line := range b.Lines {
		if sum := blake3.Sum256(line.JSON); !have[sum] {
			lines, have[sum] = append(lines, line), true
		}
	}
	return lines, importers.Report{
		Tally:   importers.Tally{Read: len(b.Lines) + len(b.Bad), Created: len(lines), Unchanged: len(b.Lines) - len(lines)},
		Skipped: lists.NonNil(b.Bad), Warnings: []importers.Warning{},
	}
}

// restoreBackup adds to the store, in one commit, the lines of a backup that it lacks.
func restoreBackup(ctx context.Context, p *project.Project, req ImportRequest, b *importers.Backup) (report importers.Report, err error) {
	var lines []event.Encoded
	var renewal *gitstore.Renewal
	compare := func(head string) error {
		req.tell("comparing", 0.3)
		erased, follows, err := followErasures(ctx, p, head, b)
		if err != nil {
			return err
		}
		renewal = follows
		have := lineSet{}
		err = eachFile(ctx, p, head, func(f gitstore.File) {
			if renewal != nil {
				f.Content = renewal.After[f.Path]
			}
			for _, line := range f.Lines() {
				have[blake3.Sum256(line)] = true
			}
		})
		held := len(have)
		lines, report = have.lacking(erased)
		if held > 1 && report.Unchanged == 0 && len(lines) > 0 && b.ProjectID != p.ID {
			report.Warnings = append(report.Warnings, importers.Warning{
				Kind: "other-project", Message: "the backup is of another project, and this one is not empty; the two are merged",
			})
		}
		return err
	}
	if req.DryRun {
		head, err := p.Store.Head()
		if err == nil {
			err = compare(head)
		}
		return report, err
	}
	write := func(w *gitstore.Writer) (err error) {
		if err := compare(w.Head()); err != nil || len(lines) == 0 && renewal == nil {
			return err
		}
		req.tell("writing", 0.4)
		if renewal == nil {
			err = w.Append(ctx, lines, "restore "+text.Count(len(lines), "event"), p.EventTime())
		} else {
			renewal.Lines = lines
			err = w.Renew(ctx, *renewal, p.EventTime())
		}
		if err == nil {
			p.MarkWritten()
		}
		return err
	}
	err = p.Renewing(ctx, func() error { return p.Store.Write(ctx, write) })
	if err != nil {
		return report, err
	}
	req.tell("indexing", 0.6)
	if err := p.CatchUp(ctx); err != nil {
		p.Warnf("the events are saved, but the index is behind: %v", err)
	}
	return report, nil
}

// restoreProject restores a backup's project under its own id, and links c to it.
func restoreProject(ctx context.Context, m *Memory, c checkout.Checkout, req ImportRequest, b *importers.Backup, result *Imported) error {
	id := b.ProjectID
	result.ProjectID = id
	if id == "" {
		return fault.Usage(fault.CodeUnlinked, "this checkout is not linked to a Dipper project, and the backup does not say which project it is of").
			WithHint("run `dipper init`, then import it again")
	}
	into := func(dir local.Home) error {
		p, err := project.OpenAt(m, dir, id, c)
		if err != nil {
			return err
		}
		defer p.Close()
		result.Report, err = restoreBackup(ctx, p, req, b)
		return err
	}
	if !req.DryRun {
		if _, err := project.RestoreStore(ctx, m, id); err != nil {
			return err
		}
	}
	err := into(project.HomeOf(m, id))
	switch {
	case !errors.Is(err, gitstore.ErrNoStore):
	case req.DryRun:
		_, result.Report = lineSet{}.lacking(b)
		return nil
	default:
		err = project.CreateHome(m, id, func(dir local.Home) error {
			store, err := gitstore.Create(ctx, dir.Store(), id, m.Now())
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
	return project.Link(ctx, m, c, id)
}
