package project

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/uuid"

	"github.com/dipper/dipper/internal/base/disk"
	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/outside/checkout"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/store/index"
	"github.com/dipper/dipper/internal/store/local"
)

// An About is a project on this machine.
type About struct {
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
	// Checkouts are the top folders of its worktrees on this machine. Only the list of projects has them.
	Checkouts []string `json:"checkouts,omitzero"`
	// Activity is set only in the list of projects, and only if the project could be read.
	*Activity
}

// Activity is what goes on in a project, as far as this machine has fetched it.
type Activity struct {
	// UnderWay holds the first of the UnderWayTotal cards that are in progress.
	UnderWay      []CardSummary `json:"underWay"`
	UnderWayTotal int           `json:"underWayTotal"`
	// Waiting counts the inbox.
	Waiting int `json:"waiting"`
}

// WithActivity adds to what is told of a project its checkouts, the work under
// way and what waits.
func WithActivity(ctx context.Context, m *Memory, about About) About {
	const mostUnderWay = 5
	about.Checkouts = lists.NonNil(lists.Map(Checkouts(ctx, m, about.ProjectID), func(c checkout.Checkout) string { return c.Top }))
	if about.Problem != "" {
		return about
	}
	activity, err := Query(ctx, In(ctx, m, about.ProjectID), &struct{}{}, func(p *Project, v *index.View) (*Activity, error) {
		working := index.CardFilter{Status: card.InProgress}
		return &Activity{
			UnderWay:      p.Summaries(v, v.ListCards(working, index.Page{Limit: mostUnderWay})),
			UnderWayTotal: v.CountCards(working),
			Waiting:       p.CountInbox(v),
		}, nil
	})
	if err != nil {
		about.Problem = err.Error()
		return about
	}
	about.Activity = activity
	return about
}

// Name returns the project's name.
func (p *Project) Name(v *index.View) string {
	about, _ := index.Projects().Get(v, p.ID)
	return about.Name
}

// Describe tells of the project with this id, readable or not.
func Describe(ctx context.Context, m *Memory, id string, linked bool) About {
	about := About{ProjectID: id, Store: HomeOf(m, id).Store(), Linked: linked}
	p, err := OpenAt(m, HomeOf(m, id), id, checkout.Checkout{})
	if err == nil {
		defer p.Close()
		err = p.Index.Read(ctx, func(v *index.View) error {
			about.Name = p.Name(v)
			about.Revision = v.Revision()
			about.Cards = v.CountCards(index.CardFilter{})
			return nil
		})
	}
	if err != nil {
		about.Problem = err.Error()
	}
	return about
}

// stagedPrefix starts the name of a folder that is to become a project.
const stagedPrefix = ".new-"

// CreateHome lets fill build a project's folder aside, and then puts it in
// place, so that a project is there whole or not at all.
func CreateHome(m *Memory, id string, fill func(local.Home) error) error {
	if err := os.MkdirAll(ProjectsDir(m), disk.DirMode); err != nil {
		return fmt.Errorf("create the project: %w", err)
	}
	staged, err := os.MkdirTemp(ProjectsDir(m), stagedPrefix)
	if err != nil {
		return fmt.Errorf("create the project: %w", err)
	}
	defer os.RemoveAll(staged)
	if err := fill(local.Home(staged)); err != nil {
		return err
	}
	err = os.Rename(staged, string(HomeOf(m, id)))
	if _, statErr := os.Lstat(HomeOf(m, id).Store()); errors.Is(err, fs.ErrExist) && errors.Is(statErr, fs.ErrNotExist) {
		// Only the store was gone, so this machine's state stays.
		err = os.Rename(local.Home(staged).Store(), HomeOf(m, id).Store())
		if err == nil {
			err = disk.SyncDir(string(HomeOf(m, id)))
		}
	}
	if err != nil {
		return fmt.Errorf("create the project: %w", err)
	}
	return errors.Join(disk.SyncDir(ProjectsDir(m)), disk.SyncDir(m.Root))
}

// DeleteHome removes a project's folder. It leaves the root in one step, and
// what a kill leaves of it after that is swept up as Abandoned.
func DeleteHome(ctx context.Context, m *Memory, id string) error {
	home := HomeOf(m, id)
	// A background push that is still running would make the folder again.
	release, err := disk.Lock(ctx, home.BackgroundLock())
	if err == nil {
		release()
	} else if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	doomed := filepath.Join(ProjectsDir(m), stagedPrefix+NewID())
	if err := os.Rename(string(home), doomed); err != nil {
		return fmt.Errorf("delete the project: %w", err)
	}
	return errors.Join(os.RemoveAll(doomed), disk.SyncDir(ProjectsDir(m)))
}

// LinkedElsewhere is the error for a checkout that has a project already.
func LinkedElsewhere(c checkout.Checkout) error {
	return fault.Conflict(fault.CodeAlreadyLinked, "this checkout already belongs to project %s", text.Line(c.Project, 80)).
		WithHint("run `dipper orient` to see it, or `dipper unlink` first to leave it")
}

// IDs lists the projects under the root.
func IDs(m *Memory) ([]string, error) {
	entries, err := os.ReadDir(ProjectsDir(m))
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
