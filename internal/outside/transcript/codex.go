package transcript

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/rules/conversation"
)

// A codexEntry is one line of a rollout of Codex.
type codexEntry struct {
	Type      string `json:"type"`
	Timestamp string `json:"timestamp"`
	Payload   raw    `json:"payload"`
}

type codexMeta struct {
	ID     string `json:"id"`
	Cwd    string `json:"cwd"`
	Source raw    `json:"source"`
	Git    struct {
		Branch string `json:"branch"`
	} `json:"git"`
}

// A codexEvent is the payload of an event_msg. Earlier versions of Codex have
// an item's fields in the event itself.
type codexEvent struct {
	Type    string `json:"type"`
	Turn    string `json:"turn_id"`
	Item    raw    `json:"item"`
	Message raw    `json:"message"`
	Error   *struct {
		Message string `json:"message"`
		Info    raw    `json:"codex_error_info"`
	} `json:"error"`
	Info struct {
		Total codexUsage `json:"total_token_usage"`
		Last  codexUsage `json:"last_token_usage"`
	} `json:"info"`
}

type codexUsage struct {
	Input  int64 `json:"input_tokens"`
	Cached int64 `json:"cached_input_tokens"`
	Output int64 `json:"output_tokens"`
}

type codexItem struct {
	Type    string         `json:"type"`
	ID      string         `json:"id"`
	CallID  string         `json:"call_id"`
	Status  string         `json:"status"`
	Content raw            `json:"content"`
	Text    string         `json:"text"`
	Command []string       `json:"command"`
	Exit    *int           `json:"exit_code"`
	Output  raw            `json:"aggregated_output"`
	Changes map[string]raw `json:"changes"`
	Parsed  []struct {
		Type string `json:"type"`
		Path string `json:"path"`
	} `json:"parsed_cmd"`
}

func codexHeader(_ string, line []byte, h *Header) {
	entry, _ := decode[codexEntry](line)
	if entry.Type != "session_meta" {
		return
	}
	meta, _ := decode[codexMeta](entry.Payload)
	h.ID, h.Folder = meta.ID, meta.Cwd
	source, _ := decode[struct {
		Subagent raw `json:"subagent"`
	}](meta.Source)
	subagent, _ := decode[struct {
		Spawn struct {
			Parent string `json:"parent_thread_id"`
		} `json:"thread_spawn"`
	}](source.Subagent)
	h.Subagent = len(source.Subagent) > 0
	h.ID = cmp.Or(subagent.Spawn.Parent, h.ID)
}

func codexLine(line []byte, b *Batch) {
	entry, _ := decode[codexEntry](line)
	here := conversation.Record{Key: entry.Timestamp, At: millis(entry.Timestamp)}
	switch entry.Type {
	case "session_meta":
		meta, _ := decode[codexMeta](entry.Payload)
		b.Branch = cmp.Or(meta.Git.Branch, b.Branch)
	case "compacted":
		here.Kind = conversation.Compaction
		b.add(here)
	case "event_msg":
		addCodexEvent(here, entry.Payload, b)
	case "response_item":
		// These mix injected text with the owner's, so only the plan is taken from them.
		call, _ := decode[struct {
			Name      string `json:"name"`
			Arguments raw    `json:"arguments"`
		}](entry.Payload)
		if call.Name == "update_plan" {
			b.addCall(here, call.Name, raw(stringOf(call.Arguments)))
		}
	}
}

func addCodexEvent(here conversation.Record, payload raw, b *Batch) {
	event, _ := decode[codexEvent](payload)
	switch event.Type {
	case "item_completed":
		item, _ := decode[codexItem](event.Item)
		here.Key = event.Turn + "/" + item.ID
		item.add(here, b)
	case "exec_command_end", "patch_apply_end":
		item, _ := decode[codexItem](payload)
		here.Key = event.Turn + "/" + item.CallID
		item.add(here, b)
	case "user_message":
		here.Kind, here.Text = conversation.Prompt, stringOf(event.Message)
		b.add(here)
	case "agent_message":
		here.Kind, here.Text = conversation.Reply, stringOf(event.Message)
		b.add(here)
	case "token_count":
		// The event is repeated with nothing new used, and then has the same total.
		total, last := event.Info.Total, event.Info.Last
		here.Kind, here.Key = conversation.Usage, fmt.Sprint("tokens-", total.Input+total.Output)
		here.Tokens = conversation.Tokens{Input: max(0, last.Input-last.Cached), Cached: last.Cached, Output: last.Output}
		b.add(here)
	case "turn_aborted":
		here.Kind, here.Ending = conversation.TurnEnd, conversation.Interrupted
		b.add(here)
	case "task_complete":
		here.Kind, here.Ending = conversation.TurnEnd, conversation.Answered
		if event.Error != nil {
			here = failedTurn(here.Key, here.At, string(event.Error.Info), event.Error.Message)
		}
		b.add(here)
	}
}

func (item codexItem) add(here conversation.Record, b *Batch) {
	switch item.Type {
	case "UserMessage":
		here.Kind, here.Text = conversation.Prompt, textOf(item.Content)
		b.add(here)
	case "AgentMessage":
		here.Kind, here.Text = conversation.Reply, textOf(item.Content)
		b.add(here)
	case "Plan":
		here.Kind, here.Text = conversation.Plan, item.Text
		b.add(here)
	case "FileChange", "patch_apply_end":
		here.Outcome = conversation.Worked
		if item.Status == "failed" || item.Status == "declined" {
			here.Outcome = conversation.Refused
		}
		b.addFiles(here, conversation.Edit, slices.Sorted(maps.Keys(item.Changes))...)
	case "CommandExecution", "exec_command_end":
		item.addCommand(here, b)
	}
}

func (item codexItem) addCommand(here conversation.Record, b *Batch) {
	switch {
	case item.Status == "declined":
		here.Outcome = conversation.Refused
	case item.Exit != nil && *item.Exit == 0:
		here.Outcome = conversation.Worked
	case item.Exit != nil:
		here = exited(here, *item.Exit, stringOf(item.Output))
	}
	var read []string
	for _, part := range item.Parsed {
		if part.Type == "read" {
			read = append(read, part.Path)
		}
	}
	b.addFiles(here, conversation.Read, read...)

	// The line is the last argument of the shell that Codex starts for it.
	here.Kind, here.Text = conversation.Command, strings.Join(item.Command, " ")
	if n := len(item.Command); n >= 3 && slices.Contains([]string{"-c", "-lc", "-Command"}, item.Command[n-2]) {
		here.Text = item.Command[n-1]
	}
	b.add(here)
}
