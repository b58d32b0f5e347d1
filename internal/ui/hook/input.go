package hook

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/dipper/dipper/internal/base/input"
	"github.com/dipper/dipper/memory"
)

// A payload is what Dipper uses of a harness's input.
type payload struct {
	SessionID  string `json:"session_id"`
	Cwd        string `json:"cwd"`
	Event      string `json:"hook_event_name"`
	Transcript string `json:"transcript_path"`
	// Source says why a conversation starts: startup, resume, clear or compact.
	Source string `json:"source"`
	// AgentID is set in a subagent.
	AgentID         string            `json:"agent_id"`
	Prompt          string            `json:"prompt"`
	BackgroundTasks []json.RawMessage `json:"background_tasks"`
	toolCall

	// Copilot CLI spells its keys in another way, and tells a subagent by its name.
	CopilotSessionID  string `json:"sessionId"`
	CopilotTranscript string `json:"transcriptPath"`
	CopilotAgent      string `json:"agentName"`
	// Cursor runs Claude Code's hooks too, and sends these in place of the first two.
	CursorConversation string   `json:"conversation_id"`
	CursorRoots        []string `json:"workspace_roots"`
}

// conversation returns the client's id for the conversation.
func (p payload) conversation() string {
	return cmp.Or(p.SessionID, p.CopilotSessionID, p.CursorConversation)
}

// listener returns a name for whoever reads the reply. A subagent has heard
// nothing of what its conversation was told.
func (p payload) listener() string {
	if p.AgentID == "" {
		return p.conversation()
	}
	return p.conversation() + "/" + p.AgentID
}

func (p payload) transcript() string { return cmp.Or(p.Transcript, p.CopilotTranscript) }

func (p payload) inSubagent() bool { return p.AgentID != "" || p.CopilotAgent != "" }

// ownersWords returns the prompt without the start hook's text, which Gemini
// CLI puts in front of it when no person is at the terminal.
func (p payload) ownersWords() string {
	if _, words, found := strings.Cut(p.Prompt, "</hook_context>"); found && strings.HasPrefix(p.Prompt, "<hook_context>") {
		return strings.TrimSpace(words)
	}
	return p.Prompt
}

const (
	// inputPatience is how long a hook waits for input that a harness sends at once.
	inputPatience = 10 * time.Second
	// mostInput leaves room for a tool's whole result, which may be an image.
	mostInput = 32 << 20
)

// read reads a harness's input, and moves m to the folder that it names.
func read(ctx context.Context, m *memory.Memory, stdin io.Reader) (payload, error) {
	data, err := readInTime(ctx, stdin)
	var p payload
	if err == nil {
		p, err = decode(data)
	}
	if err != nil {
		return payload{}, fmt.Errorf("the hook's input is not the JSON object that a harness sends (%w)", err)
	}
	for _, dir := range append([]string{p.Cwd}, p.CursorRoots...) {
		if info, err := os.Stat(dir); err == nil && info.IsDir() && filepath.IsAbs(dir) {
			m.Dir = dir
			break
		}
	}
	return p, nil
}

func readInTime(ctx context.Context, stdin io.Reader) ([]byte, error) {
	type outcome struct {
		data []byte
		err  error
	}
	done := make(chan outcome, 1)
	go func() {
		data, err := input.ReadFile("-", stdin, "a hook's input", mostInput)
		done <- outcome{data, err}
	}()
	ctx, cancel := context.WithTimeout(ctx, inputPatience)
	defer cancel()
	select {
	case in := <-done:
		return in.data, in.err
	case <-ctx.Done():
		return nil, errors.New("it never ended")
	}
}

func decode(data []byte) (payload, error) {
	source, err := input.Text(data)
	if err != nil {
		return payload{}, err
	}
	var p *payload
	if err := json.Unmarshal([]byte(source), &p); err != nil {
		return payload{}, err
	}
	if p == nil {
		return payload{}, errors.New("it is null")
	}
	return *p, nil
}
