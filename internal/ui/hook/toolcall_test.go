package hook

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/dipper/dipper/internal/outside/harness"
	"github.com/dipper/dipper/sessions"
)

func TestEachClientsToolCallsAreUnderstood(t *testing.T) {
	dir := t.TempDir()
	const transcript = `{"payload":{"item":{"id":"c1","exit_code":0}}}` + "\n" + `{"payload":{"item":{"id":"c12","exit_code":3}}}` + "\n{\"c1"
	for name, content := range map[string]string{"a b.go": "", "rollout": transcript} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	t.Chdir(dir)
	file := sessions.ToolRequest{Files: []string{"a.go"}}
	passed := sessions.ToolRequest{Command: "make"}
	failed := sessions.ToolRequest{Command: "make", Output: "boom", Failed: true}
	const bash, codex = `"tool_name":"Bash","tool_input":{"command":"make"}`, `,"transcript_path":"rollout","tool_response":"boom"`
	for _, c := range []struct {
		from  harness.Name
		input string
		want  sessions.ToolRequest
	}{
		{harness.Claude, `"tool_name":"Edit","tool_input":{"file_path":"a.go"},"tool_response":{}`, file},
		{harness.Claude, bash + `,"hook_event_name":"PostToolUseFailure","error":"Exit code 2\nboom"`, failed},
		{harness.Claude, bash + `,"hook_event_name":"PostToolUse","tool_response":{"stdout":"Exit code 2"}`, passed},
		{harness.Claude, `"tool_name":"Grep","tool_input":{"path":"a.go"},"session_id":"s","agent_id":"x"`, sessions.ToolRequest{Conversation: "s/x"}},
		{harness.Claude, `"tool_name":"Read","tool_input":[1]`, sessions.ToolRequest{}},
		{harness.Codex, bash + codex + `,"tool_use_id":"c12"`, failed},
		{harness.Codex, bash + codex + `,"tool_use_id":"c1"`, passed},
		{harness.Codex, `"tool_name":"apply_patch","tool_input":{"command":"*** Update File: a.go\n+*** Add File: b"}`, file},
		{
			harness.Codex, `"tool_name":"Bash","tool_input":{"command":"ls rollout && sed -n '1,9p' \"a b.go\" gone"}`,
			sessions.ToolRequest{Command: `ls rollout && sed -n '1,9p' "a b.go" gone`, Files: []string{filepath.Join(dir, "a b.go")}},
		},
		{
			harness.Codex, `"tool_name":"Bash","tool_input":{"command":"cd .. && cat ` + filepath.Base(dir) + `/rollout; echo 'x; cat rollout'"}`,
			sessions.ToolRequest{Command: "cd .. && cat " + filepath.Base(dir) + "/rollout; echo 'x; cat rollout'", Files: []string{filepath.Join(dir, "rollout")}},
		},
		{harness.Gemini, `"tool_name":"read_file","tool_input":{"file_path":"a.go"}`, file},
		{harness.Gemini, `"tool_name":"run_shell_command","tool_input":{"command":"make"},"tool_response":{"llmContent":"boom\nExit Code: 2\nPGID: 1"}`, failed},
		{harness.Copilot, `"toolName":"view","toolArgs":"{\"path\":\"a.go\"}"`, file},
		{harness.Copilot, `"toolName":"bash","toolArgs":{"command":"make"},"toolResult":{"textResultForLlm":"boom\n<shellId: 1 completed with exit code 3>"}`, failed},
		{harness.Copilot, `"toolName":"bash","toolArgs":{"command":"make"},"toolResult":{"textResultForLlm":"x with exit code 1\n<shellId: 1 completed with exit code 0>"}`, passed},
		{harness.OpenCode, bash + `,"tool_response":"boom","exit_code":1`, failed},
	} {
		c.want.Harness = c.from
		p, err := decode([]byte("{" + c.input + "}"))
		if got := p.toolRequest(c.from, dir); err != nil || !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s, %s: got %+v (%v)", c.from, strings.TrimSpace(c.input), got, err)
		}
	}
}

func TestTheStartHooksTextIsNotTakenForTheOwners(t *testing.T) {
	if got := (payload{Prompt: "<hook_context>Project: app</hook_context>\n\nGo on."}).ownersWords(); got != "Go on." {
		t.Errorf("got %q", got)
	}
}
