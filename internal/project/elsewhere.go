package project

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/outside/checkout"
	"github.com/dipper/dipper/internal/store/index"
)

// Link ties a checkout to a project, and remembers where it is, so that the
// project's code can be found from other folders.
func Link(ctx context.Context, m *Memory, c checkout.Checkout, id string) error {
	if err := c.Link(ctx, id); err != nil {
		return err
	}
	p := &Project{Memory: m, ID: id, Home: HomeOf(m, id), Checkout: c}
	_, err := p.EnsurePlace(ctx)
	p.WarnUnsaved(err)
	return nil
}

// Checkouts returns the worktrees of this machine that are known to be linked to
// a project: the caller's if it is one, and then the others, oldest first.
func Checkouts(ctx context.Context, m *Memory, id string) []checkout.Checkout {
	dirs := []string{m.Dir}
	for _, known := range PlacesFile(HomeOf(m, id)).Recall() {
		dirs = append(dirs, known.Top)
	}
	var linked []checkout.Checkout
	for _, dir := range dirs {
		c, err := checkout.Find(ctx, dir)
		if err == nil && strings.EqualFold(c.Project, id) && !slices.Contains(linked, c) {
			linked = append(linked, c)
		}
	}
	return linked
}

// In returns m as it is for a caller in a checkout of the project with this id.
// If this machine has none, the project still opens, and its code is unknown.
func In(ctx context.Context, m *Memory, id string) *Memory {
	moved := *m
	moved.withoutCheckout = ""
	moved.typedIn = TypedIn(m)
	if here, err := checkout.Find(ctx, m.Dir); err == nil && strings.EqualFold(here.Project, id) {
		return &moved
	}
	if checkouts := Checkouts(ctx, m, id); len(checkouts) > 0 {
		moved.Dir = checkouts[0].Top
		return &moved
	}
	moved.withoutCheckout = id
	moved.Dir = HomeOf(m, id).NoCheckout()
	// Git cannot be asked for the owner's name in a folder that does not exist.
	moved.Caller.Login = cmp.Or(checkout.Checkout{Top: m.Root}.UserName(ctx), m.Caller.Login)
	return &moved
}

// checkoutToOpen is FindCheckout, except that a project with no checkout gets a
// stand-in in which no file can be read and no git command runs.
func checkoutToOpen(ctx context.Context, m *Memory) (checkout.Checkout, error) {
	if m.withoutCheckout == "" {
		return FindCheckout(ctx, m)
	}
	return checkout.Checkout{Top: m.Dir, GitDir: m.Dir, Project: m.withoutCheckout}, nil
}

// needCheckout returns an error if m opens its project with no checkout.
func (m *Memory) needCheckout() error {
	if m.withoutCheckout == "" {
		return nil
	}
	return fault.Usage(fault.CodeNotACheckout, "this needs the project's code, and no checkout of it is known on this machine").
		WithHint("run the command in its checkout, or link a clone with `dipper link %s`", m.withoutCheckout)
}

// missedCheckout reports whether err comes of using the stand-in for a checkout.
func (m *Memory) missedCheckout(err error) bool {
	failure, ok := errors.AsType[*fs.PathError](err)
	return ok && LacksCheckout(m) && failure.Path == m.Dir
}

// LacksCheckout reports whether m opens its project with no checkout.
func LacksCheckout(m *Memory) bool { return m.withoutCheckout != "" }

// knowsCheckout reports whether any worktree on record is still where it was.
// None is if an earlier version linked the project, or if its checkout was moved.
func (p *Project) knowsCheckout() bool {
	return slices.ContainsFunc(p.places(), func(known Place) bool {
		_, err := os.Stat(known.GitDir)
		return err == nil
	})
}

// NeedCheckout returns an error if the project was opened with no checkout.
func (p *Project) NeedCheckout() error { return p.needCheckout() }

// FindProject returns the id of the one project under the root that has this
// name, or else whose id starts so.
func FindProject(ctx context.Context, m *Memory, name string) (string, error) {
	ids, err := IDs(m)
	if err != nil {
		return "", err
	}
	name = strings.ToLower(strings.TrimSpace(name))
	found := slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return name == "" || !strings.HasPrefix(id, name) })
	// Names cost opening every project, and so much of an id is not a name by chance.
	if len(found) == 0 || len(name) < shortID {
		named := slices.DeleteFunc(ids, func(id string) bool { return name == "" || strings.ToLower(Describe(ctx, m, id, false).Name) != name })
		if len(named) > 0 {
			found = named
		}
	}
	return TheOne(found, name, "project", "see those here with `dipper project list`", func(id string) string {
		return id + "  " + text.Line(Describe(ctx, m, id, false).Name, 80)
	})
}

// shortID is as much of a project's id as suggested commands give.
const shortID = 8

// A Named says which project something is from, in an answer about several.
type Named struct {
	ProjectID string `json:"projectId,omitempty"`
	Project   string `json:"project,omitempty"`
}

// FromAnywhere returns a command of Dipper's as it must be typed outside the project.
func (n Named) FromAnywhere(command string) string {
	rest, ours := strings.CutPrefix(command, "dipper ")
	if n.ProjectID == "" || !ours {
		return command
	}
	return "dipper --project " + n.ProjectID[:shortID] + " " + rest
}

// A Caveat says why a project's part of an answer is missing, or may be out of date.
type Caveat struct {
	Named
	Message string `json:"message"`
	// Unreadable is true if the answer has nothing of the project.
	Unreadable bool `json:"unreadable"`
}

// A Visit is one project's part of an answer.
type Visit[R any] struct {
	Named
	Result  R
	Caveats []Caveat
}

// Scope says which projects a read covers, and how fresh they must be.
type Scope struct {
	// All covers every project under the root, from any folder.
	All bool `json:"all,omitempty"`
	// NoFetch answers from what this machine has. Otherwise a shared project is fetched first.
	NoFetch bool `json:"noFetch,omitempty"`
}

// visitors is how many projects are read at once. Most of the time goes to waiting for the remote.
const visitors = 8

// VisitProjects asks the caller's project, or each one in order of name. Of
// several, one that cannot be read is a caveat and not an error.
func VisitProjects[R any](ctx context.Context, m *Memory, scope Scope, answer func(*Project, *index.View) (R, error)) ([]Visit[R], error) {
	if !scope.All {
		one, err := visit(ctx, m, scope, Named{}, answer)
		return []Visit[R]{one}, err
	}
	ids, err := IDs(m)
	if err != nil {
		return nil, err
	}
	visits := make([]Visit[R], len(ids))
	var group errgroup.Group
	group.SetLimit(visitors)
	for i, id := range ids {
		group.Go(func() error {
			one, err := visit(ctx, In(ctx, m, id), scope, Named{ProjectID: id}, answer)
			if err != nil {
				one = Visit[R]{Named: one.Named, Caveats: []Caveat{unreadable(ctx, m, one.Named, err)}}
			}
			visits[i] = one
			return ctx.Err()
		})
	}
	err = group.Wait()
	slices.SortStableFunc(visits, func(a, b Visit[R]) int { return strings.Compare(a.Project, b.Project) })
	return visits, err
}

// unreadable is the caveat of a project that could not be read. If its name was
// lost with the rest, the folder of its checkout stands for it.
func unreadable(ctx context.Context, m *Memory, named Named, err error) Caveat {
	if checkouts := Checkouts(ctx, m, named.ProjectID); named.Project == "" && len(checkouts) > 0 {
		named.Project = filepath.Base(checkouts[0].Top)
	}
	message := "it cannot be read: " + err.Error() + "; run `" + named.FromAnywhere("dipper doctor") + "`"
	return Caveat{Named: named, Message: message, Unreadable: true}
}

// caveats says why a project that could be read may still hold more than it shows.
func (p *Project) caveats(v *index.View, named Named) []Caveat {
	var lines []string
	if p.exchanged.missedFetch {
		lines = p.SyncLines(v)
	}
	if _, total := v.ProblemsOf("", index.Page{Limit: 1}); total > 0 {
		lines = append(lines, "The store has "+text.Count(total, "record")+" that this Dipper cannot use (dipper doctor)")
	}
	return lists.Map(lines, func(line string) Caveat {
		return Caveat{Named: named, Message: strings.Replace(line, "(dipper ", "("+named.FromAnywhere("dipper "), 1)}
	})
}

func visit[R any](ctx context.Context, m *Memory, scope Scope, named Named, answer func(*Project, *index.View) (R, error)) (Visit[R], error) {
	one := Visit[R]{Named: named}
	var err error
	one.Result, err = UseUnchecked(ctx, m, func(p *Project) (R, error) {
		if !scope.NoFetch {
			p.Fetch(ctx)
		}
		return View(ctx, p, func(v *index.View) (R, error) {
			if scope.All {
				one.Project = p.Name(v)
			}
			one.Caveats = p.caveats(v, one.Named)
			return answer(p, v)
		})
	})
	return one, err
}
