package app

import (
	"context"
	"fmt"

	"github.com/dipper/dipper/internal/cards"
	"github.com/dipper/dipper/internal/fault"
	"github.com/dipper/dipper/internal/index"
	"github.com/dipper/dipper/internal/input"
	"github.com/dipper/dipper/internal/sessions"
	"github.com/dipper/dipper/internal/stars"
)

// openCards describes the cards of s that are not done, and the names that find no one card.
func openCards(v *index.View, s stars.Star) (open, unknown []string) {
	for i, name := range s.Cards {
		switch c, err := findCard(v, name); {
		case err != nil:
			unknown = append(unknown, fmt.Sprintf("cards[%d]: %s", i, fault.From(err).Message))
		case len(c.Conflicts()) > 0:
			open = append(open, fmt.Sprintf("%s (in conflict): %s", c.Callsign(), c.Title.Value()))
		case c.Status() != cards.Done:
			open = append(open, fmt.Sprintf("%s (%s): %s", c.Callsign(), c.Status(), c.Title.Value()))
		}
	}
	return open, unknown
}

// starProblems lists what keeps a stored star from driving a run. What came by
// sync or import was not checked on this machine.
func starProblems(v *index.View, r stars.Record) []string {
	_, unknown := openCards(v, r.Star())
	problems := append(r.Star().Problems(), unknown...)
	for _, c := range r.Conflicts() {
		problems = append(problems, "it was set on two machines at once, as "+sessions.Sides(c))
	}
	return problems
}

func undrivable(name string, problems []string) error {
	if len(problems) == 0 {
		return nil
	}
	return fault.Usage("not-drivable", "star %s is not drivable", name).Because(problems...).
		WithHint("get its file with `dipper star show %[1]s --raw`, and save the right one with `dipper star set %[1]s --from FILE`", name)
}

// CheckStarsRequest asks about one stored star, all of them, or a file.
type CheckStarsRequest struct {
	Name string `json:"name,omitempty"`
	All  bool   `json:"all,omitempty"`
	// File needs no project, unless it names cards.
	File *SetStarRequest `json:"-"`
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

func (c *StarChecks) add(name string, s stars.Star, problems []string) {
	c.Stars = append(c.Stars, StarCheck{name, len(problems) == 0, listed(problems), listed(s.Warnings())})
	c.Drivable = c.Drivable && len(problems) == 0
}

// CheckStars finds the problems and warnings of stars. It runs no command and writes nothing.
func (a *App) CheckStars(ctx context.Context, req CheckStarsRequest) (StarChecks, error) {
	if req.File != nil {
		return a.checkStarFile(ctx, *req.File)
	}
	return query(ctx, a, &req, func(_ *project, v *index.View) (StarChecks, error) {
		checks := StarChecks{true, []StarCheck{}}
		if !req.All {
			r, err := findStar(v, req.Name)
			checks.add(r.Name, r.Star(), starProblems(v, r))
			return checks, err
		}
		for _, r := range index.Stars().List(v, index.Filter{OldestFirst: true}, index.Page{}) {
			checks.add(r.Name, r.Star(), starProblems(v, r))
		}
		return checks, nil
	})
}

// checkStarFile finds what SetStar would refuse.
func (a *App) checkStarFile(ctx context.Context, file SetStarRequest) (checks StarChecks, err error) {
	var problems []string
	if err := input.Check(&file, file.AllowSecret); fault.Is(err, "secret") {
		return checks, err // Warnings and the names of cards would quote it.
	} else if err != nil {
		if problems = fault.From(err).Reasons; problems == nil {
			problems = []string{fault.From(err).Message}
		}
	}
	if len(file.Cards) > 0 {
		var unknown []string
		unknown, err = query(ctx, a, &struct{}{}, func(_ *project, v *index.View) ([]string, error) {
			_, unknown := openCards(v, file.Star)
			return unknown, nil
		})
		problems = append(problems, unknown...)
	}
	checks.Drivable = true
	checks.add(file.Name, file.Star, problems)
	return checks, err
}
