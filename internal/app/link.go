package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/dipper/dipper/internal/checkout"
	"github.com/dipper/dipper/internal/disk"
	"github.com/dipper/dipper/internal/fault"
	"github.com/dipper/dipper/internal/index"
	"github.com/dipper/dipper/internal/input"
	"github.com/dipper/dipper/internal/memory"
	"github.com/dipper/dipper/internal/memory/event"
	"github.com/dipper/dipper/internal/text"
)

// A Project is a project on this machine.
type Project struct {
	ProjectID string `json:"projectId"`
	Name      string `json:"name"`
	// Store is the path of its bare repository.
	Store    string `json:"store"`
	Revision string `json:"revision"`
	Cards    int    `json:"cards"`
	// Linked is true if the caller's checkout belongs to it.
	Linked bool `json:"linked"`
	// Problem says why it could not be read.
	Problem string `json:"problem,omitempty"`
}

func (p *project) name(v *index.View) string {
	about, _ := index.Projects().Get(v, p.id)
	return about.Name
}

// describe tells of the project with this id, readable or not.
func (a *App) describe(ctx context.Context, id string, linked bool) Project {
	about := Project{ProjectID: id, Store: a.home(id).store(), Linked: linked}
	p, err := a.openAt(a.home(id), id, checkout.Checkout{})
	if err == nil {
		defer p.close()
		err = p.index.Read(ctx, func(v *index.View) error {
			about.Name, about.Revision, about.Cards = p.name(v), v.Revision(), v.CountCards(index.CardFilter{})
			return nil
		})
	}
	if err != nil {
		about.Problem = err.Error()
	}
	return about
}

// InitRequest asks for a new project.
type InitRequest struct {
	// Name is that of the checkout's folder if empty.
	Name string `json:"name,omitempty" limit:"title"`
	// Manifest is the project's first content, if it has any.
	Manifest *Manifest `json:"-"`
	Authored
}

// Init creates a project and links the caller's checkout to it.
func (a *App) Init(ctx context.Context, req InitRequest) (Project, error) {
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
		req.Actor, req.Name = cmp.Or(req.Actor, m.Actor), cmp.Or(req.Name, m.Name)
	}
	c, err := a.findCheckout(ctx)
	if err != nil {
		return Project{}, err
	}
	if c.Project != "" {
		return Project{}, linkedElsewhere(c)
	}

	id := uuid.NewString()
	err = a.establish(id, func(dir home) error { return a.found(ctx, dir, id, c, req) })
	if err != nil {
		return Project{}, a.explain(err)
	}
	if err := c.Link(ctx, id); err != nil {
		return Project{}, errors.Join(err, os.RemoveAll(string(a.home(id))))
	}
	return a.describe(ctx, id, true), nil
}

// stagedPrefix starts the name of a folder that is to become a project.
const stagedPrefix = ".new-"

// establish lets fill build a project's folder aside, and then puts it in
// place, so that a project is there whole or not at all.
func (a *App) establish(id string, fill func(home) error) error {
	if err := os.MkdirAll(a.projectsDir(), disk.DirMode); err != nil {
		return fmt.Errorf("create the project: %w", err)
	}
	staged, err := os.MkdirTemp(a.projectsDir(), stagedPrefix)
	if err != nil {
		return fmt.Errorf("create the project: %w", err)
	}
	defer os.RemoveAll(staged)
	if err := fill(home(staged)); err != nil {
		return err
	}
	err = os.Rename(staged, string(a.home(id)))
	if _, statErr := os.Lstat(a.home(id).store()); errors.Is(err, fs.ErrExist) && errors.Is(statErr, fs.ErrNotExist) {
		// Only the store was gone, so this machine's state stays.
		if err = os.Rename(home(staged).store(), a.home(id).store()); err == nil {
			err = disk.SyncDir(string(a.home(id)))
		}
	}
	if err != nil {
		return fmt.Errorf("create the project: %w", err)
	}
	return errors.Join(disk.SyncDir(a.projectsDir()), disk.SyncDir(a.Root))
}

// found writes a new project's store and first events.
func (a *App) found(ctx context.Context, dir home, id string, c checkout.Checkout, req InitRequest) error {
	store, err := memory.Create(ctx, dir.store(), id, a.Now())
	if err != nil {
		return err
	}
	store.Close()
	p, err := a.openAt(dir, id, c)
	if err != nil {
		return err
	}
	defer p.close()
	p.actor = p.identify(ctx, req.Authored)
	created := event.ProjectCreated{Name: cmp.Or(strings.TrimSpace(req.Name), filepath.Base(c.Top)), RootCommits: c.RootCommits(ctx)}
	return p.write(ctx, func(v *index.View) ([]event.Draft, error) {
		drafts := []event.Draft{{Subject: event.About(event.ProjectKind, id), Payload: created}}
		if req.Manifest == nil {
			return drafts, nil
		}
		content, err := p.manifestEvents(v, *req.Manifest)
		return append(drafts, content...), err
	})
}

func linkedElsewhere(c checkout.Checkout) error {
	return fault.Conflict("already-linked", "this checkout already belongs to project %s", text.Line(c.Project, 80)).
		WithHint("run `dipper orient` to see it, or `dipper unlink` first to leave it")
}

// LinkRequest names a project on this machine.
type LinkRequest struct {
	// ProjectID may be cut short, as long as it names only one.
	ProjectID string `json:"projectId" need:""`
}

// Link ties the caller's checkout to an existing project.
func (a *App) Link(ctx context.Context, req LinkRequest) (Project, error) {
	if err := input.Check(&req, true); err != nil {
		return Project{}, err
	}
	c, err := a.findCheckout(ctx)
	if err != nil {
		return Project{}, err
	}
	ids, err := a.projectIDs()
	if err != nil {
		return Project{}, err
	}
	ids = slices.DeleteFunc(ids, func(id string) bool { return !strings.HasPrefix(id, strings.ToLower(req.ProjectID)) })
	switch {
	case len(ids) == 0:
		return Project{}, fault.Usage("unknown-project", "there is no project %q under %s", text.Clip(req.ProjectID, 80), a.Root).
			WithHint("see those here with `dipper project list`, or fetch a shared one with `dipper attach`")
	case len(ids) > 1:
		return Project{}, ambiguous(req.ProjectID, "project", ids)
	case c.Project == "":
		err = c.Link(ctx, ids[0])
	case !strings.EqualFold(c.Project, ids[0]):
		err = linkedElsewhere(c)
	}
	if err != nil {
		return Project{}, err
	}
	return a.describe(ctx, ids[0], true), nil
}

// Unlinked tells which project a checkout has left. ProjectID is empty if it had none.
type Unlinked struct {
	ProjectID string `json:"projectId"`
}

// Unlink removes the link from the caller's checkout. The project stays.
func (a *App) Unlink(ctx context.Context, _ struct{}) (Unlinked, error) {
	c, err := a.findCheckout(ctx)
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

// ListProjects lists the projects under the root. It works from any folder.
func (a *App) ListProjects(ctx context.Context, req Paging) (ProjectList, error) {
	if err := input.Check(&req, true); err != nil {
		return ProjectList{}, err
	}
	ids, err := a.projectIDs()
	if err != nil {
		return ProjectList{}, err
	}
	c, _ := checkout.Find(ctx, a.Dir) // Outside a checkout, none is linked.
	all := each(ids, func(id string) Project { return a.describe(ctx, id, id == c.Project) })
	slices.SortStableFunc(all, func(x, y Project) int { return strings.Compare(x.Name, y.Name) })
	return ProjectList{pageOf(all, req), req.of(len(all))}, nil
}

func (a *App) projectIDs() ([]string, error) {
	entries, err := os.ReadDir(a.projectsDir())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("list projects: %w", err)
	}
	var ids []string
	for _, e := range entries {
		if uuid.Validate(e.Name()) == nil {
			ids = append(ids, e.Name())
		}
	}
	return ids, nil
}
