//go:build e2e

package agenttest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	"github.com/dipper/dipper/internal/outside/harness"
)

// stream sends an answer as server-sent events, in the API that the client speaks.
// Every answer costs 10 tokens out.
func stream(w http.ResponseWriter, client harness.Name, a answer) {
	api := map[harness.Name]func(answer) []string{
		harness.Claude: anthropic, harness.Codex: responses, harness.Gemini: google,
		harness.Copilot: chatCompletions, harness.OpenCode: chatCompletions,
	}[client]
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range api(a) {
		var typed struct{ Type string }
		_ = json.Unmarshal([]byte(event), &typed)
		if typed.Type != "" {
			fmt.Fprintf(w, "event: %s\n", typed.Type)
		}
		fmt.Fprintf(w, "data: %s\n\n", event)
	}
}

// refuse says that the account's usage is spent, in a form that the client does not retry.
func refuse(w http.ResponseWriter, client harness.Name) {
	const message = `"message":"You have reached your usage limit."`
	status := http.StatusTooManyRequests
	var body string
	switch client {
	case harness.Claude:
		body = `{"type":"error","error":{"type":"rate_limit_error",` + message + `}}`
	case harness.Codex:
		body = `{"error":{"type":"usage_limit_reached",` + message + `}}`
	case harness.Gemini:
		body = `{"error":{"code":429,"status":"RESOURCE_EXHAUSTED",` + message + `,"details":[` +
			`{"@type":"type.googleapis.com/google.rpc.QuotaFailure","violations":[{"quotaId":"RequestsPerDay"}]}]}}`
	default:
		status = http.StatusPaymentRequired
		body = `{"error":{"type":"insufficient_quota","code":"insufficient_quota",` + message + `}}`
	}
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("X-Should-Retry", "false")
	w.WriteHeader(status)
	fmt.Fprint(w, body)
}

func anthropic(a answer) []string {
	events := []string{fmt.Sprintf(`{"type":"message_start","message":{"id":"msg_%d","type":"message","role":"assistant",`+
		`"model":"stand-in","content":[],"usage":{"input_tokens":%d,"output_tokens":1}}}`, a.id, a.read)}
	index := 0
	addBlock := func(block, delta string) {
		events = append(events,
			fmt.Sprintf(`{"type":"content_block_start","index":%d,"content_block":%s}`, index, block),
			fmt.Sprintf(`{"type":"content_block_delta","index":%d,"delta":%s}`, index, delta),
			fmt.Sprintf(`{"type":"content_block_stop","index":%d}`, index))
		index++
	}
	stop := "end_turn"
	if a.text != "" {
		addBlock(`{"type":"text","text":""}`, `{"type":"text_delta","text":`+quote(a.text)+`}`)
	}
	if a.tool != "" {
		addBlock(fmt.Sprintf(`{"type":"tool_use","id":"toolu_%d","name":%q,"input":{}}`, a.id, a.tool),
			`{"type":"input_json_delta","partial_json":`+quote(a.arguments)+`}`)
		stop = "tool_use"
	}
	return append(events,
		`{"type":"message_delta","delta":{"stop_reason":"`+stop+`"},"usage":{"output_tokens":10}}`,
		`{"type":"message_stop"}`)
}

func responses(a answer) []string {
	events := []string{fmt.Sprintf(`{"type":"response.created","response":{"id":"resp_%d"}}`, a.id)}
	if a.text != "" {
		events = append(events, fmt.Sprintf(`{"type":"response.output_item.done","item":{"type":"message","id":"msg_%d",`+
			`"role":"assistant","content":[{"type":"output_text","text":%s}]}}`, a.id, quote(a.text)))
	}
	if a.tool != "" {
		name := `"name":` + quote(a.tool)
		if namespace, tool, ok := strings.Cut(a.tool, "."); ok {
			name = `"namespace":` + quote(namespace) + `,"name":` + quote(tool)
		}
		events = append(events, fmt.Sprintf(`{"type":"response.output_item.done","item":{"type":"function_call",`+
			`"call_id":"call_%d",%s,"arguments":%s}}`, a.id, name, quote(a.arguments)))
	}
	return append(events, fmt.Sprintf(`{"type":"response.completed","response":{"id":"resp_%d",`+
		`"usage":{"input_tokens":%d,"output_tokens":10,"total_tokens":%d}}}`, a.id, a.read, a.read+10))
}

func google(a answer) []string {
	var parts []string
	if a.text != "" {
		parts = append(parts, `{"text":`+quote(a.text)+`}`)
	}
	if a.tool != "" {
		parts = append(parts, fmt.Sprintf(`{"functionCall":{"name":%q,"args":%s}}`, a.tool, a.arguments))
	}
	return []string{`{"candidates":[{"content":{"role":"model","parts":[` + strings.Join(parts, ",") + `]},"finishReason":"STOP"}],` +
		fmt.Sprintf(`"usageMetadata":{"promptTokenCount":%d,"candidatesTokenCount":10,"totalTokenCount":%d}}`, a.read, a.read+10)}
}

func chatCompletions(a answer) []string {
	delta := `"role":"assistant","content":` + quote(a.text)
	finish := "stop"
	if a.tool != "" {
		delta += fmt.Sprintf(`,"tool_calls":[{"index":0,"id":"call_%d","type":"function","function":{"name":%q,"arguments":%s}}]`,
			a.id, a.tool, quote(a.arguments))
		finish = "tool_calls"
	}
	head := fmt.Sprintf(`{"id":"chat_%d","object":"chat.completion.chunk","created":1,"model":"stand-in",`, a.id)
	return []string{
		head + `"choices":[{"index":0,"delta":{` + delta + `}}]}`,
		head + `"choices":[{"index":0,"delta":{},"finish_reason":"` + finish + `"}],` +
			fmt.Sprintf(`"usage":{"prompt_tokens":%d,"completion_tokens":10,"total_tokens":%d}}`, a.read, a.read+10),
		"[DONE]",
	}
}
