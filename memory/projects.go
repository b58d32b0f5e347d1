package memory

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/input"
	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/outside/checkout"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/project/manifest"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/store/gitstore"
	"github.com/dipper/dipper/internal/store/index"
	"github.com/dipper/dipper/internal/store/local"
)

// InitRequest asks for a new project.
type InitRequest struct {
	// Name is that of the checkout's folder if empty.
	Name string `json:"name,omitempty" limit:"title"`
	// Manifest is the project's first content, if it has any.
	Manifest *Manifest `json:"-"`
	Authored
}

// Init creates a project and links the caller's checkout to it.
func Init(ctx context.Context, mem *Memory, req InitRequest) (Project, error) {
	if err := input.Check(&req, req.AllowSecret); err != nil {
		return Project{}, err
	}
	if m := req.Manifest; m != nil {
		if err := input.Check(m, req.AllowSecret); err != nil {
			return Project{}, err
		}
		if len(m.Cards) == 0 {
			return Project{}, fault.Invalid([]string{"the manifest has no cards"}, "add at least one, or run `dipper init --empty`")
		}
		req.Actor = cmp.Or(req.Actor, m.Actor)
		req.Name = cmp.Or(req.Name, m.Name)
	}
	c, err := project.FindCheckout(ctx, mem)
	if err != nil {
		return Project{}, err
	}
	if c.Project != "" {
		return Project{}, project.LinkedElsewhere(c)
	}

	id := uuid.NewString()
	err = project.CreateHome(mem, id, func(dir local.Home) error { return createStore(ctx, mem, dir, id, c, req) })
	if err != nil {
		return Project{}, project.Explain(mem, err)
	}
	if err := project.Link(ctx, mem, c, id); err != nil {
		return Project{}, errors.Join(err, os.RemoveAll(string(project.HomeOf(mem, id))))
	}
	return project.Describe(ctx, mem, id, true), nil
}

// createStore writes a new project's store and first events.
func createStore(ctx context.Context, m *Memory, dir local.Home, id string, c checkout.Checkout, req InitRequest) error {
	store, err := gitstore.Create(ctx, dir.Store(), id, m.Now())
	if err != nil {
		return err
	}
	store.Close()
	p, err := project.OpenAt(m, dir, id, c)
	if err != nil {
		return err
	}
	defer p.Close()
	p.Actor = p.ActorOf(ctx, req.Authored)
	created := event.ProjectCreated{Name: cmp.Or(strings.TrimSpace(req.Name), filepath.Base(c.Top)), RootCommits: c.RootCommits(ctx)}
	return p.Write(ctx, func(v *index.View) ([]event.Draft, error) {
		drafts := []event.Draft{{Subject: event.About(event.ProjectKind, id), Payload: created}}
		if req.Manifest == nil {
			return drafts, nil
		}
		content, err := manifest.Events(p, v, *req.Manifest)
		return append(drafts, content...), err
	})
}

// LinkRequest names a project on this machine.
type LinkRequest struct {
	// ProjectID may be cut short, as long as it names only one.
	ProjectID string `json:"projectId" need:""`
}

// Link ties the caller's checkout to an existing project.
func Link(ctx context.Context, m *Memory, req LinkRequest) (Project, error) {
	if err := input.Check(&req, true); err != nil {
		return Project{}, err
	}
	c, err := project.FindCheckout(ctx, m)
	if err != nil {
		return Project{}, err
	}
	id, err := findProject(m, req.ProjectID)
	if err != nil {
		return Project{}, err
	}
	switch {
	case c.Project == "":
		err = project.Link(ctx, m, c, id)
	case !strings.EqualFold(c.Project, id):
		err = project.LinkedElsewhere(c)
	}
	if err != nil {
		return Project{}, err
	}
	return project.Describe(ctx, m, id, true), nil
}

// findProject returns the id of the one project under the root whose id starts with prefix.
func findProject(m *Memory, prefix string) (string, error) {
	ids, err := project.IDs(m)
	if err != nil {
		return "", err
	}
	ids = slices.DeleteFunc(ids, func(id string) bool { return !strings.HasPrefix(id, strings.ToLower(prefix)) })
	switch len(ids) {
	case 0:
		return "", fault.Usage(fault.CodeUnknownProject, "there is no project %q under %s", text.Clip(prefix, 80), m.Root).
			WithHint("see those here with `dipper project list`, or fetch a shared one with `dipper attach`")
	case 1:
		return ids[0], nil
	}
	return "", project.Ambiguous(prefix, "project", ids)
}

// Unlinked tells which project a checkout has left. ProjectID is empty if it had none.
type Unlinked struct {
	ProjectID string `json:"projectId"`
}

// Unlink removes the link from the caller's checkout. The project stays.
func Unlink(ctx context.Context, m *Memory, _ struct{}) (Unlinked, error) {
	c, err := project.FindCheckout(ctx, m)
	if err != nil || c.Project == "" {
		return Unlinked{}, err
	}
	return Unlinked{c.Project}, c.Unlink(ctx)
}

// ProjectList is the projects under the root.
type ProjectList struct {
	Projects []Project `json:"projects"`
	Paged
}

// ListProjects lists the projects under the root, each with its checkouts, its work
// under way and how much waits. It works from any folder, and fetches nothing.
func ListProjects(ctx context.Context, m *Memory, req Paging) (ProjectList, error) {
	if err := input.Check(&req, true); err != nil {
		return ProjectList{}, err
	}
	ids, err := project.IDs(m)
	if err != nil {
		return ProjectList{}, err
	}
	c, _ := checkout.Find(ctx, m.Dir) // Outside a checkout, none is linked.
	all := lists.Map(ids, func(id string) Project { return project.Describe(ctx, m, id, id == c.Project) })
	slices.SortStableFunc(all, func(x, y Project) int { return strings.Compare(x.Name, y.Name) })
	page := lists.Map(project.Cut(all, req), func(about Project) Project { return project.WithActivity(ctx, m, about) })
	return ProjectList{Projects: page, Paged: project.PagedAt(req, len(all))}, nil
}

// Activity is what goes on in a project.
type Activity = project.Activity

// InProject returns m as it is in a checkout of another project, which is named
// by its name or the start of its id. If this machine has no checkout of it, its
// memory can still be read and written, and whatever needs its code is refused.
func InProject(ctx context.Context, m *Memory, name string) (*Memory, error) {
	id, err := project.FindProject(ctx, m, name)
	if err != nil {
		return nil, err
	}
	return project.In(ctx, m, id), nil
}
