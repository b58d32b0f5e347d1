package hook

import (
	"context"
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/dipper/dipper/internal/outside/harness"
	"github.com/dipper/dipper/memory"
)

func TestAPanicLetsTheAgentGo(t *testing.T) {
	reply := guard(t.Context(), harness.Stop, time.Minute, func(context.Context) (Reply, error) { panic("no index") })
	if reply.Block != "" || !strings.Contains(reply.Notice, "crashed: no index") || !strings.Contains(reply.Notice, "not met") {
		t.Errorf("got %+v", reply)
	}
}

func TestWorkThatIgnoresItsDeadlineIsLeftBehind(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		release := make(chan struct{})
		started := time.Now()
		defer close(release)
		reply := guard(t.Context(), harness.Stop, harness.Stop.Deadline(), func(context.Context) (Reply, error) {
			<-release
			return Reply{Block: "too late"}, nil
		})
		if reply.Block != "" || !strings.Contains(reply.Notice, "timed out") || time.Since(started) >= harness.Stop.Patience() {
			t.Errorf("got %+v after %s", reply, time.Since(started))
		}
	})
}

func TestInputThatNeverEndsIsBadInput(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		stdin, open := io.Pipe()
		defer open.Close()
		if _, err := read(t.Context(), &memory.Memory{}, stdin); err == nil {
			t.Error("no error")
		}
	})
}
