package app

import (
	"context"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/dipper/dipper/internal/fault"
	"github.com/dipper/dipper/internal/stars"
)

func (f *loopFixture) setStar(gates ...string) {
	f.t.Helper()
	s := stars.Example()
	s.Gates = gates
	_, err := f.SetStar(f.t.Context(), SetStarRequest{Name: "x", Star: s})
	f.must(err)
}

func TestASnapshotIsJudgedWhateverBecomesOfTheStar(t *testing.T) {
	f := newLoopFixture(t)
	f.Caller.Trusted = true
	f.setStar("false")
	snapshot, err := f.SnapshotStar(t.Context(), StarRequest{Name: "x"})
	f.must(err)
	check := func(changed bool) {
		t.Helper()
		r, err := f.Gate(t.Context(), GateRequest{Snapshot: &snapshot})
		if f.must(err); r.Outcome != stars.Failed || r.Changed != changed || r.Revision != snapshot.Revision {
			t.Errorf("got %+v", r)
		}
	}
	check(false)
	f.setStar("true")
	check(true)
	_, err = f.RemoveStar(t.Context(), RemoveStarRequest{Name: "x"})
	f.must(err)
	check(true)
}

func TestAnUntrustedCallerRunsNothing(t *testing.T) {
	f := newLoopFixture(t)
	f.setStar("touch ran")
	r, err := f.Gate(t.Context(), GateRequest{Name: "x"})
	if f.must(err); r.Outcome != stars.Untrusted {
		t.Errorf("got %+v", r)
	}
	f.setStar()
	if _, err := f.Gate(t.Context(), GateRequest{Name: "x", State: "done", Judge: "touch ran"}); !fault.Is(err, "untrusted") {
		t.Errorf("got %v", err)
	}
	if _, err := os.Stat(filepath.Join(f.Dir, "ran")); err == nil {
		t.Error("a command ran")
	}
}

func TestAVerdictIsRecordedAfterTheCallersDeadline(t *testing.T) {
	f := newLoopFixture(t)
	f.Caller.Trusted = true
	f.setStar("sleep 600")
	p, err := f.open(t.Context())
	f.must(err)
	defer p.close()
	g := &gating{project: p, req: GateRequest{Name: "x"}}
	gate, err := view(t.Context(), p, g.read)
	f.must(err)

	late, cancel := context.WithDeadline(t.Context(), time.Unix(0, 0))
	defer cancel()
	_, err = g.decide(late, gate)
	f.must(err)
	s, err := f.ShowStar(t.Context(), ShowStarRequest{Name: "x"})
	if f.must(err); s.Verdict == nil || s.Verdict.Outcome != stars.TimedOut {
		t.Errorf("got %+v", s.Verdict)
	}
}

func TestACommandThatTheCallerSawPassIsNotRunAgain(t *testing.T) {
	f := newLoopFixture(t)
	f.Caller.Trusted = true
	f.setStar("exit 3", "exit 4")
	r, err := f.Gate(t.Context(), GateRequest{Name: "x", Passed: []string{"exit 3"}})
	if f.must(err); len(r.Runs) != 2 || r.Runs[1].ExitCode != 4 {
		t.Errorf("got %+v", r.Runs)
	}
}
