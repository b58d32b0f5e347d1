//go:build e2e

package agenttest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/dipper/dipper/internal/outside/harness"
)

// A Request is what a client sent to the model.
type Request struct {
	// From is the client whose maker's API was called.
	From harness.Name
	Body []byte
}

// Text returns every string in the request, unescaped, one a line.
func (r Request) Text() string {
	var b strings.Builder
	for decoder := json.NewDecoder(bytes.NewReader(r.Body)); ; {
		token, err := decoder.Token()
		if err != nil {
			return b.String()
		}
		if s, ok := token.(string); ok {
			b.WriteString(s + "\n")
		}
	}
}

// A Model stands in for the APIs that the clients call. It follows a script and
// keeps what it is sent.
type Model struct {
	mu       sync.Mutex
	script   []Step
	requests []Request
	// answered numbers the answers, whose ids must differ across a conversation.
	answered int
	// kill ends the client that is running.
	kill func()
}

// Script forgets earlier requests and sets the next answers. The last one is
// repeated for as long as the model is asked.
func (m *Model) Script(steps ...Step) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.script, m.requests = steps, nil
}

// Requests returns what the model was sent since Script was last called.
func (m *Model) Requests() []Request {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.requests)
}

func (m *Model) next(r Request) (step Step, id int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	step = Step{Text: "Done."}
	if len(m.script) > 0 {
		step = m.script[min(len(m.requests), len(m.script)-1)]
	}
	m.requests = append(m.requests, r)
	m.answered++
	return step, m.answered
}

func (m *Model) onKill(kill func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.kill = kill
}

func (m *Model) killClient() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.kill()
}

// caller tells from a request's path which client sent it, or "" if it asks for no answer of the model.
func caller(r *http.Request) harness.Name {
	switch path := r.URL.Path; {
	case r.Method != http.MethodPost:
		return ""
	case path == "/v1/messages":
		return harness.Claude
	case path == "/v1/responses":
		return harness.Codex
	case strings.HasSuffix(path, ":streamGenerateContent"):
		return harness.Gemini
	case path == "/copilot/chat/completions":
		return harness.Copilot
	case path == "/opencode/chat/completions":
		return harness.OpenCode
	}
	return ""
}

// asksForSummary knows each client's request at a compaction. It takes no step of
// the script, since Copilot CLI sends it beside its other requests.
func asksForSummary(request []byte) bool {
	cues := []string{"create a detailed summary of the conversation", "CONTEXT CHECKPOINT COMPACTION", "You are a context summarization agent"}
	return slices.ContainsFunc(cues, func(cue string) bool { return bytes.Contains(request, []byte(cue)) })
}

// aside answers what Gemini CLI asks on the side: a summary for a compaction, or
// which model to use and whether it is in a loop.
func aside(request []byte) string {
	if bytes.Contains(request, []byte("state_snapshot")) {
		return "<state_snapshot>We were working.</state_snapshot>"
	}
	return `{"unproductive_state_analysis":"fine","unproductive_state_confidence":0,` +
		`"complexity_reasoning":"x","complexity_score":1,"reasoning":"x","model_choice":"flash"}`
}

func (m *Model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body) // A client that hangs up reads no answer.
	if strings.HasSuffix(r.URL.Path, ":generateContent") {
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, google(answer{text: aside(body)})[0])
		return
	}
	client := caller(r)
	if client == "" {
		http.NotFound(w, r)
		return
	}
	if asksForSummary(body) {
		stream(w, client, answer{text: "<summary>We were working.</summary>"})
		return
	}
	step, id := m.next(Request{client, body})
	switch {
	case step.Kill:
		m.killClient()
	case step.Limit:
		refuse(w, client)
	default:
		stream(w, client, step.answer(client, id))
	}
}
