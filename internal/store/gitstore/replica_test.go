package gitstore

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/dipper/dipper/internal/base/gitcmd"
	"github.com/dipper/dipper/internal/rules/event"
)

// A replica is one copy of a project's store.
type replica struct {
	*Store
	t *testing.T
}

const replicated = "0b7e6a52-3f1c-4a7e-9d55-0c6f1b2a8e34"

func newReplica(t *testing.T) replica {
	t.Helper()
	s, err := Create(t.Context(), filepath.Join(t.TempDir(), "store.git"), replicated, time.Now())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	return replica{s, t}
}

func (r replica) check(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

// clone copies the store file by file.
func (r replica) clone() replica {
	r.t.Helper()
	dir := filepath.Join(r.t.TempDir(), "store.git")
	r.check(os.CopyFS(dir, os.DirFS(r.dir)))
	s, err := Open(dir)
	r.check(err)
	r.t.Cleanup(s.Close)
	return replica{s, r.t}
}

func (r replica) git(stdin string, args ...string) string {
	r.t.Helper()
	git := gitcmd.Store(r.dir).With("user.name=Hand", "user.email=hand@example.invalid")
	out, err := git.Feed(r.t.Context(), strings.NewReader(stdin), args...)
	r.check(err)
	return strings.TrimSpace(string(out))
}

func (r replica) head() string {
	r.t.Helper()
	head, err := r.Head()
	r.check(err)
	return head
}

func (r replica) tryAppend(clock int64, line string) error {
	return r.Write(r.t.Context(), func(w *Writer) error {
		return w.Append(r.t.Context(), []event.Encoded{{Clock: clock, JSON: []byte(line)}}, "note-added", time.Now())
	})
}

func (r replica) append(clock int64, line string) {
	r.t.Helper()
	r.check(r.tryAppend(clock, line))
}

// fetch brings the objects of another replica, and returns its head.
func (r replica) fetch(from replica) Arrival {
	r.t.Helper()
	r.git("", "-c", "fetch.fsckObjects=false", "fetch", "--quiet", from.dir, Branch)
	return Arrival{Commit: from.head(), ProjectID: replicated}
}

func (r replica) merge(a Arrival) Merged {
	r.t.Helper()
	m, err := r.Merge(r.t.Context(), a, time.Now())
	r.check(err)
	return m
}

// lines returns every line that the head holds, sorted, with any that cannot be read.
func (r replica) lines() string {
	r.t.Helper()
	var lines []string
	r.check(r.eachFile(r.t.Context(), r.head(), func(f File) {
		if f.Problem != nil {
			lines = append(lines, fmt.Sprint("unreadable:", f.Path))
		}
		for _, line := range f.Lines() {
			lines = append(lines, string(line))
		}
	}))
	slices.Sort(lines)
	return strings.Join(lines, " ")
}

func (r replica) holds(want string) {
	r.t.Helper()
	if got := r.lines(); got != want {
		r.t.Fatalf("the store holds %q, want %q", got, want)
	}
}
