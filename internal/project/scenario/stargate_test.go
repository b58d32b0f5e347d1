package scenario

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/rules/star"
	"github.com/dipper/dipper/stars"
)

func (f *loopFixture) setStar(gates ...string) {
	f.t.Helper()
	s := star.Example()
	s.Gates = gates
	_, err := stars.Set(f.t.Context(), f.Memory, stars.SetRequest{Name: "x", Star: s})
	f.must(err)
}

func TestASnapshotIsJudgedWhateverBecomesOfTheStar(t *testing.T) {
	f := newLoopFixture(t)
	f.Caller.Trusted = true
	f.setStar("false")
	snapshot, err := stars.TakeSnapshot(t.Context(), f.Memory, stars.StarRequest{Name: "x"})
	f.must(err)
	check := func(changed bool) {
		t.Helper()
		r, err := stars.Gate(t.Context(), f.Memory, stars.GateRequest{Snapshot: &snapshot})
		f.must(err)
		if r.Outcome != star.Failed || r.Changed != changed || r.Revision != snapshot.Revision {
			t.Errorf("got %+v", r)
		}
	}
	check(false)
	f.setStar("true")
	check(true)
	_, err = stars.Remove(t.Context(), f.Memory, stars.RemoveRequest{Name: "x"})
	f.must(err)
	check(true)
}

func TestAnUntrustedCallerRunsNothing(t *testing.T) {
	f := newLoopFixture(t)
	f.setStar("touch ran")
	r, err := stars.Gate(t.Context(), f.Memory, stars.GateRequest{Name: "x"})
	f.must(err)
	if r.Outcome != star.Untrusted {
		t.Errorf("got %+v", r)
	}
	f.setStar()
	if _, err := stars.Gate(t.Context(), f.Memory, stars.GateRequest{Name: "x", State: "done", Judge: "touch ran"}); !fault.Is(err, fault.CodeUntrusted) {
		t.Errorf("got %v", err)
	}
	if _, err := os.Stat(filepath.Join(f.Dir, "ran")); err == nil {
		t.Error("a command ran")
	}
}

func TestACommandThatTheCallerSawPassIsNotRunAgain(t *testing.T) {
	f := newLoopFixture(t)
	f.Caller.Trusted = true
	f.setStar("exit 3", "exit 4")
	r, err := stars.Gate(t.Context(), f.Memory, stars.GateRequest{Name: "x", Passed: []string{"exit 3"}})
	f.must(err)
	if len(r.Runs) != 2 || r.Runs[1].ExitCode != 4 {
		t.Errorf("got %+v", r.Runs)
	}
}
