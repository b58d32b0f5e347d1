package app

import (
	"context"
	"errors"
	"time"

	"github.com/google/uuid"

	"github.com/dipper/dipper/internal/checkout"
	"github.com/dipper/dipper/internal/fault"
	"github.com/dipper/dipper/internal/index"
	"github.com/dipper/dipper/internal/input"
	"github.com/dipper/dipper/internal/memory"
	"github.com/dipper/dipper/internal/text"
)

// A project is one project, open for the length of one call.
type project struct {
	*App
	id       string
	dir      home
	checkout checkout.Checkout
	store    *memory.Store
	index    *index.Index
	// actor is who the call writes as. It is empty in a call that only reads.
	actor string
	// wrote is true once the call has added a commit.
	wrote bool
	// bulk is true if the call reads nothing after it has written, and so need not
	// wait for the index. behind is true once it has left that to the background.
	bulk, behind bool
	// urgent is true if other machines should see the write before the call returns.
	urgent bool
	// stale is true if the call wanted to fetch and did not.
	stale bool
	// hurried is true once the call has tried to push, and pushFailure is how that failed.
	hurried     bool
	pushFailure error
	// delivered is true once the call has seen to its writes' way to the remote.
	delivered bool
	// knownPlaces is read on first use.
	knownPlaces []place
}

// findCheckout returns the worktree that the caller is in.
func (a *App) findCheckout(ctx context.Context) (checkout.Checkout, error) {
	c, err := checkout.Find(ctx, a.Dir)
	if errors.Is(err, checkout.ErrNone) {
		return c, fault.Usage("not-a-checkout", "%s is not in a git checkout", a.Dir).
			WithHint("change to your project's folder; for a new one, run `git init` and then `dipper init`")
	}
	return c, err
}

// open opens the project that the caller's checkout is linked to.
func (a *App) open(ctx context.Context) (*project, error) {
	c, err := a.findCheckout(ctx)
	if err != nil {
		return nil, err
	}
	if c.Project == "" {
		return nil, fault.Usage("unlinked", "this checkout is not linked to a Dipper project").
			WithHint("run `dipper init` for a new project, `dipper link PROJECT_ID` for one in `dipper project list`, " +
				"or `dipper attach` for a shared one")
	}
	// The link names a folder, so it must be an id and nothing else.
	id, err := uuid.Parse(c.Project)
	if err != nil {
		return nil, fault.Usage("bad-link", "this checkout's dipper.project, %q, is no project id", text.Clip(c.Project, 80)).
			WithHint("run `dipper unlink`, then `dipper link PROJECT_ID`")
	}
	p, err := a.openAt(a.home(id.String()), id.String(), c)
	if errors.Is(err, memory.ErrNoStore) {
		return nil, fault.Environment("store-missing", "this checkout is linked to project %s, which is not under %s", id, a.Root).
			WithHint("point --root or DIPPER_ROOT at the folder that holds it, fetch it with `dipper attach %s`, "+
				"or start again with `dipper unlink` and `dipper init`", id)
	}
	return p, err
}

func (a *App) openAt(dir home, id string, c checkout.Checkout) (*project, error) {
	store, err := memory.Open(dir.store())
	if err != nil {
		return nil, err
	}
	return &project{App: a, id: id, dir: dir, checkout: c, store: store, index: index.New(dir.cache("index"), store)}, nil
}

func (p *project) close() {
	p.index.Close()
	p.store.Close()
}

// now returns the time as events record it.
func (p *project) now() time.Time { return p.Now().UTC().Truncate(time.Millisecond) }

// view returns what answer makes of the project as it is now. answer may be
// called twice, and must not write.
func view[R any](ctx context.Context, p *project, answer func(*index.View) (R, error)) (result R, err error) {
	err = p.index.Read(ctx, func(v *index.View) (err error) {
		result, err = answer(v)
		return err
	})
	return result, err
}

// within checks a request that stores no text, and runs do on the caller's project.
func within[Q, R any](ctx context.Context, a *App, req *Q, do func(*project) (R, error)) (result R, err error) {
	if err := input.Check(req, true); err != nil {
		return result, err
	}
	return opened(ctx, a, do)
}

func opened[R any](ctx context.Context, a *App, do func(*project) (R, error)) (result R, err error) {
	p, err := a.open(ctx)
	if err != nil {
		return result, err
	}
	defer p.close()
	result, err = do(p)
	if p.wrote && !p.delivered {
		_, unsent := p.deliver(ctx)
		err = bothFailures(unsent, err)
	}
	return result, a.explain(err)
}

// query runs a use case that reads the project once.
func query[Q, R any](ctx context.Context, a *App, req *Q, answer func(*project, *index.View) (R, error)) (R, error) {
	return within(ctx, a, req, func(p *project) (R, error) {
		return view(ctx, p, func(v *index.View) (R, error) { return answer(p, v) })
	})
}
