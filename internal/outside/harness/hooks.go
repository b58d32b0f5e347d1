package harness

import (
	"runtime"
	"slices"
	"time"
)

// A Hook is one of Dipper's hooks, by its verb.
type Hook string

// The hooks.
const (
	Start  Hook = "start"
	Stop   Hook = "stop"
	Prompt Hook = "prompt"
	Tool   Hook = "tool"
	End    Hook = "end"
)

// Hooks returns the hooks that the client has a moment for.
func (n Name) Hooks() []Hook {
	var hooks []Hook
	for _, b := range n.bindings() {
		if !slices.Contains(hooks, b.hook) {
			hooks = append(hooks, b.hook)
		}
	}
	return hooks
}

// Basic reports whether h is one of the two hooks that `hook install` adds.
func (h Hook) Basic() bool { return h == Start || h == Stop }

// Patience is how long the installed settings let a hook run.
func (h Hook) Patience() time.Duration {
	switch h {
	case Start:
		return 30 * time.Second
	case Stop:
		return 10 * time.Minute
	case End:
		return 3 * time.Second // Codex allows no more.
	default:
		return 10 * time.Second
	}
}

// Deadline is when a hook gives up by itself. It comes first, because a harness
// that ends a hook tells nobody why.
func (h Hook) Deadline() time.Duration {
	if h.Basic() {
		return h.Patience() * 9 / 10
	}
	return 2 * time.Second // The agent waits for these many times in a turn, and can do without them.
}

// A binding runs a hook at one of a client's events.
type binding struct {
	hook  Hook
	event string
	// tools, if it is set, is a pattern for the tools after which the hook runs.
	tools string
}

// bindings returns all that a client has. The first two are the basic hooks.
func (n Name) bindings() []binding {
	switch n {
	case Claude:
		return []binding{
			{Start, "SessionStart", ""}, {Stop, "Stop", ""}, {Start, "SubagentStart", ""}, {Prompt, "UserPromptSubmit", ""},
			{Tool, "PostToolUse", "Bash|Read|Edit|Write|NotebookEdit"}, {Tool, "PostToolUseFailure", "Bash"}, {End, "SessionEnd", ""},
		}
	case Codex:
		return []binding{
			{Start, "SessionStart", ""}, {Stop, "Stop", ""}, {Start, "SubagentStart", ""}, {Prompt, "UserPromptSubmit", ""},
			{Tool, "PostToolUse", ""}, {End, "SessionEnd", ""},
		}
	case Gemini:
		return []binding{
			{Start, "SessionStart", ""}, {Stop, "AfterAgent", ""}, {Prompt, "BeforeAgent", ""},
			{Tool, "AfterTool", "run_shell_command|read_file|write_file|replace"}, {End, "SessionEnd", ""},
		}
	case Copilot:
		return []binding{
			{Start, "sessionStart", ""}, {Stop, "agentStop", ""}, {Start, "subagentStart", ""}, {Prompt, "userPromptSubmitted", ""},
			{Tool, "postToolUse", ""}, {End, "sessionEnd", ""},
		}
	default:
		// OpenCode's plugin calls these itself, by Claude Code's names. It cannot hold an agent that stops.
		return []binding{{Start, "SessionStart", ""}, {Prompt, "UserPromptSubmit", ""}, {Tool, "PostToolUse", ""}}
	}
}

// Event returns the client's usual name for the moment at which h runs, or "" if it has none.
func (n Name) Event(h Hook) string {
	for _, b := range n.bindings() {
		if b.hook == h {
			return b.event
		}
	}
	return ""
}

// clock returns the unit of a hook's timeout, and the timeout of one that states none.
func (n Name) clock() (unit, unstated time.Duration) {
	if n == Gemini {
		return time.Millisecond, time.Minute
	}
	return time.Second, 10 * time.Minute
}

// command returns the line that runs h. It names no path and no version, since
// Codex asks for approval again whenever it changes.
func (n Name) command(h Hook) string {
	line := "dipper hook " + string(h) + " --harness " + string(n)
	if runtime.GOOS == "windows" {
		return line // Windows PowerShell has no ||.
	}
	// Exit 1 is the only failure that no harness takes for a block. Without
	// this, Gemini CLI loops for ever once dipper is gone from PATH.
	return line + " || exit 1"
}
