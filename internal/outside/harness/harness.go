// Package harness knows the coding agents that run Dipper's hooks: where each
// keeps its settings and skills, and how to edit those settings and leave all
// else in them as it was.
package harness

import (
	"cmp"
	"path/filepath"
	"runtime"
	"time"
)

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
func All() []Name { return []Name{Claude, Codex, Gemini} }

// Choices lists the harnesses.
func (Name) Choices() []string { return []string{string(Claude), string(Codex), string(Gemini)} }

// Title returns the name that its maker gives it.
func (n Name) Title() string {
	return map[Name]string{Claude: "Claude Code", Codex: "Codex", Gemini: "Gemini CLI"}[n]
}

// Actor returns the name under which its agent writes, or "" for no harness.
func (n Name) Actor() string {
	return map[Name]string{Claude: "claude-code", Codex: "codex", Gemini: "gemini-cli"}[n]
}

// A Hook is one of Dipper's hooks, by its verb.
type Hook string

// The hooks.
const (
	Start Hook = "start"
	Stop  Hook = "stop"
)

// Hooks returns every hook.
func Hooks() []Hook { return []Hook{Start, Stop} }

// Patience is how long the installed settings let a hook run.
func (h Hook) Patience() time.Duration {
	if h == Start {
		return 30 * time.Second
	}
	return 10 * time.Minute
}

// Deadline is when a hook gives up by itself. It comes first, because a harness
// that ends a hook tells nobody why.
func (h Hook) Deadline() time.Duration { return h.Patience() * 9 / 10 }

// event returns the harness's name for the moment at which h runs.
func (n Name) event(h Hook) string {
	switch {
	case h == Start:
		return "SessionStart"
	case n == Gemini:
		return "AfterAgent"
	}
	return "Stop"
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

// Homes is where the user's clients keep their files.
type Homes struct {
	// User is the home folder.
	User string
	// Claude, Codex and Gemini are the values of CLAUDE_CONFIG_DIR, CODEX_HOME
	// and GEMINI_CLI_HOME, which move one client each.
	Claude, Codex, Gemini string
}

// Folder returns a client's own folder.
func (h Homes) Folder(n Name) string {
	switch n {
	case Claude:
		return cmp.Or(h.Claude, n.Folder(h.User))
	case Codex:
		return cmp.Or(h.Codex, n.Folder(h.User))
	default:
		return n.Folder(cmp.Or(h.Gemini, h.User))
	}
}

// Folder returns the client's folder in a home or at the top of a checkout.
func (n Name) Folder(parent string) string { return filepath.Join(parent, "."+string(n)) }

// Settings returns the file, in one of the client's folders, that holds hooks.
func (n Name) Settings(folder string) string {
	if n == Codex {
		return filepath.Join(folder, "hooks.json")
	}
	return filepath.Join(folder, "settings.json")
}

// ProjectSettings returns the files of a checkout in which the client finds hooks.
func (n Name) ProjectSettings(top string) []string {
	paths := []string{n.Settings(n.Folder(top))}
	if n == Claude {
		paths = append(paths, filepath.Join(n.Folder(top), "settings.local.json"))
	}
	return paths
}

// CodexConfig returns the file in which Codex keeps its approvals.
func (h Homes) CodexConfig() string { return filepath.Join(h.Folder(Codex), "config.toml") }

// SkillFolders returns the usual places of a user's skills.
func (h Homes) SkillFolders() []string {
	folders := []string{filepath.Join(h.User, ".agents", "skills")}
	for _, n := range All() {
		folders = append(folders, filepath.Join(h.Folder(n), "skills"))
	}
	return folders
}
