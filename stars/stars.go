package stars

import (
	"context"
	"strings"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/project/prove"
	"github.com/dipper/dipper/internal/project/starview"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/rules/star"
	"github.com/dipper/dipper/internal/store/index"
	"github.com/dipper/dipper/memory"
)

// StarRequest names a star.
type StarRequest struct {
	Name string `json:"name" need:""`
}

// SetRequest is a new version of a star. Its JSON is a star file.
type SetRequest struct {
	Name string `json:"name"`
	Star
	// ExpectedRevision, if given, must be the star's present revision.
	ExpectedRevision string `json:"expectedRevision,omitempty"`
	memory.Authored
}

// A Result is a star as a write has left it.
type Result struct {
	Name string `json:"name"`
	// Revision is empty if the star is removed.
	Revision string   `json:"revision"`
	Warnings []string `json:"warnings"`
	memory.Receipt
}

// Set writes a drivable star, and keeps its earlier versions.
func Set(ctx context.Context, m *memory.Memory, req SetRequest) (Result, error) {
	if err := star.CheckName(req.Name); err != nil {
		return Result{}, err
	}
	return project.Command(ctx, m, &req, func(p *project.Project) (Result, error) {
		err := p.Write(ctx, func(v *index.View) ([]event.Draft, error) {
			if _, unknown := starview.OpenCards(v, req.Star); len(unknown) > 0 {
				return nil, fault.Invalid(unknown, "name each card as `dipper card list` does; nothing was written")
			}
			r, _ := index.Stars().Get(v, req.Name)
			r.Name = req.Name
			return r.Set(req.Star, req.ExpectedRevision)
		})
		if err != nil {
			return Result{}, err
		}
		p.ApproveOwn(req.Commands()...)
		prove.WarnOfHiddenFailures(p, req.Commands())
		return Result{Name: req.Name, Revision: req.Revision(), Warnings: lists.NonNil(req.Warnings())}, nil
	})
}

// RemoveRequest names a star to hide.
type RemoveRequest struct {
	Name string `json:"name" need:""`
	memory.Authored
}

// Remove hides a star. Its history stays.
func Remove(ctx context.Context, m *memory.Memory, req RemoveRequest) (Result, error) {
	return project.Command(ctx, m, &req, func(p *project.Project) (Result, error) {
		result := Result{Warnings: []string{}}
		err := p.Write(ctx, func(v *index.View) ([]event.Draft, error) {
			r, err := starview.FindAnyStar(v, req.Name)
			result.Name = r.Name
			return r.Remove(), err
		})
		return result, err
	})
}

// ShowRequest names a star, and perhaps one of its past revisions.
type ShowRequest struct {
	Name     string `json:"name" need:""`
	Revision string `json:"revision,omitempty"`
}

// Show returns a star with its last verdict.
func Show(ctx context.Context, m *memory.Memory, req ShowRequest) (View, error) {
	return project.Query(ctx, m, &req, func(p *project.Project, v *index.View) (View, error) {
		r, err := starview.FindStar(v, req.Name)
		if req.Revision != "" {
			r, err = starAt(v, req.Name, req.Revision)
		}
		if err != nil {
			return View{}, err
		}
		return starview.Views(ctx, p, v, []star.Record{r})[0], nil
	})
}

func starAt(v *index.View, name, revision string) (star.Record, error) {
	now, err := starview.FindAnyStar(v, name)
	if err != nil {
		return now, err
	}
	var then star.Record
	for _, s := range v.EventsOf(event.About(star.SubjectKind, now.Name), index.Page{}) {
		if then.Apply(s.Event, event.SawAll) == nil && strings.HasPrefix(then.Revision(), revision) {
			return then, nil
		}
	}
	return then, fault.Usage(fault.CodeUnknownRevision, "star %s has no revision %q", now.Name, text.Clip(revision, 40)).
		WithHint("list them with `dipper star history %s`", now.Name)
}

// A StarList is a part of the stars, oldest first.
type StarList struct {
	Stars []View `json:"stars"`
	memory.Paged
}

// List lists the stars, each with its last verdict.
func List(ctx context.Context, m *memory.Memory, req memory.Paging) (StarList, error) {
	return project.Query(ctx, m, &req, func(p *project.Project, v *index.View) (StarList, error) {
		live := index.Filter{OldestFirst: true}
		page := index.Stars().List(v, live, project.PageFor(req))
		return StarList{Stars: starview.Views(ctx, p, v, page), Paged: project.PagedAt(req, index.Stars().Count(v, live))}, nil
	})
}

// PageRequest asks for a part of one of a star's lists.
type PageRequest struct {
	Name string `json:"name" need:""`
	memory.Paging
}

// ShowHistory lists a star's versions, evidence and verdicts, also once it is removed.
func ShowHistory(ctx context.Context, m *memory.Memory, req PageRequest) (memory.History, error) {
	return project.Query(ctx, m, &req, func(p *project.Project, v *index.View) (memory.History, error) {
		r, err := starview.FindAnyStar(v, req.Name)
		if err != nil {
			return memory.History{}, err
		}
		events, total := v.StarHistory(r.Name, project.PageFor(req.Paging))
		return memory.History{Events: lists.Map(events, project.EventOf), Store: p.Home.Store(), Paged: project.PagedAt(req.Paging, total)}, nil
	})
}

// A Prompt is text to paste into an agent.
type Prompt struct {
	Name     string `json:"name"`
	Revision string `json:"revision"`
	Prompt   string `json:"prompt"`
}

// WritePrompt writes the prompt of a drivable star.
func WritePrompt(ctx context.Context, m *memory.Memory, req StarRequest) (Prompt, error) {
	s, err := TakeSnapshot(ctx, m, req)
	if err != nil {
		return Prompt{}, err
	}
	return Prompt{Name: s.Name, Revision: s.Revision, Prompt: s.Star.Prompt(s.Name)}, nil
}
