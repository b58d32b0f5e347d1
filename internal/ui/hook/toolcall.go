package hook

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/base/shell"
	"github.com/dipper/dipper/internal/outside/harness"
	"github.com/dipper/dipper/internal/outside/transcript"
	"github.com/dipper/dipper/sessions"
)

// A toolCall is the part of a harness's input that tells of a tool which has
// run. Its raw parts have another shape for every tool.
type toolCall struct {
	Tool     string          `json:"tool_name"`
	CallID   string          `json:"tool_use_id"`
	Input    json.RawMessage `json:"tool_input"`
	Response json.RawMessage `json:"tool_response"`
	// Error is what Claude Code sends in place of Response when a command fails.
	Error json.RawMessage `json:"error"`
	// ExitCode comes from Dipper's plugin for OpenCode.
	ExitCode int `json:"exit_code"`

	CopilotTool   string          `json:"toolName"`
	CopilotInput  json.RawMessage `json:"toolArgs"`
	CopilotResult json.RawMessage `json:"toolResult"`
}

// toolRequest says which files the agent has just read or edited, or which command it has run.
func (p payload) toolRequest(from harness.Name, dir string) sessions.ToolRequest {
	var arguments struct {
		Command  string `json:"command"`
		FilePath string `json:"file_path"`
		Notebook string `json:"notebook_path"`
		Path     string `json:"path"`
	}
	raw := p.Input
	if raw == nil {
		raw = p.CopilotInput
	}
	// Arguments may come as JSON inside a string. Those of another shape name no file.
	_ = json.Unmarshal([]byte(stringOf(raw)), &arguments)

	req := sessions.ToolRequest{Harness: from, Conversation: p.listener()}
	switch strings.ToLower(cmp.Or(p.Tool, p.CopilotTool)) {
	case "read", "read_file", "view", "edit", "replace", "write", "write_file", "create", "notebookedit":
		if file := cmp.Or(arguments.FilePath, arguments.Notebook, arguments.Path); file != "" {
			req.Files = []string{file}
		}
	case "apply_patch":
		req.Files = transcript.PatchedFiles(cmp.Or(arguments.Command, stringOf(raw)))
	case "bash", "powershell", "shell", "run_shell_command":
		req.Command = arguments.Command
		req.Files = append(filesShown(arguments.Command, dir), transcript.PatchedFiles(arguments.Command)...)
		req.Output, req.Failed = p.outcome(from)
	}
	return req
}

// stringOf returns the content of a JSON string, and any other JSON as it is.
func stringOf(raw json.RawMessage) string {
	var s string
	if json.Unmarshal(raw, &s) != nil {
		return string(raw)
	}
	return s
}

// outcome returns whether a command failed, which each client tells in its own
// way, and if so what it printed.
func (p payload) outcome(from harness.Name) (output string, failed bool) {
	switch from {
	case harness.Codex:
		output, failed = stringOf(p.Response), failedInCodex(p.Transcript, p.CallID)
	case harness.OpenCode:
		output, failed = stringOf(p.Response), p.ExitCode != 0
	case harness.Gemini:
		var response struct{ LLMContent string }
		_ = json.Unmarshal(p.Response, &response) // Another shape has no exit code.
		output, failed = cutExitCode(response.LLMContent, "\nExit Code: ")
	case harness.Copilot:
		var result struct{ TextResultForLLM string }
		_ = json.Unmarshal(p.CopilotResult, &result) // Another shape has no exit code.
		output, failed = cutExitCode(result.TextResultForLLM, " with exit code ")
	default:
		output, failed = stringOf(p.Error), p.Event == "PostToolUseFailure"
		if first, rest, _ := strings.Cut(output, "\n"); strings.HasPrefix(first, "Exit code ") {
			output = rest
		}
	}
	if !failed {
		return "", false
	}
	return output, true
}

// cutExitCode returns the lines before the last one with the label, and whether
// the number after the label is other than 0.
func cutExitCode(result, label string) (output string, failed bool) {
	i := strings.LastIndex(result, label)
	if i < 0 {
		return result, false
	}
	lineStart := strings.LastIndexByte(result[:i+1], '\n')
	return result[:max(lineStart, 0)], !strings.HasPrefix(result[i+len(label):], "0")
}

// failedInCodex looks a command up at the end of the transcript, since Codex
// gives a hook no exit code. A command that is not found did not fail.
func failedInCodex(path, callID string) bool {
	const tail = 256 << 10
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || callID == "" {
		return false
	}
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer f.Close()
	data, _ := io.ReadAll(io.NewSectionReader(f, max(0, info.Size()-tail), tail)) // A part is as good.
	for line := range bytes.Lines(data) {
		if !bytes.Contains(line, []byte(callID)) {
			continue
		}
		var record struct {
			Payload struct {
				Item struct {
					ID       string
					ExitCode int `json:"exit_code"`
				}
			}
		}
		if json.Unmarshal(line, &record) == nil && record.Payload.Item.ID == callID && record.Payload.Item.ExitCode != 0 {
			return true
		}
	}
	return false
}

// filesShown returns the files that a shell command prints, as agents often do
// in place of using a tool to read. It is a guess, and takes only files that exist.
func filesShown(command, dir string) []string {
	const mostWords = 64
	readers := []string{"cat", "sed", "head", "tail", "nl", "less", "bat"}
	var files []string
	looked := 0
	for _, c := range shell.Commands(command) {
		if c.Words[0] == "cd" && len(c.Words) == 2 {
			dir = inFolder(dir, c.Words[1])
		}
		if !slices.Contains(readers, c.Words[0]) {
			continue
		}
		for _, file := range c.Words[1:] {
			looked++
			if looked > mostWords {
				return files
			}
			file = inFolder(dir, file)
			if info, err := os.Stat(file); err == nil && info.Mode().IsRegular() {
				files = append(files, file)
			}
		}
	}
	return files
}

// inFolder returns the path that a shell in dir means by name.
func inFolder(dir, name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(dir, name)
}
