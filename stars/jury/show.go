package jury

import (
	"context"
	"strings"

	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/project/juryview"
	juryrules "github.com/dipper/dipper/internal/rules/jury"
	"github.com/dipper/dipper/internal/store/index"
	"github.com/dipper/dipper/memory"
)

func findJury(v *index.View, name string) (juryrules.Run, error) {
	name = strings.TrimPrefix(strings.TrimSpace(name), juryrules.SubjectKind+":")
	return project.FindByID(v, index.Juries(), name, "jury", func(r juryrules.Run) string { return r.ID + "  " + text.Line(r.Title(), 80) })
}

func showJury(ctx context.Context, p *project.Project, name string) (Run, error) {
	return project.View(ctx, p, func(v *index.View) (Run, error) {
		r, err := findJury(v, name)
		return juryview.Show(p, v, r), err
	})
}

// ShowRequest names a run by its id, or the start of it.
type ShowRequest struct {
	Run string `json:"run" need:""`
}

// Show returns all of a run.
func Show(ctx context.Context, m *memory.Memory, req ShowRequest) (Run, error) {
	return project.Use(ctx, m, &req, func(p *project.Project) (Run, error) { return showJury(ctx, p, req.Run) })
}

// ListRequest selects runs.
type ListRequest struct {
	// Review keeps those with a ruling that needs review.
	Review bool   `json:"review,omitempty"`
	Card   string `json:"card,omitempty"`
	memory.Paging
}

// A RunList is a part of a list of runs, newest first.
type RunList struct {
	Runs []Summary `json:"runs"`
	memory.Paged
}

// List lists runs.
func List(ctx context.Context, m *memory.Memory, req ListRequest) (RunList, error) {
	return project.Query(ctx, m, &req, func(_ *project.Project, v *index.View) (RunList, error) {
		card, err := project.FindCardID(v, req.Card)
		f := index.Filter{Card: card}
		if req.Review {
			f.Tag = index.ToReview
		}
		page := index.Juries().List(v, f, project.PageFor(req.Paging))
		return RunList{Runs: lists.Map(page, juryview.Summarize), Paged: project.PagedAt(req.Paging, index.Juries().Count(v, f))}, err
	})
}
