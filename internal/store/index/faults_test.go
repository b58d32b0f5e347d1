package index

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"github.com/dipper/dipper/internal/store/gitstore"
)

// A fuse is a context that blows at one step of an update: the index asks its
// context before every statement.
type fuse struct {
	context.Context //nolint:containedctx // It is a context.
	left            atomic.Int64
	blow            func() error
}

func (f *fuse) Err() error {
	if f.left.Add(-1) < 0 {
		return f.blow()
	}
	return nil
}

func newFuse(ctx context.Context, step int, blow func() error) *fuse {
	f := &fuse{Context: ctx, blow: blow}
	f.left.Store(int64(step))
	return f
}

// behind returns an index that lacks the last commit of its store, a way to put
// it back in that state, and what it must hold once it has caught up.
func behind(t *testing.T, missing int) (x *Index, rewind func(), want string) {
	t.Helper()
	r := rand.New(rand.NewPCG(7, 0))
	events := randomHistory(t, r)
	x = deliver(t, r, events[:len(events)-missing])
	x.Close()
	saved, err := os.ReadFile(x.path())
	must(t, err)

	appendEvents(t, x, events[len(events)-missing:], false)
	return x, func() {
		x.Close()
		must(t, errors.Join(removeDatabase(x.path()), os.WriteFile(x.path(), saved, 0o600)))
	}, dump(t, x)
}

func nothing(*View) error { return nil }

func TestAnErrorAtAnyStepOfAnUpdateLeavesAnIndexThatCatchesUp(t *testing.T) {
	t.Parallel()
	x, rewind, want := behind(t, 4)
	injected := errors.New("injected")
	for step := 0; ; step++ {
		rewind()
		err := x.Read(newFuse(t.Context(), step, func() error { return injected }), nothing)
		if got := dump(t, x); got != want {
			t.Fatalf("after a failure at step %d (%v):\n%s\n\nwant:\n%s", step, err, got, want)
		}
		if err == nil && step < 20 {
			t.Fatalf("the update had only %d steps", step)
		}
		if err == nil {
			return
		}
	}
}

func TestAWriteThatIsNotStoredIsNotIndexed(t *testing.T) {
	t.Parallel()
	r := rand.New(rand.NewPCG(7, 0))
	events := randomHistory(t, r)
	x := deliver(t, r, events[:30])
	want := dump(t, x)
	must(t, x.store.Write(t.Context(), func(w *gitstore.Writer) error {
		pending, err := w.Prepare(t.Context(), linesOf(t, events[30:]), "test", time.Now())
		if err == nil && x.Follow(t.Context(), pending, func() error { return errors.New("the disk is full") }) {
			t.Error("the index followed")
		}
		return err
	}))
	if got := dump(t, x); got != want {
		t.Fatalf("after the failure:\n%s\n\nbefore:\n%s", got, want)
	}
}

func TestAKillAtAnyStepOfAnUpdateLeavesAnIndexThatCatchesUp(t *testing.T) {
	const died = 9
	if dir := os.Getenv("INDEX_TO_KILL"); dir != "" {
		step, _ := strconv.Atoi(os.Getenv("STEP_TO_KILL"))
		store, err := gitstore.Open(filepath.Join(dir, "..", "store.git"))
		must(t, err)
		must(t, New(dir, store).Read(newFuse(t.Context(), step, func() error {
			os.Exit(died) // As after a kill, nothing is rolled back or closed.
			return nil
		}), nothing))
		return
	}
	t.Parallel()
	x, rewind, want := behind(t, 4)
	for step := 0; ; step++ {
		rewind()
		child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
		child.Env = append(os.Environ(), "INDEX_TO_KILL="+x.dir, fmt.Sprint("STEP_TO_KILL=", step))
		out, err := child.CombinedOutput()
		if err != nil && child.ProcessState.ExitCode() != died || err == nil && step < 20 {
			t.Fatalf("step %d: %v\n%s", step, err, out)
		}
		if got := dump(t, x); got != want {
			t.Fatalf("after a kill at step %d:\n%s\n\nwant:\n%s", step, got, want)
		}
		if err == nil {
			return
		}
	}
}

func TestAFullDiskAtAnyPageOfAnUpdateStillGivesTheAnswer(t *testing.T) {
	t.Parallel()
	x, rewind, want := behind(t, 69)
	for room := 0; ; room++ {
		rewind()
		must(t, x.open(t.Context()))
		var pages int
		must(t, x.db.conn.QueryRowContext(t.Context(), "PRAGMA page_count").Scan(&pages))
		_, err := x.db.conn.ExecContext(t.Context(), fmt.Sprint("PRAGMA max_page_count = ", pages+room))
		must(t, errors.Join(err, x.Read(t.Context(), nothing)))
		inMemory := x.private
		if got := dump(t, x); got != want || room == 0 && !inMemory {
			t.Fatalf("with room for %d pages (in memory: %v):\n%s\n\nwant:\n%s", room, inMemory, got, want)
		}
		// The next command, with room again, mends the index on the disk.
		x.Close()
		x.private = false
		if dump(t, x) != want {
			t.Fatalf("after room for %d pages, the index on the disk is wrong", room)
		}
		if !inMemory {
			return
		}
	}
}
