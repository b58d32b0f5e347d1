package tui

import (
	"context"

	tea "charm.land/bubbletea/v2"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/memory"
)

// A call is work that is done off the goroutine that draws. It must not touch
// what changes in the model.
type call[R any] func(context.Context) (R, error)

// bind binds a use case to its request.
func bind[Q, R any](m *model, use func(context.Context, *memory.Memory, Q) (R, error), req Q) call[R] {
	return func(ctx context.Context) (R, error) { return use(ctx, m.memory, req) }
}

// start runs do, and gives its outcome to then on the goroutine that draws.
func start[R any](m *model, do call[R], then func(R, error)) {
	m.pending = append(m.pending, func() tea.Msg {
		result, err := do(m.ctx)
		return effect(func() { then(result, err) })
	})
}

// await reads what a dialog needs, and holds the keys that are typed meanwhile.
func await[R any](m *model, do call[R], then func(R)) {
	m.awaited++
	start(m, do, func(result R, err error) {
		m.awaited--
		if err != nil {
			m.held = nil
			m.fail(err)
			return
		}
		then(result)
	})
}

// write runs a call that the workspace must not end in the middle of. A failure
// keeps the workspace open, so that it is seen.
func write[R any](m *model, do call[R], then func(R, error)) {
	ctx, stop := context.WithCancel(m.ctx)
	m.writing++
	m.stops = append(m.stops, stop)
	outcome := make(chan effect, 1)
	m.writers.Go(func() {
		defer stop()
		result, err := do(ctx)
		if err != nil && ctx.Err() != nil {
			err = fault.Environment(fault.CodeInterrupted, "stopped").WithHint("a write is stored whole or not at all")
		}
		outcome <- func() {
			m.writing--
			if m.writing == 0 {
				m.running = ""
				m.stops = nil
			}
			m.leaving = m.leaving && err == nil
			m.refresh()
			then(result, err)
		}
	})
	m.pending = append(m.pending, func() tea.Msg { return <-outcome })
}

// apply is write for an action with no form. The call returns what to do if it succeeds.
func (m *model) apply(do call[effect]) {
	write(m, do, func(next effect, err error) {
		if err != nil {
			m.fail(err)
			return
		}
		next()
	})
}

// change is apply for a call whose success only needs telling.
func change[R any](m *model, do call[R], done string) {
	m.apply(func(ctx context.Context) (effect, error) { return m.saying(done), onlyError(do(ctx)) })
}

// A loader keeps one part of the screen read. It has one read under way at most,
// so however fast keys come, only what was asked for last is read next.
type loader[K comparable] struct {
	// key says what was last read, and err how that failed.
	key          K
	err          error
	loaded, busy bool
}

// load reads what key names, unless f has it or is busy.
func load[K comparable, R any](m *model, f *loader[K], key K, do call[R], then func(R)) {
	if f.busy || f.loaded && f.key == key {
		return
	}
	f.busy = true
	start(m, do, func(result R, err error) {
		*f = loader[K]{key: key, err: err, loaded: true}
		if err == nil {
			then(result)
		}
	})
}

func onlyError[R any](_ R, err error) error { return err }
