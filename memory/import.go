package memory

import (
	"context"
	"io"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/input"
	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/outside/importers"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/project/transfer"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/store/index"
)

// ImportRequest names another tool's files, or a backup.
type ImportRequest struct {
	// Path is a file, a tool's folder, a checkout that has one, or "-" for Stdin.
	Path string `json:"path" need:""`
	// Format is recognised if it is empty.
	Format ImportFormat `json:"format,omitempty"`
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
	Format ImportFormat `json:"format"`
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
func Import(ctx context.Context, m *Memory, req ImportRequest) (Imported, error) {
	if err := input.Check(&req, true); err != nil {
		return Imported{}, err
	}
	c, err := project.FindCheckout(ctx, m)
	if err != nil {
		return Imported{}, err
	}
	req.tell("reading", 0)
	found, err := importers.Read(ctx, importers.Request{Path: req.Path, Dir: project.TypedIn(m), Top: c.Top, Stdin: req.Stdin, Format: req.Format, Namespace: req.Namespace})
	if err == nil && !req.SkipBad {
		err = refuseBad(found.Bad())
	}
	if err != nil {
		return Imported{}, err
	}

	result := Imported{Format: found.Format, Source: found.Path, DryRun: req.DryRun}
	if found.Backup != nil && c.Project == "" {
		return result, project.Explain(m, restoreProject(ctx, m, c, req, found.Backup, &result))
	}
	written, err := project.Command(ctx, m, &req, func(p *project.Project) (_ struct{ Receipt }, err error) {
		result.ProjectID = p.ID
		if found.Backup != nil {
			result.Report, err = restoreBackup(ctx, p, req, found.Backup)
		} else {
			result.Report, err = importSource(ctx, p, req, found.Source)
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
		return fault.Usage(fault.CodeInvalidInput, "%s", bad[0]).WithHint(hint)
	}
	return fault.Usage(fault.CodeInvalidInput, "%s cannot be read, the first at %s", text.Count(len(bad), "record"), bad[0].Place).
		Because(lists.Map(bad, importers.Skipped.String)...).WithHint(hint)
}

func importSource(ctx context.Context, p *project.Project, req ImportRequest, source *importers.Source) (report importers.Report, err error) {
	plan := func(v *index.View) (drafts []event.Draft, _ error) {
		drafts, report = source.Plan(transfer.Target{View: v, ProjectID: p.ID}, func(done, total int) {
			req.tell("comparing", 0.15+0.25*float64(done)/float64(total))
		})
		req.tell("writing", 0.4)
		return drafts, nil
	}
	if req.DryRun {
		_, err = project.View(ctx, p, plan)
	} else {
		p.Haste = project.WaitForDiskOnly
		err = p.Write(ctx, plan)
	}
	return report, err
}
