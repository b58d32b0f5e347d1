package project

import (
	"context"
	"errors"
	"time"

	"github.com/google/uuid"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/input"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/outside/checkout"
	"github.com/dipper/dipper/internal/rules/note"
	"github.com/dipper/dipper/internal/store/gitstore"
	"github.com/dipper/dipper/internal/store/index"
	"github.com/dipper/dipper/internal/store/local"
)

// A Project is one project, open for the length of one call.
type Project struct {
	*Memory
	ID       string
	Home     local.Home
	Checkout checkout.Checkout
	Store    *gitstore.Store
	Index    *index.Index
	// Actor is who the call writes as. It is empty in a call that only reads.
	Actor string
	// Haste says what the call's writes wait for. A use case sets it before it writes.
	Haste Haste
	// saved and exchanged say how far the call has come: with its writes, and with the remote.
	saved     saveState
	exchanged exchangeState
	// knownPlaces is read on first use.
	knownPlaces []Place
	// origin answers for Origin. It is nil if the project was not opened from its checkout.
	origin func() note.Origin
}

// FindCheckout returns the worktree that the caller is in.
func FindCheckout(ctx context.Context, m *Memory) (checkout.Checkout, error) {
	if err := m.needCheckout(); err != nil {
		return checkout.Checkout{}, err
	}
	c, err := checkout.Find(ctx, m.Dir)
	if errors.Is(err, checkout.ErrNone) {
		return c, fault.Usage(fault.CodeNotACheckout, "%s is not in a git checkout", m.Dir).
			WithHint("change to your project's folder, or pass --project NAME; for a new one, run `git init` and then `dipper init`")
	}
	return c, err
}

// Open opens the project that the caller's checkout is linked to, or the
// owner's personal memory if the caller asks for that.
func Open(ctx context.Context, m *Memory) (*Project, error) {
	if m.Personal {
		return openPersonal(ctx, m)
	}
	c, err := checkoutToOpen(ctx, m)
	if err != nil {
		return nil, err
	}
	if c.Project == "" {
		return nil, fault.Usage(fault.CodeUnlinked, "this checkout is not linked to a Dipper project").
			WithHint("run `dipper init` for a new project, `dipper link PROJECT_ID` for one in `dipper project list`, " +
				"or `dipper attach` for a shared one")
	}
	// The link names a folder, so it must be an id and nothing else.
	id, err := uuid.Parse(c.Project)
	if err != nil {
		return nil, fault.Usage(fault.CodeBadLink, "this checkout's dipper.project, %q, is no project id", text.Clip(c.Project, 80)).
			WithHint("run `dipper unlink`, then `dipper link PROJECT_ID`")
	}
	p, err := OpenAt(m, HomeOf(m, id.String()), id.String(), c)
	if errors.Is(err, gitstore.ErrNoStore) {
		return nil, storeMissing(m, id.String())
	}
	if err == nil {
		p.origin = originOf(ctx, c)
		p.rejoinStrays(ctx)
	}
	return p, err
}

// OpenAt opens the project whose files are in dir, for a caller in the checkout c.
func OpenAt(m *Memory, dir local.Home, id string, c checkout.Checkout) (*Project, error) {
	store, err := gitstore.Open(dir.Store())
	if err != nil {
		return nil, err
	}
	p := &Project{Memory: m, ID: id, Home: dir, Checkout: c, Store: store, Index: index.New(dir.Cache("index"), store)}
	p.Index.Now = m.Now
	store.Warn = func(err error) { p.Warnf("%v", err) }
	return p, nil
}

// Close releases the index and the store.
func (p *Project) Close() {
	p.Index.Close()
	p.Store.Close()
}

// EventTime returns the time as events record it.
func (p *Project) EventTime() time.Time { return p.Now().UTC().Truncate(time.Millisecond) }

// View returns what answer makes of the project as it is now. answer may be
// called twice, and must not write.
func View[R any](ctx context.Context, p *Project, answer func(*index.View) (R, error)) (result R, err error) {
	err = p.Index.Read(ctx, func(v *index.View) (err error) {
		result, err = answer(v)
		return err
	})
	return result, err
}

// Use checks a request that stores no text, and runs do on the caller's project.
func Use[Q, R any](ctx context.Context, m *Memory, req *Q, do func(*Project) (R, error)) (result R, err error) {
	if err := input.Check(req, true); err != nil {
		return result, err
	}
	return UseUnchecked(ctx, m, do)
}

// UseUnchecked runs do on the caller's project, and then sends what it wrote.
// Its caller has checked the request.
func UseUnchecked[R any](ctx context.Context, m *Memory, do func(*Project) (R, error)) (result R, err error) {
	err = withProject(ctx, m, func(p *Project) (err error) {
		result, err = do(p)
		return err
	})
	return result, err
}

// withProject is the part of every use case that is compiled once, whatever its result's type.
func withProject(ctx context.Context, m *Memory, do func(*Project) error) error {
	p, err := Open(ctx, m)
	if err != nil {
		return err
	}
	defer p.Close()
	p.FinishErasure(ctx)
	err = do(p)
	if p.Wrote() && !p.exchanged.delivered {
		_, unsent := p.deliver(ctx)
		err = bothFailures(unsent, err)
	}
	return Explain(m, err)
}

// Query runs a use case that reads the project once.
func Query[Q, R any](ctx context.Context, m *Memory, req *Q, answer func(*Project, *index.View) (R, error)) (R, error) {
	return Use(ctx, m, req, func(p *Project) (R, error) {
		return View(ctx, p, func(v *index.View) (R, error) { return answer(p, v) })
	})
}

// WarnUnsaved reports a failure to keep state that a write can do without.
func (p *Project) WarnUnsaved(err error) {
	if err != nil {
		p.Warnf("the write is saved, but this machine's note of it is not: %v", err)
	}
}

// Warnf tells the caller of something that went wrong without failing the call.
func (p *Project) Warnf(format string, args ...any) { Warnf(p.Memory, format, args...) }
