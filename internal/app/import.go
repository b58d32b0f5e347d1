package app

import (
	"context"
	"io"

	"github.com/dipper/dipper/internal/cards"
	"github.com/dipper/dipper/internal/fault"
	"github.com/dipper/dipper/internal/importers"
	sources "github.com/dipper/dipper/internal/importers/ledger"
	"github.com/dipper/dipper/internal/index"
	"github.com/dipper/dipper/internal/input"
	"github.com/dipper/dipper/internal/memory/event"
	"github.com/dipper/dipper/internal/memory/library"
	"github.com/dipper/dipper/internal/memory/notes"
	"github.com/dipper/dipper/internal/text"
)

// ImportRequest names another tool's files, or a backup.
type ImportRequest struct {
	// Path is a file, a tool's folder, a checkout that has one, or "-" for Stdin.
	Path string `json:"path" need:""`
	// Format is recognised if it is empty.
	Format importers.Format `json:"format,omitempty"`
	// Namespace keeps this source's ids apart from another's of the same format.
	Namespace string `json:"namespace,omitempty" limit:"title"`
	DryRun    bool   `json:"dryRun,omitempty"`
	// SkipBad imports the rest of a source that has records which cannot be parsed.
	SkipBad bool `json:"skipBad,omitempty"`
	Authored

	Stdin io.Reader `json:"-"`
	// Progress is told what the import is doing, and what share of it is done. It may be nil.
	Progress func(doing string, done float64) `json:"-"`
}

func (r ImportRequest) tell(doing string, done float64) {
	if r.Progress != nil {
		r.Progress(doing, done)
	}
}

// Imported accounts for an import. It has no Receipt, whose key "unchanged" is a count here.
type Imported struct {
	Format importers.Format `json:"format"`
	// Source is the file or folder that was read.
	Source    string `json:"source"`
	ProjectID string `json:"projectId"`
	DryRun    bool   `json:"dryRun"`
	importers.Report
	// Linked is true if a restore has linked the checkout to its project.
	Linked   bool `json:"linked,omitempty"`
	Unsynced int  `json:"unsynced"`
}

// Import brings a source into the project in one commit. A backup also restores
// its project in a checkout that has none.
func (a *App) Import(ctx context.Context, req ImportRequest) (Imported, error) {
	if err := input.Check(&req, true); err != nil {
		return Imported{}, err
	}
	c, err := a.findCheckout(ctx)
	if err != nil {
		return Imported{}, err
	}
	req.tell("reading", 0)
	found, err := importers.Read(ctx, importers.Request{Path: req.Path, Dir: a.Dir, Stdin: req.Stdin, Format: req.Format, Namespace: req.Namespace})
	if err == nil && !req.SkipBad {
		err = refuseBad(found.Bad())
	}
	if err != nil {
		return Imported{}, err
	}

	result := Imported{Format: found.Format, Source: found.Path, DryRun: req.DryRun}
	if found.Backup != nil && c.Project == "" {
		return result, a.explain(a.revive(ctx, c, req, found.Backup, &result))
	}
	written, err := command(ctx, a, &req, func(p *project) (_ struct{ Receipt }, err error) {
		if result.ProjectID = p.id; found.Backup != nil {
			result.Report, err = p.restore(ctx, req, found.Backup)
		} else {
			result.Report, err = p.bring(ctx, req, found.Source)
		}
		return struct{ Receipt }{}, err
	})
	result.Unsynced = written.Unsynced
	return result, err
}

func refuseBad(bad []importers.Skipped) error {
	const hint = "nothing was written; mend the source, or pass --skip-bad to import the rest"
	switch len(bad) {
	case 0:
		return nil
	case 1:
		return fault.Usage("invalid-input", "%s", bad[0]).WithHint(hint)
	}
	return fault.Usage("invalid-input", "%s cannot be read, the first at %s", text.Count(len(bad), "record"), bad[0].Place).
		Because(each(bad, importers.Skipped.String)...).WithHint(hint)
}

func (p *project) bring(ctx context.Context, req ImportRequest, source *importers.Source) (report importers.Report, err error) {
	plan := func(v *index.View) (drafts []event.Draft, _ error) {
		drafts, report = source.Plan(importTarget{v, p.id}, func(done, total int) {
			req.tell("comparing", 0.15+0.25*float64(done)/float64(total))
		})
		req.tell("writing", 0.4)
		return drafts, nil
	}
	if req.DryRun {
		_, err = view(ctx, p, plan)
	} else {
		p.bulk = true
		err = p.write(ctx, plan)
	}
	return report, err
}

// An importTarget shows a project to an import.
type importTarget struct {
	*index.View
	id string
}

func (t importTarget) ID() string { return t.id }

func (t importTarget) Card(id string) (cards.Card, bool) { return index.Cards().Get(t.View, id) }

func (t importTarget) Note(id string) (notes.Note, bool) { return index.Notes().Get(t.View, id) }

func (t importTarget) Document(name string) (library.Document, bool) {
	return index.Documents().Get(t.View, name)
}

func (t importTarget) Ledgers() []sources.Ledger { return everyOf(t.View, index.Ledgers()) }
