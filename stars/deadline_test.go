package stars

import (
	"context"
	"testing"
	"time"

	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/rules/star"
	"github.com/dipper/dipper/internal/ui/demo/scratch"
)

func TestAVerdictIsRecordedAfterTheCallersDeadline(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	m, remove := scratch.Project(t.Context())
	defer remove()
	slow := star.Example()
	slow.Gates = []string{"sleep 600"}
	_, err := Set(t.Context(), m, SetRequest{Name: "x", Star: slow})
	must(err)
	p, err := project.Open(t.Context(), m)
	must(err)
	defer p.Close()
	run := &gateRun{Project: p, req: GateRequest{Name: "x"}}
	gate, err := project.View(t.Context(), p, run.read)
	must(err)

	late, cancel := context.WithDeadline(t.Context(), time.Unix(0, 0))
	defer cancel()
	_, err = run.decide(late, gate)
	must(err)
	shown, err := Show(t.Context(), m, ShowRequest{Name: "x"})
	must(err)
	if shown.Verdict == nil || shown.Verdict.Outcome != star.TimedOut {
		t.Errorf("got %+v", shown.Verdict)
	}
}
