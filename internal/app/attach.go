package app

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/checkout"
	"github.com/dipper/dipper/internal/fault"
	"github.com/dipper/dipper/internal/index"
	"github.com/dipper/dipper/internal/memory"
	"github.com/dipper/dipper/internal/sync"
	"github.com/dipper/dipper/internal/text"
)

// AttachRequest asks for a shared project.
type AttachRequest struct {
	// ProjectID may be cut short, or left out where only one project fits the checkout.
	ProjectID string `json:"projectId,omitempty"`
	// Pick, if it is set, asks a person to choose among projects. It returns the
	// index of one, or false for none.
	Pick func(labels []string) (int, bool) `json:"-"`
	Transfer
}

// Attached is the project that a checkout now belongs to.
type Attached struct {
	Project
	Remote string `json:"remote"`
	// Received counts the events that came.
	Received int `json:"received"`
}

// Attach fetches a shared project and links the caller's checkout to it. It
// never makes a project, nor takes one other than that which was asked for.
func (a *App) Attach(ctx context.Context, req AttachRequest) (Attached, error) {
	c, err := a.findCheckout(ctx)
	if err != nil {
		return Attached{}, err
	}
	req.ProjectID = strings.ToLower(strings.TrimSpace(req.ProjectID))
	if c.Project != "" {
		if !strings.HasPrefix(strings.ToLower(c.Project), req.ProjectID) {
			return Attached{}, linkedElsewhere(c)
		}
		req.ProjectID = strings.ToLower(c.Project)
	}
	r, err := a.connected()
	if err == nil {
		err = apartFromCode(ctx, c, r)
	}
	if err != nil {
		return Attached{}, err
	}
	offered, err := r.Projects(ctx)
	if err != nil {
		return Attached{}, err
	}
	var roots []string
	if req.ProjectID == "" {
		roots = c.RootCommits(ctx)
	}
	chosen, err := chooseProject(offered, roots, req)
	if err != nil {
		return Attached{}, err
	}

	received, err := a.bring(ctx, r, chosen.ID, roots, req.Transfer)
	if err == nil && c.Project == "" {
		err = c.Link(ctx, chosen.ID)
	}
	if err != nil {
		return Attached{}, a.explain(err)
	}
	return Attached{a.describe(ctx, chosen.ID, true), r.URL, received}, nil
}

// kin reports whether two lists of root commits are known to be of one repository.
func kin(a, b []string) bool {
	return slices.ContainsFunc(a, func(root string) bool { return slices.Contains(b, root) })
}

// strangers reports whether they are known not to be.
func strangers(a, b []string) bool { return len(a) > 0 && len(b) > 0 && !kin(a, b) }

func offerLabel(p sync.Project) string {
	return p.ID + "  " + cmp.Or(text.Line(p.Name, 80), "(no name)")
}

func ofAnotherRepository(offered ...sync.Project) error {
	return fault.Usage("other-repository", "what the remote holds was made for another repository than this one").
		Because(each(offered, offerLabel)...).
		WithHint("to attach a project all the same, run `dipper attach PROJECT_ID`")
}

// chooseProject returns the one of offered that a request means, in a checkout with these roots.
func chooseProject(offered []sync.Project, roots []string, req AttachRequest) (sync.Project, error) {
	those := func(fits func(sync.Project) bool) []sync.Project {
		return slices.DeleteFunc(slices.Clone(offered), func(p sync.Project) bool { return !fits(p) })
	}
	named := those(func(p sync.Project) bool { return strings.HasPrefix(p.ID, req.ProjectID) })
	matching := those(func(p sync.Project) bool { return kin(roots, p.RootCommits) })
	possible := those(func(p sync.Project) bool { return !strangers(roots, p.RootCommits) })
	switch {
	case len(offered) == 0:
		return sync.Project{}, fault.Usage("unknown-project", "the remote holds no project").
			WithHint("run `dipper share` on the machine that has it")
	case len(named) == 0:
		return sync.Project{}, fault.Usage("unknown-project", "the remote has no project %q; it has", text.Clip(req.ProjectID, 80)).
			Because(each(offered, offerLabel)...).WithHint("name one of these, or run `dipper share` on the machine that has it")
	case len(possible) == 0:
		return sync.Project{}, ofAnotherRepository(offered...)
	case len(named) == 1:
		return named[0], nil
	case req.ProjectID != "":
		return sync.Project{}, ambiguous(req.ProjectID, "project", each(named, offerLabel))
	case len(matching) == 1:
		return matching[0], nil
	case len(matching) > 1:
		possible = matching
	}
	if req.Pick != nil {
		if i, ok := req.Pick(each(possible, offerLabel)); ok {
			return possible[i], nil
		}
	}
	return sync.Project{}, fault.Usage("ambiguous", "nothing tells which of the remote's projects is this checkout's").
		Because(each(offered, offerLabel)...).WithHint("run `dipper attach PROJECT_ID`")
}

// bring makes this machine hold all that the remote has of a project, unless
// its events say that it belongs to a repository with other roots.
func (a *App) bring(ctx context.Context, r sync.Remote, id string, roots []string, t Transfer) (received int, err error) {
	fetch := func(dir home, fresh bool) error {
		p, err := a.openAt(dir, id, checkout.Checkout{})
		if err != nil {
			return err
		}
		defer p.close()
		o, err := p.exchange(ctx, r, course{progress: t.Progress})
		if err != nil {
			return err
		}
		if p.warnOf(o); o.Head == "" && fresh {
			return fault.Usage("unknown-project", "the remote no longer has project %s", id).WithHint("run `dipper share` on a machine that has it")
		}
		if t.Progress != nil {
			t.Progress("Indexing")
		}
		err = p.index.Read(ctx, func(v *index.View) error {
			if about, _ := index.Projects().Get(v, id); strangers(roots, about.RootCommits) {
				return ofAnotherRepository(sync.Project{ID: id, Name: about.Name})
			}
			received = v.CountEventsIn(o.Added)
			return nil
		})
		if err != nil {
			return err
		}
		return dir.consent().Write(consent{r.URL})
	}

	if err := fetch(a.home(id), false); !errors.Is(err, memory.ErrNoStore) {
		return received, err
	}
	err = a.establish(id, func(dir home) error {
		if _, err := memory.Init(dir.store()); err != nil {
			return err
		}
		return fetch(dir, true)
	})
	// The project's folder may have been there without its store, or another
	// checkout's attach may have come first.
	if _, absent := memory.Open(a.home(id).store()); absent == nil && (err == nil || errors.Is(err, fs.ErrExist)) {
		err = a.home(id).consent().Write(consent{r.URL})
	}
	return received, err
}
