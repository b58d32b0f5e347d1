// Package harness knows the coding agents that run Dipper's hooks: where each
// keeps its settings and skills, and how to edit those settings and leave all
// else in them as it was.
package harness

import "github.com/dipper/dipper/internal/base/lists"

// A Name is a coding agent's client.
type Name string

// The harnesses.
const (
	Claude   Name = "claude"
	Codex    Name = "codex"
	Gemini   Name = "gemini"
	Copilot  Name = "copilot"
	OpenCode Name = "opencode"
)

// All returns every harness.
func All() []Name { return []Name{Claude, Codex, Gemini, Copilot, OpenCode} }

// Choices lists the harnesses.
func (Name) Choices() []string { return lists.Map(All(), func(n Name) string { return string(n) }) }

// Title returns the name that its maker gives it.
func (n Name) Title() string {
	return map[Name]string{Claude: "Claude Code", Codex: "Codex", Gemini: "Gemini CLI", Copilot: "Copilot CLI", OpenCode: "OpenCode"}[n]
}

// Actor returns the name under which its agent writes, or "" for no harness.
func (n Name) Actor() string {
	return map[Name]string{Claude: "claude-code", Codex: "codex", Gemini: "gemini-cli", Copilot: "copilot-cli", OpenCode: "opencode"}[n]
}

// CompactsSilently reports whether the client has no event after a compaction.
func (n Name) CompactsSilently() bool { return n == Gemini || n == Copilot }

// SharesSettings reports whether the client keeps all hooks in one file, which
// Dipper has to edit. The others read a folder, where Dipper adds a file of its own.
func (n Name) SharesSettings() bool { return n != Copilot && n != OpenCode }
