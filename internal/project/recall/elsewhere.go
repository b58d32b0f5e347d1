package recall

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/outside/checkout"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/project/personal"
	"github.com/dipper/dipper/internal/store/index"
)

// projectDigits is how much of another project's id opens a ref into it.
const projectDigits = 8

// SplitRef takes apart a ref into another project, such as 0b7e6a52/note:5d41402a.
// It reports false for any other ref.
func SplitRef(ref string) (projectID, within string, ok bool) {
	projectID, within, _ = strings.Cut(ref, "/")
	isID := len(projectID) >= projectDigits && strings.Trim(projectID, "0123456789abcdef-") == ""
	return projectID, within, isID && strings.Contains(within, ":")
}

// Personal returns what the owner's personal memory has on ask.
func Personal(ctx context.Context, m *project.Memory, ask Ask) ([]Result, error) {
	return personal.Read(ctx, m, func(p *project.Project, v *index.View) ([]Result, error) {
		return Results(ctx, p, v, Find(v, Ask{Text: ask.Text, Paths: ask.Paths, Kinds: ask.Kinds, Limit: ask.Limit}), project.AllNotes), nil
	})
}

// InProject returns what another project on this machine has on ask's words. Paths
// and cards mean nothing there.
func InProject(ctx context.Context, m *project.Memory, id string, ask Ask) ([]Result, error) {
	p, err := project.OpenAt(m, project.HomeOf(m, id), id, checkout.Checkout{})
	if err != nil {
		return nil, err
	}
	defer p.Close()
	return project.View(ctx, p, func(v *index.View) ([]Result, error) {
		results := Results(ctx, p, v, Find(v, Ask{Text: ask.Text, Limit: ask.Limit}), project.AllNotes)
		for i := range results {
			r := &results[i]
			r.ProjectID = id
			r.Project = text.Line(p.Name(v), 80)
			r.Ref = id[:projectDigits] + "/" + r.Ref
		}
		return results, nil
	})
}

// Merge puts the results of several memories in one order. Of two with one score,
// that of the earlier list comes first.
func Merge(lists ...[]Result) []Result {
	all := slices.Concat(lists...)
	slices.SortStableFunc(all, func(a, b Result) int { return cmp.Compare(b.Score, a.Score) })
	return all
}
