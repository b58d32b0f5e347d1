package app

import (
	"context"
	"strings"

	"github.com/dipper/dipper/internal/fault"
	"github.com/dipper/dipper/internal/index"
	"github.com/dipper/dipper/internal/memory/event"
	"github.com/dipper/dipper/internal/stars"
	"github.com/dipper/dipper/internal/text"
)

// findAnyStar returns the star of that name, even if it was removed.
func findAnyStar(v *index.View, name string) (stars.Record, error) {
	r, ok := index.Stars().Get(v, strings.ToLower(strings.TrimSpace(name)))
	if !ok {
		return r, fault.Usage("unknown-star", "there is no star %q", text.Clip(name, 80)).
			WithHint("list them with `dipper star list`, or write one with `dipper star set NAME --from FILE`")
	}
	return r, nil
}

func findStar(v *index.View, name string) (stars.Record, error) {
	r, err := findAnyStar(v, name)
	if err == nil && !r.Live() {
		err = fault.Usage("unknown-star", "there is no star %q: %s removed it", r.Name, text.Line(r.Updated.Actor, 80)).
			WithHint("see its revisions with `dipper star history %s`, or write it again with `dipper star set`", r.Name)
	}
	return r, err
}

// StarRequest names a star.
type StarRequest struct {
	Name string `json:"name" need:""`
}

// SetStarRequest is a new version of a star. Its JSON is a star file.
type SetStarRequest struct {
	Name string `json:"name"`
	stars.Star
	// ExpectedRevision, if given, must be the star's present revision.
	ExpectedRevision string `json:"expectedRevision,omitempty"`
	Authored
}

// A StarResult is a star as a write has left it.
type StarResult struct {
	Name string `json:"name"`
	// Revision is empty if the star is removed.
	Revision string   `json:"revision"`
	Warnings []string `json:"warnings"`
	Receipt
}

// SetStar writes a drivable star, and keeps its earlier versions.
func (a *App) SetStar(ctx context.Context, req SetStarRequest) (StarResult, error) {
	if err := stars.CheckName(req.Name); err != nil {
		return StarResult{}, err
	}
	return command(ctx, a, &req, func(p *project) (StarResult, error) {
		err := p.write(ctx, func(v *index.View) ([]event.Draft, error) {
			if _, unknown := openCards(v, req.Star); len(unknown) > 0 {
				return nil, fault.Invalid(unknown, "name each card as `dipper card list` does; nothing was written")
			}
			r, _ := index.Stars().Get(v, req.Name)
			r.Name = req.Name
			return r.Set(req.Star, req.ExpectedRevision)
		})
		if err != nil {
			return StarResult{}, err
		}
		p.authored(req.Commands()...)
		return StarResult{Name: req.Name, Revision: req.Revision(), Warnings: listed(req.Warnings())}, nil
	})
}

// RemoveStarRequest names a star to hide.
type RemoveStarRequest struct {
	Name string `json:"name" need:""`
	Authored
}

// RemoveStar hides a star. Its history stays.
func (a *App) RemoveStar(ctx context.Context, req RemoveStarRequest) (StarResult, error) {
	return command(ctx, a, &req, func(p *project) (StarResult, error) {
		result := StarResult{Warnings: []string{}}
		err := p.write(ctx, func(v *index.View) ([]event.Draft, error) {
			r, err := findAnyStar(v, req.Name)
			result.Name = r.Name
			return r.Remove(), err
		})
		return result, err
	})
}

// ShowStarRequest names a star, and perhaps one of its past revisions.
type ShowStarRequest struct {
	Name     string `json:"name" need:""`
	Revision string `json:"revision,omitempty"`
}

// ShowStar returns a star with its last verdict.
func (a *App) ShowStar(ctx context.Context, req ShowStarRequest) (StarView, error) {
	return query(ctx, a, &req, func(p *project, v *index.View) (StarView, error) {
		r, err := findStar(v, req.Name)
		if req.Revision != "" {
			r, err = starAt(v, req.Name, req.Revision)
		}
		if err != nil {
			return StarView{}, err
		}
		return p.starViews(ctx, v, []stars.Record{r})[0], nil
	})
}

func starAt(v *index.View, name, revision string) (stars.Record, error) {
	now, err := findAnyStar(v, name)
	if err != nil {
		return now, err
	}
	var then stars.Record
	for _, s := range v.EventsOf(event.About(stars.SubjectKind, now.Name), index.Page{}) {
		if then.Apply(s.Event, event.SawAll) == nil && strings.HasPrefix(then.Revision(), revision) {
			return then, nil
		}
	}
	return then, fault.Usage("unknown-revision", "star %s has no revision %q", now.Name, text.Clip(revision, 40)).
		WithHint("list them with `dipper star history %s`", now.Name)
}

// A StarList is a part of the stars, oldest first.
type StarList struct {
	Stars []StarView `json:"stars"`
	Paged
}

// ListStars lists the stars, each with its last verdict.
func (a *App) ListStars(ctx context.Context, req Paging) (StarList, error) {
	return query(ctx, a, &req, func(p *project, v *index.View) (StarList, error) {
		live := index.Filter{OldestFirst: true}
		return StarList{p.starViews(ctx, v, index.Stars().List(v, live, req.page())), req.of(index.Stars().Count(v, live))}, nil
	})
}

// StarPageRequest asks for a part of one of a star's lists.
type StarPageRequest struct {
	Name string `json:"name" need:""`
	Paging
}

// StarHistory lists a star's versions, evidence and verdicts, also once it is removed.
func (a *App) StarHistory(ctx context.Context, req StarPageRequest) (History, error) {
	return query(ctx, a, &req, func(p *project, v *index.View) (History, error) {
		r, err := findAnyStar(v, req.Name)
		if err != nil {
			return History{}, err
		}
		events, total := v.StarHistory(r.Name, req.page())
		return History{each(events, eventOf), p.dir.store(), req.of(total)}, nil
	})
}

// A StarPrompt is text to paste into an agent.
type StarPrompt struct {
	Name     string `json:"name"`
	Revision string `json:"revision"`
	Prompt   string `json:"prompt"`
}

// PromptStar writes the prompt of a drivable star.
func (a *App) PromptStar(ctx context.Context, req StarRequest) (StarPrompt, error) {
	s, err := a.SnapshotStar(ctx, req)
	if err != nil {
		return StarPrompt{}, err
	}
	return StarPrompt{s.Name, s.Revision, s.Star.Prompt(s.Name)}, nil
}
