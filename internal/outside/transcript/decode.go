package transcript

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	fastjson "github.com/segmentio/encoding/json"

	"github.com/dipper/dipper/internal/rules/conversation"
)

// raw is JSON whose shape depends on what stands beside it. It points into the
// line, and is decoded only if it is wanted.
type raw = fastjson.RawMessage

// decode reads JSON into a T, and reports whether it had that shape.
func decode[T any](data []byte) (value T, ok bool) {
	_, err := fastjson.Parse(data, &value, fastjson.DontCopyRawMessage|fastjson.DontMatchCaseInsensitiveStructFields)
	return value, err == nil && len(data) > 0
}

// stringOf returns JSON that is a string, or else "".
func stringOf(data raw) string {
	s, _ := decode[string](data)
	return s
}

// textsOf returns the texts of content that is a string, or a list of parts of
// which some have a text.
func textsOf(content raw) []string {
	if len(content) > 0 && content[0] == '"' {
		return []string{stringOf(content)}
	}
	parts, _ := decode[[]struct {
		Text    string `json:"text"`
		Thought bool   `json:"thought"`
	}](content)
	var texts []string
	for _, part := range parts {
		if part.Text != "" && !part.Thought {
			texts = append(texts, part.Text)
		}
	}
	return texts
}

func textOf(content raw) string { return strings.Join(textsOf(content), "\n") }

// millis reads a timestamp. It is 0 if there is none.
func millis(timestamp string) int64 {
	t, err := time.Parse(time.RFC3339Nano, timestamp)
	if err != nil {
		return 0
	}
	return t.UnixMilli()
}

// between returns the text from the first opening up to the next closing.
func between(s, opening, closing string) string {
	_, rest, _ := strings.Cut(s, opening)
	inner, _, _ := strings.Cut(rest, closing)
	return inner
}

// without returns s less every stretch from an opening to its closing.
func without(s, opening, closing string) string {
	var kept strings.Builder
	for s != "" {
		before, rest, _ := strings.Cut(s, opening)
		kept.WriteString(before)
		_, s, _ = strings.Cut(rest, closing)
	}
	return kept.String()
}

// toolInput holds what the clients' tools take, under each client's name for it.
type toolInput struct {
	Command      string `json:"command"`
	Path         string `json:"path"`
	FilePath     string `json:"file_path"`
	FilePathAlso string `json:"filePath"`
	NotebookPath string `json:"notebook_path"`
	Patch        string `json:"patchText"`
	Todos        raw    `json:"todos"`
	Plan         raw    `json:"plan"`
}

// A todo is one step of a plan.
type todo struct {
	Content     string `json:"content"`
	Description string `json:"description"`
	Step        string `json:"step"`
	Status      string `json:"status"`
}

// planOf writes a plan that is a text, or a list of steps.
func planOf(plan raw) string {
	steps, isList := decode[[]todo](plan)
	if !isList {
		return stringOf(plan)
	}
	var lines strings.Builder
	for _, step := range steps {
		if step.Status != "cancelled" {
			lines.WriteString(conversation.PlanLine(cmp.Or(step.Content, step.Description, step.Step), step.Status == "completed"))
		}
	}
	return lines.String()
}

// addCall adds the records of a call of one of the clients' own tools. call has
// the key, the time and, if it is known already, the outcome.
func (b *Batch) addCall(call conversation.Record, tool string, input raw) {
	switch strings.ToLower(tool) {
	case "bash", "powershell", "run_shell_command":
		in, _ := decode[toolInput](input)
		call.Kind, call.Text = conversation.Command, in.Command
		b.add(call)
	case "read", "view", "read_file":
		b.addFiles(call, conversation.Read, pathIn(input))
	case "edit", "multiedit", "write", "create", "notebookedit", "replace", "write_file":
		b.addFiles(call, conversation.Edit, pathIn(input))
	case "apply_patch", "patch":
		in, _ := decode[toolInput](input)
		b.addFiles(call, conversation.Edit, PatchedFiles(cmp.Or(in.Patch, stringOf(input)))...)
	case "todowrite", "write_todos", "update_todo", "update_plan", "exitplanmode":
		in, _ := decode[toolInput](input)
		b.add(conversation.Record{Kind: conversation.Plan, Key: call.Key, At: call.At, Text: cmp.Or(planOf(in.Todos), planOf(in.Plan))})
	}
}

func pathIn(input raw) string {
	in, _ := decode[toolInput](input)
	return cmp.Or(in.FilePath, in.FilePathAlso, in.NotebookPath, in.Path)
}

// addFiles adds a record for each file of one call.
func (b *Batch) addFiles(call conversation.Record, kind conversation.Kind, paths ...string) {
	for i, path := range paths {
		b.add(conversation.Record{
			Kind: kind, Key: conversation.PartKey(call.Key, strconv.Itoa(i)), At: call.At, Text: path, Outcome: call.Outcome,
		})
	}
}

// PatchedFiles lists the files that a patch in Codex's style names.
func PatchedFiles(patch string) []string {
	var paths []string
	for line := range strings.Lines(patch) {
		for _, marker := range []string{"*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: "} {
			if path, ok := strings.CutPrefix(line, marker); ok {
				paths = append(paths, strings.TrimSpace(path))
			}
		}
	}
	return paths
}

// exited returns r as a call that ended with an exit code.
func exited(r conversation.Record, code int, output string) conversation.Record {
	r.Outcome = conversation.Worked
	if code != 0 {
		r.Outcome, r.Exit, r.Output = conversation.Failed, code, output
	}
	return r
}

// failedTurn returns the end of a turn that an error stopped. code is whatever
// else the client tells of the error.
func failedTurn(key string, at int64, code, message string) conversation.Record {
	first, _, _ := strings.Cut(strings.TrimSpace(message), "\n")
	return conversation.Record{Kind: conversation.TurnEnd, Key: key, At: at, Text: first, Ending: conversation.EndingOfError(code + " " + message)}
}
