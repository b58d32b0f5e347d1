package sessions

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/outside/checkout"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/store/index"
	"github.com/dipper/dipper/memory"
	"github.com/dipper/dipper/sync"
)

// A ProjectAction is how a checkout comes by its project.
type ProjectAction string

// The actions.
const (
	// ProjectKept is for a checkout that has its project already.
	ProjectKept ProjectAction = "keep"
	// ProjectLinked is for a project of this repository that is on this machine.
	ProjectLinked ProjectAction = "link"
	// ProjectAttached is for one that is on the memory remote.
	ProjectAttached ProjectAction = "attach"
	// ProjectCreated is for a repository that has none.
	ProjectCreated ProjectAction = "create"
)

// A SetupProject is the project that set-up gives a checkout.
type SetupProject struct {
	Action ProjectAction `json:"action"`
	// ProjectID is empty in a dry run that would create it.
	ProjectID string `json:"projectId"`
	Name      string `json:"name"`
}

// chooseProject finds the checkout's project by its link, or else by the first
// commits of its repository. It changes nothing.
func chooseProject(ctx context.Context, m *memory.Memory, c checkout.Checkout) (SetupProject, error) {
	if c.Project != "" {
		return linkedProject(ctx, m, c)
	}
	roots := c.RootCommits(ctx)
	found, err := projectsHere(ctx, m, roots)
	if err == nil && len(found) == 0 {
		found, err = projectsShared(ctx, m, func(_ string, theirs []string) bool { return project.SameRepository(roots, theirs) })
	}
	switch {
	case err != nil:
		return SetupProject{}, err
	case len(found) == 0:
		return SetupProject{Action: ProjectCreated, Name: filepath.Base(c.Top)}, nil
	case len(found) == 1:
		return found[0], nil
	}
	return SetupProject{}, fault.Usage(fault.CodeAmbiguous, "more than one project belongs to this repository").
		Because(lists.Map(found, func(p SetupProject) string { return p.ProjectID + "  " + p.Name })...).
		WithHint("choose one with `dipper %s PROJECT_ID`, or start another with `dipper init`; then run `dipper setup` again", found[0].Action)
}

// linkedProject returns the project that the link names, from the remote if it is not here.
func linkedProject(ctx context.Context, m *memory.Memory, c checkout.Checkout) (SetupProject, error) {
	kept, err := project.Query(ctx, m, &struct{}{}, func(p *project.Project, v *index.View) (SetupProject, error) {
		return SetupProject{ProjectKept, p.ID, p.Name(v)}, nil
	})
	if !fault.Is(err, fault.CodeStoreMissing) {
		return kept, err
	}
	shared, _ := projectsShared(ctx, m, func(id string, _ []string) bool { return strings.EqualFold(id, c.Project) })
	if len(shared) == 0 {
		return SetupProject{}, err // It says where else to look.
	}
	return shared[0], nil
}

func projectsHere(ctx context.Context, m *memory.Memory, roots []string) ([]SetupProject, error) {
	ids, err := project.IDs(m)
	var found []SetupProject
	for _, id := range ids {
		p, err := project.OpenAt(m, project.HomeOf(m, id), id, checkout.Checkout{})
		if err != nil {
			continue // Another repository's damaged project must not stop this one's set-up.
		}
		_ = p.Index.Read(ctx, func(v *index.View) error {
			if about, _ := index.Projects().Get(v, id); project.SameRepository(roots, about.RootCommits) {
				found = append(found, SetupProject{ProjectLinked, id, about.Name})
			}
			return nil
		})
		p.Close()
	}
	return found, err
}

// projectsShared asks the memory remote, if this machine has one.
func projectsShared(ctx context.Context, m *memory.Memory, fits func(id string, roots []string) bool) ([]SetupProject, error) {
	r, err := project.ConnectedRemote(m)
	if fault.Is(err, fault.CodeNoRemote) || m.Sync.Offline {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	offered, err := r.Projects(ctx)
	if err != nil {
		// Creating a project now might make a second one for the same repository.
		f := fault.From(err)
		f.Message = fmt.Sprintf("cannot tell whether the memory remote has a project for this repository: %s", f.Message)
		return nil, f.WithHint("try again when it can be reached, or pass --offline to create a new project")
	}
	var found []SetupProject
	for _, p := range offered {
		if fits(p.ID, p.RootCommits) {
			found = append(found, SetupProject{ProjectAttached, p.ID, p.Name})
		}
	}
	return found, nil
}

// joinProject does what chooseProject decided.
func joinProject(ctx context.Context, m *memory.Memory, chosen SetupProject) (SetupProject, error) {
	var err error
	switch chosen.Action {
	case ProjectKept:
	case ProjectLinked:
		_, err = memory.Link(ctx, m, memory.LinkRequest{ProjectID: chosen.ProjectID})
	case ProjectAttached:
		_, err = sync.Attach(ctx, m, sync.AttachRequest{ProjectID: chosen.ProjectID})
	case ProjectCreated:
		var made memory.Project
		made, err = memory.Init(ctx, m, memory.InitRequest{})
		chosen.ProjectID = made.ProjectID
	}
	return chosen, err
}
