//go:build e2e

package agenttest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/dipper/dipper/internal/outside/harness"
)

// A Step is one answer of the stand-in model: words that end its turn, a shell
// command, or a call of another tool.
type Step struct {
	Text  string
	Shell string
	// Tool is called with Arguments, a JSON object.
	Tool, Arguments string
}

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

// A Model stands in for the APIs of all three makers. It follows a script and
// keeps what it is sent.
type Model struct {
	mu       sync.Mutex
	script   []Step
	requests []Request
	// answered numbers the answers, whose ids must differ across a conversation.
	answered int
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

func (m *Model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body) // A client that hangs up reads no answer.
	var events []string
	switch path := r.URL.Path; {
	case path == "/v1/messages":
		events = anthropic(m.next(Request{harness.Claude, body}))
	case path == "/v1/responses" && r.Method == http.MethodPost:
		events = openAI(m.next(Request{harness.Codex, body}))
	case strings.HasSuffix(path, ":streamGenerateContent"):
		step, _ := m.next(Request{harness.Gemini, body})
		events = []string{google(step)}
	case strings.HasSuffix(path, ":generateContent"):
		// Gemini CLI asks on the side which model to use, and whether it is in a loop.
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, google(Step{Text: `{"unproductive_state_analysis":"fine","unproductive_state_confidence":0,` +
			`"complexity_reasoning":"x","complexity_score":1,"reasoning":"x","model_choice":"flash"}`}))
		return
	default:
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range events {
		var typed struct{ Type string }
		_ = json.Unmarshal([]byte(event), &typed)
		if typed.Type != "" {
			fmt.Fprintf(w, "event: %s\n", typed.Type)
		}
		fmt.Fprintf(w, "data: %s\n\n", event)
	}
}

func quote(s string) string {
	quoted, _ := json.Marshal(s) // A string always has a JSON form.
	return string(quoted)
}

// call returns the step's tool and arguments, given a client's shell tool and the form of its arguments.
func (s Step) call(shell, form string) (tool, arguments string) {
	if s.Shell != "" {
		return shell, fmt.Sprintf(form, quote(s.Shell))
	}
	return s.Tool, cmp.Or(s.Arguments, "{}")
}

func anthropic(s Step, id int) []string {
	block := `{"type":"text","text":""}`
	delta := `{"type":"text_delta","text":` + quote(s.Text) + `}`
	stop := "end_turn"
	if tool, arguments := s.call("Bash", `{"command":%s}`); tool != "" {
		block = fmt.Sprintf(`{"type":"tool_use","id":"toolu_%d","name":%q,"input":{}}`, id, tool)
		delta = `{"type":"input_json_delta","partial_json":` + quote(arguments) + `}`
		stop = "tool_use"
	}
	return []string{
		fmt.Sprintf(`{"type":"message_start","message":{"id":"msg_%d","type":"message","role":"assistant","model":"stand-in",`+
			`"content":[],"usage":{"input_tokens":1,"output_tokens":1}}}`, id),
		`{"type":"content_block_start","index":0,"content_block":` + block + `}`,
		`{"type":"content_block_delta","index":0,"delta":` + delta + `}`,
		`{"type":"content_block_stop","index":0}`,
		`{"type":"message_delta","delta":{"stop_reason":"` + stop + `"},"usage":{"output_tokens":1}}`,
		`{"type":"message_stop"}`,
	}
}

func openAI(s Step, id int) []string {
	item := fmt.Sprintf(`{"type":"message","id":"msg_%d","role":"assistant","content":[{"type":"output_text","text":%s}]}`, id, quote(s.Text))
	if tool, arguments := s.call("exec_command", `{"cmd":%s,"login":false,"yield_time_ms":30000}`); tool != "" {
		item = fmt.Sprintf(`{"type":"function_call","call_id":"call_%d","name":%q,"arguments":%s}`, id, tool, quote(arguments))
	}
	return []string{
		fmt.Sprintf(`{"type":"response.created","response":{"id":"resp_%d"}}`, id),
		`{"type":"response.output_item.done","item":` + item + `}`,
		fmt.Sprintf(`{"type":"response.completed","response":{"id":"resp_%d"}}`, id),
	}
}

func google(s Step) string {
	part := `{"text":` + quote(s.Text) + `}`
	if tool, arguments := s.call("run_shell_command", `{"command":%s}`); tool != "" {
		part = fmt.Sprintf(`{"functionCall":{"name":%q,"args":%s}}`, tool, arguments)
	}
	return `{"candidates":[{"content":{"role":"model","parts":[` + part + `]},"finishReason":"STOP"}],` +
		`"usageMetadata":{"promptTokenCount":1,"candidatesTokenCount":1,"totalTokenCount":2}}`
}
