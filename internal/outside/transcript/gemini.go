package transcript

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/dipper/dipper/internal/rules/conversation"
)

// A geminiEntry is one line of a chat of Gemini CLI: its header, a change to
// that, or a message. A message is written again, whole, each time it changes.
type geminiEntry struct {
	SessionID string `json:"sessionId"`
	Kind      string `json:"kind"`
	RewindTo  string `json:"$rewindTo"`
	Patch     raw    `json:"$patch"`
	Set       struct {
		Messages []geminiEntry `json:"messages"`
	} `json:"$set"`

	ID        string       `json:"id"`
	Type      string       `json:"type"`
	Timestamp string       `json:"timestamp"`
	Content   raw          `json:"content"`
	Tokens    raw          `json:"tokens"`
	Calls     []geminiCall `json:"toolCalls"`
}

// A geminiUsage is decoded apart, so that a change to it costs only the tokens.
type geminiUsage struct {
	Input    int64 `json:"input"`
	Cached   int64 `json:"cached"`
	Output   int64 `json:"output"`
	Thoughts int64 `json:"thoughts"`
}

type geminiCall struct {
	ID        string `json:"id"`
	Name      string `json:"name"`
	Args      raw    `json:"args"`
	Status    string `json:"status"`
	Timestamp string `json:"timestamp"`
	Result    raw    `json:"result"`
}

// geminiHeader takes the folder from the file in which Gemini CLI names a project's.
func geminiHeader(path string, line []byte, h *Header) {
	entry, _ := decode[geminiEntry](line)
	if entry.SessionID == "" {
		return
	}
	root, _ := os.ReadFile(filepath.Join(filepath.Dir(filepath.Dir(path)), ".project_root")) // Without it, h stays incomplete.
	*h = Header{ID: entry.SessionID, Folder: strings.TrimSpace(string(root)), Subagent: entry.Kind == "subagent"}
}

func geminiLine(line []byte, b *Batch) {
	entry, ok := decode[geminiEntry](line)
	if !ok {
		return
	}
	if entry.RewindTo != "" {
		b.add(conversation.Record{Kind: conversation.Rewind, Key: entry.RewindTo})
	}
	for _, message := range entry.Set.Messages {
		message.add(b)
	}
	if entry.Patch != nil || entry.Set.Messages != nil {
		b.repeating = false
	}
	entry.add(b)
}

func (e geminiEntry) add(b *Batch) {
	// After its summary, Gemini CLI writes the turns that it keeps under new ids, and
	// then a patch that removes the old. Only an answer that is new has tokens.
	used, _ := decode[geminiUsage](e.Tokens)
	if used.Input > 0 {
		b.repeating = false
	}
	if b.repeating {
		return
	}
	here := conversation.Record{Key: e.ID, At: millis(e.Timestamp)}
	switch e.Type {
	case "user":
		said := textOf(e.Content)
		here.Kind = conversation.Prompt
		if strings.Contains(said, "<state_snapshot>") {
			here.Kind, said = conversation.Compaction, ""
			b.repeating = true
		}
		said, _, _ = strings.Cut(said, "--- Content from referenced files ---")
		here.Text = without(without(said, "<session_context>", "</session_context>"), "<hook_context>", "</hook_context>")
		b.add(here)
	case "gemini":
		e.addAnswer(here, used, b)
	case "error":
		b.add(failedTurn(here.Key, here.At, "", textOf(e.Content)))
	}
}

func (e geminiEntry) addAnswer(here conversation.Record, used geminiUsage, b *Batch) {
	b.add(conversation.Record{Kind: conversation.Usage, Key: here.Key, At: here.At, Tokens: conversation.Tokens{
		Input: max(0, used.Input-used.Cached), Cached: used.Cached, Output: used.Output + used.Thoughts,
	}})
	if said := textOf(e.Content); said != "" {
		b.add(conversation.Record{Kind: conversation.Reply, Key: here.Key, At: here.At, Text: said})
		// Words with no call end the turn, unless the message is written again with one.
		end := conversation.Record{Kind: conversation.TurnEnd, Key: here.Key, At: here.At}
		if len(e.Calls) == 0 {
			end.Ending = conversation.Answered
		}
		b.add(end)
	}
	for _, call := range e.Calls {
		b.addCall(call.record(), call.Name, call.Args)
	}
}

// record returns a call's key, time and outcome. A command that fails has the
// status success, and its exit code among the text of its result.
func (c geminiCall) record() conversation.Record {
	r := conversation.Record{Key: c.ID, At: millis(c.Timestamp)}
	switch c.Status {
	case "error", "cancelled":
		r.Outcome = conversation.Refused
	case "success":
		r.Outcome = conversation.Worked
	}
	if r.Outcome != conversation.Worked || c.Name != "run_shell_command" {
		return r
	}
	results, _ := decode[[]struct {
		Function struct {
			Response struct {
				Output string `json:"output"`
			} `json:"response"`
		} `json:"functionResponse"`
	}](c.Result)
	if len(results) == 0 {
		return r
	}
	said := without(results[0].Function.Response.Output, "<hook_context>", "</hook_context>")
	if at := strings.LastIndex(said, "\nExit Code: "); at >= 0 {
		code, _ := strconv.Atoi(between(said[at:], ": ", "\n")) // With no number, it did not fail.
		if code != 0 {
			return exited(r, code, geminiOutput(said[:at]))
		}
	}
	if at := strings.LastIndex(said, "\nSignal: "); at >= 0 {
		if signal, _ := strconv.Atoi(between(said[at:], ": ", "\n")); signal != 0 {
			return exited(r, killedBy+signal, geminiOutput(said[:at]))
		}
	}
	// A command that has ended has an output, if only "(empty)". One in the background has none.
	if !strings.Contains(said, "Output: ") {
		r.Outcome = conversation.Pending
	}
	return r
}

// killedBy is what a shell adds to a signal's number to make an exit code.
const killedBy = 128

func geminiOutput(said string) string {
	_, output, _ := strings.Cut(said, "Output: ")
	return output
}
