package stars

import (
	"context"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/input"
	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/project/starview"
	"github.com/dipper/dipper/internal/rules/star"
	"github.com/dipper/dipper/internal/store/index"
	"github.com/dipper/dipper/memory"
)

// CheckRequest asks about one stored star, all of them, or a file.
type CheckRequest struct {
	Name string `json:"name,omitempty"`
	All  bool   `json:"all,omitempty"`
	// File needs no project, unless it names cards.
	File *SetRequest `json:"-"`
}

// A StarCheck says whether one star can drive a run.
type StarCheck struct {
	// Name is empty for a file that gives none.
	Name     string   `json:"name"`
	Drivable bool     `json:"drivable"`
	Problems []string `json:"problems"`
	Warnings []string `json:"warnings"`
}

// StarChecks says whether every star asked about can drive a run.
type StarChecks struct {
	Drivable bool        `json:"drivable"`
	Stars    []StarCheck `json:"stars"`
}

// ExitCode is that of bad input unless all are drivable.
func (c StarChecks) ExitCode() int {
	if c.Drivable {
		return 0
	}
	return fault.ExitUsage
}

func (c *StarChecks) add(name string, s star.Star, problems []string) {
	c.Stars = append(c.Stars, StarCheck{Name: name, Drivable: len(problems) == 0, Problems: lists.NonNil(problems), Warnings: lists.NonNil(s.Warnings())})
	c.Drivable = c.Drivable && len(problems) == 0
}

// Check finds the problems and warnings of stars. It runs no command and writes nothing.
func Check(ctx context.Context, m *memory.Memory, req CheckRequest) (StarChecks, error) {
	if req.File != nil {
		return checkStarFile(ctx, m, *req.File)
	}
	return project.Query(ctx, m, &req, func(_ *project.Project, v *index.View) (StarChecks, error) {
		checks := StarChecks{Drivable: true, Stars: []StarCheck{}}
		if !req.All {
			r, err := starview.FindStar(v, req.Name)
			checks.add(r.Name, r.Star(), starview.StarProblems(v, r))
			return checks, err
		}
		for _, r := range index.Stars().List(v, index.Filter{OldestFirst: true}, index.Page{}) {
			checks.add(r.Name, r.Star(), starview.StarProblems(v, r))
		}
		return checks, nil
	})
}

// checkStarFile finds what SetStar would refuse.
func checkStarFile(ctx context.Context, m *memory.Memory, file SetRequest) (checks StarChecks, err error) {
	var problems []string
	if err := input.Check(&file, file.AllowSecret); fault.Is(err, fault.CodeSecret) {
		return checks, err // Warnings and the names of cards would quote it.
	} else if err != nil {
		problems = fault.From(err).Reasons
		if problems == nil {
			problems = []string{fault.From(err).Message}
		}
	}
	if len(file.Cards) > 0 {
		var unknown []string
		unknown, err = project.Query(ctx, m, &struct{}{}, func(_ *project.Project, v *index.View) ([]string, error) {
			_, unknown := starview.OpenCards(v, file.Star)
			return unknown, nil
		})
		problems = append(problems, unknown...)
	}
	checks.Drivable = true
	checks.add(file.Name, file.Star, problems)
	return checks, err
}
