//go:build e2e

package agenttest

import (
	"cmp"
	"encoding/json"
	"fmt"

	"github.com/dipper/dipper/internal/outside/harness"
)

// A Step is one answer of the stand-in model. Text alone ends its turn. With
// one of the other fields, Text is said before the tool is called.
type Step struct {
	Text string
	// Shell is a command to run.
	Shell string
	// Read is the absolute path of a file to read.
	Read string
	Edit Edit
	// Tool is called with Arguments, a JSON object. For Codex it may be NAMESPACE.NAME.
	Tool, Arguments string
	// Full says that the context is full, so that the client compacts it before it goes on.
	Full bool
	// Limit refuses the request, because the account's usage is spent.
	Limit bool
	// Kill ends the client with SIGKILL while it waits for the answer.
	Kill bool
}

// An Edit replaces one whole line of the file at an absolute path.
type Edit struct{ Path, Old, New string }

// An answer is a step in the words of one client's tools.
type answer struct {
	id                    int
	text, tool, arguments string
	// read is how many tokens the request is said to have had.
	read int
}

// A tool is a name, and the form of its arguments.
type tool struct{ name, form string }

// A toolset is how a client runs a command, reads a file and edits one.
type toolset struct{ shell, read, edit tool }

func toolsOf(client harness.Name) toolset {
	return map[harness.Name]toolset{
		harness.Claude: {
			tool{"Bash", `{"command":%s}`},
			tool{"Read", `{"file_path":%s}`},
			tool{"Edit", `{"file_path":%s,"old_string":%s,"new_string":%s}`},
		},
		harness.Codex: {shell: tool{"exec_command", `{"cmd":%s,"login":false,"yield_time_ms":30000}`}},
		harness.Gemini: {
			tool{"run_shell_command", `{"command":%s}`},
			tool{"read_file", `{"file_path":%s}`},
			tool{"replace", `{"file_path":%s,"old_string":%s,"new_string":%s,"instruction":"Edit."}`},
		},
		harness.Copilot: {
			tool{"bash", `{"command":%s,"description":"Run."}`},
			tool{"view", `{"path":%s}`},
			tool{"edit", `{"path":%s,"old_str":%s,"new_str":%s}`},
		},
		harness.OpenCode: {
			tool{"bash", `{"command":%s,"description":"Run."}`},
			tool{"read", `{"filePath":%s}`},
			tool{"edit", `{"filePath":%s,"oldString":%s,"newString":%s}`},
		},
	}[client]
}

func (s Step) answer(client harness.Name, id int) answer {
	if client == harness.Codex {
		s = s.inShell()
	}
	tools := toolsOf(client)
	a := answer{id: id, text: s.Text, tool: s.Tool, arguments: cmp.Or(s.Arguments, "{}"), read: 100}
	if s.Full {
		a.read = 990_000
	}
	switch {
	case s.Shell != "":
		a.tool = tools.shell.name
		a.arguments = fmt.Sprintf(tools.shell.form, quote(s.Shell))
	case s.Read != "":
		a.tool = tools.read.name
		a.arguments = fmt.Sprintf(tools.read.form, quote(s.Read))
	case s.Edit.Path != "":
		a.tool = tools.edit.name
		a.arguments = fmt.Sprintf(tools.edit.form, quote(s.Edit.Path), quote(s.Edit.Old), quote(s.Edit.New))
	}
	return a
}

// inShell turns a read or an edit into the command that Codex's models write for it.
func (s Step) inShell() Step {
	switch {
	case s.Read != "":
		s.Shell = "cat " + s.Read
	case s.Edit.Path != "":
		const patch = "apply_patch <<'EOF'\n*** Begin Patch\n*** Update File: %s\n@@\n-%s\n+%s\n*** End Patch\nEOF"
		s.Shell = fmt.Sprintf(patch, s.Edit.Path, s.Edit.Old, s.Edit.New)
	}
	return s
}

func quote(s string) string {
	quoted, _ := json.Marshal(s) // A string always has a JSON form.
	return string(quoted)
}
