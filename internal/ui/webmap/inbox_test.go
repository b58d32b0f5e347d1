//go:build browser

package webmap

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/dipper/dipper/internal/base/gitcmd"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/memory"
	"github.com/dipper/dipper/sessions"
	"github.com/dipper/dipper/sync"
)

// join shares the project through a new remote, and returns a second machine that has it.
func (f *fixture) join() *fixture {
	f.t.Helper()
	remote := filepath.Join(f.t.TempDir(), "memory.git")
	call(f, sync.Connect, sync.ConnectRequest{Remote: remote, Create: true})
	call(f, sync.Share, memory.Transfer{})

	other := &fixture{t: f.t, Memory: &memory.Memory{Root: f.t.TempDir(), Dir: f.t.TempDir(), Caller: memory.Caller{Env: "codex"}, Now: time.Now}}
	_, err := gitcmd.Checkout(other.Dir).Run(f.t.Context(), "init", "--quiet")
	f.must(err)
	call(other, sync.Connect, sync.ConnectRequest{Remote: remote})
	call(other, sync.Attach, sync.AttachRequest{ProjectID: f.projectID})
	return other
}

func TestTheInboxNamesConcurrentWorkAnErasureAndAGateThatLetGo(t *testing.T) {
	f := serve(t, Options{})
	shared := f.card("Token bucket", card.Patch{})
	gated := f.card("Retry header", card.Patch{Checks: &[]string{"exit 1"}})
	private := call(f, memory.AddNote, memory.AddNoteRequest{Text: "The door code is swordfish"})
	other := f.join()

	f.Sync.Offline, other.Sync.Offline = true, true
	f.handOff(shared.ID, sessions.CheckpointRequest{Summary: "Kept in memory", Next: "Add a lock"})
	other.handOff(shared.ID, sessions.CheckpointRequest{Summary: "Kept in Redis", Next: "Add a timeout"})
	call(other, memory.Erase, memory.EraseRequest{Refs: []string{"note:" + private.ID}, Reason: "a password", Yes: true})
	call(other, sync.Now, memory.Transfer{})
	call(f, sync.Now, memory.Transfer{})
	call(f, sessions.Arm, sessions.ArmRequest{Card: gated.ID})
	for range 2 {
		call(f, sessions.StopHook, sessions.StopRequest{Harness: "claude-code", Conversation: "one", MaxBlocks: 1})
	}

	b := open(t, f, "#/inbox")
	b.sees(".beside", "in quarantinecodex erased 1 text")
	b.sees(".beside", "gate let goThe stop gate let an agent go")
	b.sees(".beside", "concurrent workToken bucket")
	b.click(`.beside [href="#/card/` + shared.Callsign + `"]`)
	b.sees(`[data-id="Concurrent handoffs"]`, "Kept in memoryNext: Add a lock")
	b.sees(`[data-id="Concurrent handoffs"]`, "Kept in RedisNext: Add a timeout")
}
