package transcript

import (
	"bytes"
	"cmp"
	"strings"

	"github.com/dipper/dipper/internal/rules/conversation"
)

// A copilotEntry is one line of the events of Copilot CLI.
type copilotEntry struct {
	Type      string `json:"type"`
	ID        string `json:"id"`
	Timestamp string `json:"timestamp"`
	// Agent is set in the events of a subagent.
	Agent string `json:"agentId"`
	Data  raw    `json:"data"`
}

type copilotData struct {
	SessionID string `json:"sessionId"`
	Context   struct {
		Cwd    string `json:"cwd"`
		Branch string `json:"branch"`
	} `json:"context"`

	Content string `json:"content"`
	// Source is set in a prompt that the client wrote, such as a skill's text.
	Source     string `json:"source"`
	ParentCall string `json:"parentToolCallId"`
	Requests   []raw  `json:"toolRequests"`

	CallID    string `json:"toolCallId"`
	Tool      string `json:"toolName"`
	Arguments raw    `json:"arguments"`
	Success   bool   `json:"success"`
	Shell     *struct {
		Exit int `json:"exitCode"`
	} `json:"shellExecution"`
	Result struct {
		Content raw `json:"content"`
	} `json:"result"`

	ErrorType string `json:"errorType"`
	Message   string `json:"message"`
	Usage     struct {
		Input  int64 `json:"inputTokens"`
		Cached int64 `json:"cacheReadTokens"`
		Output int64 `json:"outputTokens"`
	} `json:"usage"`
}

func copilotHeader(_ string, line []byte, h *Header) {
	entry, _ := decode[copilotEntry](line)
	if entry.Type == "session.start" {
		data, _ := decode[copilotData](entry.Data)
		*h = Header{ID: data.SessionID, Folder: data.Context.Cwd}
	}
}

func copilotLine(line []byte, b *Batch) {
	entry, _ := decode[copilotEntry](line)
	data, ok := decode[copilotData](entry.Data)
	if !ok {
		return
	}
	here := conversation.Record{Key: entry.ID, At: millis(entry.Timestamp)}
	fromSubagent := entry.Agent != "" || data.ParentCall != ""
	switch entry.Type {
	case "session.start":
		b.Branch = cmp.Or(data.Context.Branch, b.Branch)
	case "session.resume":
		b.Branch = cmp.Or(data.Context.Branch, b.Branch)
		here.Kind = conversation.Opened
	case "session.shutdown":
		here.Kind = conversation.Closed
	case "session.compaction_complete":
		if data.Success {
			here.Kind = conversation.Compaction
		}
	case "session.error":
		here = failedTurn(here.Key, here.At, data.ErrorType, data.Message)
	case "abort":
		here.Kind, here.Ending = conversation.TurnEnd, conversation.Interrupted
	case "session.usage_record":
		here.Kind = conversation.Usage
		here.Tokens = conversation.Tokens{Input: max(0, data.Usage.Input-data.Usage.Cached), Cached: data.Usage.Cached, Output: data.Usage.Output}
	case "user.message":
		if !fromSubagent && (data.Source == "" || data.Source == "user") {
			here.Kind, here.Text = conversation.Prompt, data.Content
		}
	case "assistant.message":
		if !fromSubagent {
			b.add(conversation.Record{Kind: conversation.Reply, Key: here.Key, At: here.At, Text: data.Content})
		}
		if !fromSubagent && len(data.Requests) == 0 {
			here.Kind, here.Ending = conversation.TurnEnd, conversation.Answered
		}
	case "tool.execution_start":
		b.addCall(conversation.Record{Key: data.CallID, At: here.At}, data.Tool, data.Arguments)
	case "tool.execution_complete":
		here = data.result(here.At)
	}
	if here.Kind != "" {
		b.add(here)
	}
}

// result reads a tool's result. A command's output ends in a line of the client's.
func (d copilotData) result(at int64) conversation.Record {
	result := conversation.Record{Kind: conversation.Result, Key: d.CallID, At: at, Outcome: conversation.Worked}
	if !d.Success {
		result.Outcome = conversation.Refused
	}
	if d.Success && d.leftRunning() {
		result.Outcome = conversation.Pending
	}
	if d.Shell == nil || d.Shell.Exit == 0 {
		return result
	}
	output := stringOf(d.Result.Content)
	if at := strings.LastIndex(output, "<shellId: "); at >= 0 {
		output = output[:at]
	}
	return exited(result, d.Shell.Exit, output)
}

// leftRunning reports whether a result names a shell, and no exit code of it.
func (d copilotData) leftRunning() bool {
	content := d.Result.Content
	return d.Shell == nil && bytes.Contains(content, []byte("shellId: ")) && !bytes.Contains(content, []byte("with exit code "))
}
