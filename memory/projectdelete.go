package memory

import (
	"cmp"
	"context"
	"strings"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/input"
	"github.com/dipper/dipper/internal/outside/checkout"
	"github.com/dipper/dipper/internal/project"
)

// DeleteProjectRequest names a project to remove from this machine.
type DeleteProjectRequest struct {
	// ProjectID may be cut short. If it is empty, it is that of the caller's checkout.
	ProjectID string `json:"projectId,omitempty"`
	// DryRun only tells what would be lost.
	DryRun bool `json:"dryRun,omitempty"`
}

// A DeletedProject tells what went with a project, or would.
type DeletedProject struct {
	Project
	DryRun bool `json:"dryRun"`
	// Remote is where the project was shared, and still is. It is empty if it
	// syncs with none.
	Remote string `json:"remote"`
	// Unsent counts the events that no remote is known to have. It is null if
	// the project cannot be read.
	Unsent *int `json:"unsent"`
}

// DeleteProject removes a project, with all its state on this machine, and
// unlinks the caller's checkout from it. It asks nobody, and leaves the remote alone.
func DeleteProject(ctx context.Context, m *Memory, req DeleteProjectRequest) (DeletedProject, error) {
	if err := input.Check(&req, true); err != nil {
		return DeletedProject{}, err
	}
	c, _ := checkout.Find(ctx, m.Dir) // Outside a checkout, none is linked.
	name := cmp.Or(req.ProjectID, c.Project)
	if name == "" {
		return DeletedProject{}, fault.Usage(fault.CodeUnlinked, "no project is linked here, and none is named").
			WithHint("give an id from `dipper project list`")
	}
	id, err := findProject(m, name)
	if err != nil {
		return DeletedProject{}, err
	}

	result := DeletedProject{Project: project.Describe(ctx, m, id, strings.EqualFold(id, c.Project)), DryRun: req.DryRun}
	result.Remote, result.Unsent = unsentOf(ctx, m, id)
	if req.DryRun {
		return result, nil
	}
	// Unlinking comes first, since it is the step that can be undone.
	if result.Linked {
		if err := c.Unlink(ctx); err != nil {
			return DeletedProject{}, err
		}
	}
	return result, project.Explain(m, project.DeleteHome(ctx, m, id))
}

// unsentOf returns a project's remote, and how many events only this machine is known to have.
func unsentOf(ctx context.Context, m *Memory, id string) (url string, unsent *int) {
	p, err := project.OpenAt(m, project.HomeOf(m, id), id, checkout.Checkout{})
	if err != nil {
		return "", nil
	}
	defer p.Close()
	var record project.SyncRecord
	if r, err := p.Remote(); err == nil {
		url = r.URL
		record = p.SyncRecord(r)
	}
	count, err := p.Unsent(ctx, record)
	if err != nil {
		return url, nil
	}
	return url, &count
}
