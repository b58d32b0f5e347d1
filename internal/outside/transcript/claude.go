package transcript

import (
	"bytes"
	"cmp"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/dipper/dipper/internal/rules/conversation"
)

// claudeSubagents is the folder, in one named as a conversation, of its subagents' transcripts.
const claudeSubagents = "subagents"

// A claudeEntry is one line of a transcript of Claude Code.
type claudeEntry struct {
	Type       string `json:"type"`
	Subtype    string `json:"subtype"`
	UUID       string `json:"uuid"`
	Timestamp  string `json:"timestamp"`
	Cwd        string `json:"cwd"`
	Branch     string `json:"gitBranch"`
	Sidechain  bool   `json:"isSidechain"`
	Meta       bool   `json:"isMeta"`
	Summary    bool   `json:"isCompactSummary"`
	APIError   bool   `json:"isApiErrorMessage"`
	Error      raw    `json:"error"`
	Attachment raw    `json:"attachment"`
	ToolResult raw    `json:"toolUseResult"`
	Message    struct {
		ID         string `json:"id"`
		StopReason string `json:"stop_reason"`
		Content    raw    `json:"content"`
		Usage      raw    `json:"usage"`
	} `json:"message"`
}

// A claudeUsage is decoded apart, so that a change to it costs only the tokens.
type claudeUsage struct {
	Input      int64 `json:"input_tokens"`
	CacheWrite int64 `json:"cache_creation_input_tokens"`
	CacheRead  int64 `json:"cache_read_input_tokens"`
	Output     int64 `json:"output_tokens"`
}

// A claudeBlock is one part of a message.
type claudeBlock struct {
	Type    string `json:"type"`
	Text    string `json:"text"`
	ID      string `json:"id"`
	Name    string `json:"name"`
	Input   raw    `json:"input"`
	CallID  string `json:"tool_use_id"`
	IsError bool   `json:"is_error"`
	Content raw    `json:"content"`
}

// claudeHeader takes the id from the file's name: a fork's lines may keep the old one.
func claudeHeader(path string, line []byte, h *Header) {
	entry, _ := decode[claudeEntry](line)
	h.Folder = entry.Cwd
	h.ID = strings.TrimSuffix(filepath.Base(path), jsonLines)
	if folder := filepath.Dir(path); filepath.Base(folder) == claudeSubagents {
		h.ID = filepath.Base(filepath.Dir(folder))
		h.Subagent = true
	}
}

func claudeLine(line []byte, b *Batch) {
	entry, ok := decode[claudeEntry](line)
	if !ok {
		return
	}
	if entry.Branch != "HEAD" {
		b.Branch = cmp.Or(entry.Branch, b.Branch)
	}
	here := conversation.Record{Key: entry.UUID, At: millis(entry.Timestamp)}
	switch entry.Type {
	case "user":
		entry.addUser(here, b)
	case "assistant":
		entry.addAssistant(here, b)
	case "attachment":
		// What the owner types while the agent works arrives in this form.
		queued, _ := decode[struct {
			Type   string `json:"type"`
			Prompt raw    `json:"prompt"`
		}](entry.Attachment)
		if queued.Type == "queued_command" {
			entry.addPrompt(here, textsOf(queued.Prompt), b)
		}
	case "system":
		if entry.Subtype == "compact_boundary" {
			here.Kind = conversation.Compaction
			b.add(here)
		}
	}
}

func (e claudeEntry) addUser(here conversation.Record, b *Batch) {
	blocks, isList := decode[[]claudeBlock](e.Message.Content)
	var texts []string
	if !isList {
		texts = textsOf(e.Message.Content)
	}
	for _, block := range blocks {
		switch block.Type {
		case "text":
			texts = append(texts, block.Text)
		case "tool_result":
			if !e.leftRunning() {
				b.add(claudeResult(block, here.At))
			}
			e.addCreatedTask(block, here.At, b)
		}
	}
	e.addPrompt(here, texts, b)
}

// addPrompt adds the owner's own words, without what the client says in their name.
func (e claudeEntry) addPrompt(here conversation.Record, texts []string, b *Batch) {
	if e.Meta || e.Summary || e.Sidechain {
		return
	}
	var said []string
	for _, s := range texts {
		s = strings.TrimSpace(without(s, "<system-reminder>", "</system-reminder>"))
		switch {
		case strings.HasPrefix(s, "[Request interrupted by user"):
			b.add(conversation.Record{Kind: conversation.TurnEnd, Key: here.Key, At: here.At, Ending: conversation.Interrupted})
		case strings.HasPrefix(s, "<task-notification>"):
			b.add(claudeLateResult(s, here.At))
		case strings.HasPrefix(s, "<command-message>"):
			// A command for the model. Those that the client runs itself, like /model, open with their name.
			said = append(said, between(s, "<command-name>", "</command-name>")+" "+between(s, "<command-args>", "</command-args>"))
		case !opensWithAny(s, "<command-", "<local-command-", "<bash-", "<ide_", "<user-prompt-submit-hook>", "<teammate-message"):
			said = append(said, s)
		}
	}
	here.Kind, here.Text = conversation.Prompt, strings.Join(said, "\n")
	b.add(here)
}

func opensWithAny(s string, openings ...string) bool {
	for _, opening := range openings {
		if strings.HasPrefix(s, opening) {
			return true
		}
	}
	return false
}

// claudeResult reads a tool's result. Only a command that ran has an exit code.
func claudeResult(block claudeBlock, at int64) conversation.Record {
	result := conversation.Record{Kind: conversation.Result, Key: block.CallID, At: at, Outcome: conversation.Worked}
	if !block.IsError {
		return result
	}
	said := without(textOf(block.Content), "<system-reminder>", "</system-reminder>")
	first, output, _ := strings.Cut(said, "\n")
	code, err := strconv.Atoi(strings.TrimPrefix(first, "Exit code "))
	if err != nil || code == 0 {
		result.Outcome = conversation.Refused
		return result
	}
	return exited(result, code, output)
}

// leftRunning reports whether a tool's result says only that its command goes on in the background.
func (e claudeEntry) leftRunning() bool {
	return bytes.Contains(e.ToolResult, []byte(`"backgroundTaskId":`))
}

// claudeLateResult reads the notice that a command in the background has ended.
func claudeLateResult(notice string, at int64) conversation.Record {
	result := conversation.Record{Kind: conversation.Result, Key: between(notice, "<tool-use-id>", "</tool-use-id>"), At: at}
	switch between(notice, "<status>", "</status>") {
	case "completed":
		result.Outcome = conversation.Worked
	case "failed":
		result.Outcome = conversation.Failed
		result.Exit, _ = strconv.Atoi(between(notice, "failed with exit code ", "</summary>")) // It may name none.
	}
	return result
}

// addCreatedTask adds a step of the plan, whose id only its result tells.
func (e claudeEntry) addCreatedTask(block claudeBlock, at int64, b *Batch) {
	if !strings.HasPrefix(string(block.Content[:min(len(block.Content), 8)]), `"Task #`) {
		return
	}
	created, _ := decode[struct {
		Task struct {
			ID      string `json:"id"`
			Subject string `json:"subject"`
		} `json:"task"`
	}](e.ToolResult)
	b.add(conversation.Record{Kind: conversation.Step, Key: "task-" + created.Task.ID, At: at, Text: created.Task.Subject})
}

func claudeTaskUpdate(input raw, at int64) conversation.Record {
	update, _ := decode[struct {
		ID      string `json:"taskId"`
		Subject string `json:"subject"`
		Status  string `json:"status"`
	}](input)
	step := conversation.Record{Kind: conversation.Step, Key: "task-" + update.ID, At: at, Text: update.Subject}
	switch update.Status {
	case "completed":
		step.Outcome = conversation.Worked
	case "deleted":
		step.Outcome = conversation.Refused
	}
	return step
}

func (e claudeEntry) addAssistant(here conversation.Record, b *Batch) {
	if e.APIError {
		b.add(failedTurn(here.Key, here.At, stringOf(e.Error), textOf(e.Message.Content)))
		return
	}
	// Each block of a message has a line of its own, and all repeat its usage.
	used, _ := decode[claudeUsage](e.Message.Usage)
	b.add(conversation.Record{Kind: conversation.Usage, Key: e.Message.ID, At: here.At,
		Tokens: conversation.Tokens{Input: used.Input + used.CacheWrite, Cached: used.CacheRead, Output: used.Output}})

	blocks, _ := decode[[]claudeBlock](e.Message.Content)
	said := textOf(e.Message.Content)
	if said != "" && !e.Sidechain && said != "No response requested." {
		b.add(conversation.Record{Kind: conversation.Reply, Key: here.Key, At: here.At, Text: said})
		if e.Message.StopReason != "tool_use" {
			b.add(conversation.Record{Kind: conversation.TurnEnd, Key: here.Key, At: here.At, Ending: conversation.Answered})
		}
	}
	for _, block := range blocks {
		if block.Type == "tool_use" && block.Name == "TaskUpdate" {
			b.add(claudeTaskUpdate(block.Input, here.At))
		} else if block.Type == "tool_use" {
			b.addCall(conversation.Record{Key: block.ID, At: here.At}, block.Name, block.Input)
		}
	}
}
