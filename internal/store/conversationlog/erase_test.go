package conversationlog

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dipper/dipper/internal/base/disk"
	"github.com/dipper/dipper/internal/outside/checkout"
	"github.com/dipper/dipper/internal/outside/harness"
	"github.com/dipper/dipper/internal/outside/transcript"
	"github.com/dipper/dipper/internal/rules/conversation"
	"github.com/dipper/dipper/internal/store/local"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A machine has one linked checkout, and a home of Copilot CLI.
type machine struct {
	*testing.T
	top, client string
	home        local.Home
}

func newMachine(t *testing.T) machine {
	t.Helper()
	dir := disk.Resolved(t.TempDir())
	m := machine{T: t, top: filepath.Join(dir, "repo"), client: filepath.Join(dir, "client"), home: local.Root(dir).Home("one")}
	must(t, exec.Command("git", "init", "--quiet", m.top).Run())
	must(t, checkout.Checkout{Top: m.top}.Link(t.Context(), "one"))
	return m
}

// write replaces a transcript with one that has these requests.
func (m machine) write(id string, requests ...string) {
	lines := fmt.Sprintf(`{"type":"session.start","data":{"sessionId":%q,"context":{"cwd":%q}}}`+"\n", id, m.top)
	for i, request := range requests {
		lines += fmt.Sprintf(`{"type":"user.message","id":"m%d","timestamp":%q,"data":{"content":%q}}`+"\n",
			i, fmt.Sprintf("2026-01-01T00:%02d:%02dZ", i/60, i%60), request)
	}
	must(m.T, disk.Replace(filepath.Join(m.client, "session-state", id, "events.jsonl"), []byte(lines), false))
}

// requests enables conversations, reads everything, and returns what one was asked.
func (m machine) requests(id string) []string {
	c, err := checkout.Find(m.Context(), m.top)
	must(m.T, err)
	l, _, err := Enable(m.Context(), m.home, c, []transcript.Home{{Client: harness.Copilot, Path: m.client}})
	must(m.T, err)
	defer l.Close()
	must(m.T, l.Sweep(m.Context(), nil))
	return conversation.Summarize(l.Load(conversation.IDOf("copilot", id)).Records).Requests
}

func (m machine) holds(word string) bool {
	files, err := filepath.Glob(filepath.Join(filepath.Dir(m.home.Conversations()), "*"))
	must(m.T, err)
	return slices.ContainsFunc(files, func(file string) bool {
		data, err := os.ReadFile(file)
		must(m.T, err)
		return bytes.Contains(bytes.ToLower(data), []byte(word))
	})
}

func TestErasedWordsNeverComeBackFromATranscript(t *testing.T) {
	m := newMachine(t)
	m.write("first", "Ask Quaife")
	m.requests("first")
	m.write("first", "Ask Quaife", "Quaife, unread so far")
	if !m.holds("quaif") {
		t.Fatal("the word was never stored")
	}
	ids, err := Scrub(t.Context(), m.home, strings.NewReplacer("Quaife", "[erased]").Replace, false)
	if err != nil || len(ids) != 1 || m.holds("quaif") {
		t.Fatalf("changed %v: %v", ids, err)
	}

	m.write("first", "Ask Quaife", "Quaife, unread so far", "Go on")
	m.write("fork", "Ask Quaife", "Quaife, unread so far", "Another way")
	if got := m.requests("first"); !slices.Equal(got, []string{"Ask [erased]", "[erased], unread so far", "Go on"}) || m.holds("quaif") {
		t.Errorf("after it grew and was forked: %q", got)
	}
	must(t, os.WriteFile(m.home.Conversations(), []byte("rubbish"), 0o600))
	if got := m.requests("fork"); !slices.Equal(got, []string{"Another way"}) || m.holds("quaif") {
		t.Errorf("after the database was lost: %q", got)
	}
}

func TestALongConversationKeepsEveryRecordAsItGrowsAndChanges(t *testing.T) {
	m := newMachine(t)
	var want []string
	for _, length := range []int{63, 64, 65, 200} {
		for len(want) < length {
			want = append(want, fmt.Sprint("request ", len(want)))
		}
		want[length/2] = fmt.Sprint("written again at ", length, strings.Repeat(".", length))
		m.write("long", want...)
		if got := m.requests("long"); !slices.Equal(got, want) {
			t.Fatalf("at %d: %q", length, got)
		}
	}
}
