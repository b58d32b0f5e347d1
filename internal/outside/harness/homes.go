package harness

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
)

// Homes is where the user's clients keep their files.
type Homes struct {
	// User is the home folder.
	User string
	// Claude, Codex, Gemini and Copilot are the values of CLAUDE_CONFIG_DIR,
	// CODEX_HOME, GEMINI_CLI_HOME and COPILOT_HOME, which move one client each.
	Claude, Codex, Gemini, Copilot string
	// Config and Data are the values of XDG_CONFIG_HOME and XDG_DATA_HOME, which move OpenCode.
	Config, Data string
}

// Folder returns a client's own folder.
func (h Homes) Folder(n Name) string {
	switch n {
	case Claude:
		return cmp.Or(h.Claude, n.Folder(h.User))
	case Codex:
		return cmp.Or(h.Codex, n.Folder(h.User))
	case Copilot:
		return cmp.Or(h.Copilot, n.Folder(h.User))
	case OpenCode:
		return filepath.Join(cmp.Or(h.Config, filepath.Join(h.User, ".config")), "opencode")
	default:
		return n.Folder(cmp.Or(h.Gemini, h.User))
	}
}

// OpenCodeData returns the folder of OpenCode's database.
func (h Homes) OpenCodeData() string { return filepath.Join(h.data(), "opencode") }

// UsualRoot returns where Dipper keeps memory unless DIPPER_ROOT or --root names another place.
func (h Homes) UsualRoot() string { return filepath.Join(h.data(), "dipper") }

func (h Homes) data() string {
	if filepath.IsAbs(h.Data) {
		return h.Data
	}
	return filepath.Join(h.User, ".local", "share")
}

// Found returns the clients that are on PATH, or that have made their folder.
func (h Homes) Found() []Name {
	return slices.DeleteFunc(All(), func(n Name) bool {
		_, notOnPath := exec.LookPath(string(n))
		_, noFolder := os.Stat(h.Folder(n))
		return notOnPath != nil && noFolder != nil
	})
}

// HasHook reports whether the user's own settings for a client run a hook.
func (h Homes) HasHook(n Name, hook Hook) bool {
	settings, _ := os.ReadFile(n.Settings(h.Folder(n))) // What cannot be read runs nothing.
	entries, _ := n.Entries(settings)
	return slices.ContainsFunc(entries, func(e Entry) bool { return e.Hook == hook })
}

// Folder returns the client's folder in a home or at the top of a checkout.
func (n Name) Folder(parent string) string { return filepath.Join(parent, "."+string(n)) }

// Settings returns the file, in one of the client's folders, that holds Dipper's hooks.
func (n Name) Settings(folder string) string {
	switch n {
	case Codex:
		return filepath.Join(folder, "hooks.json")
	case Copilot:
		return filepath.Join(folder, "hooks", "dipper.json")
	case OpenCode:
		return filepath.Join(folder, "plugins", "dipper.js")
	default:
		return filepath.Join(folder, "settings.json")
	}
}

// ProjectSettings returns the files of a checkout in which Dipper's hooks may be.
func (n Name) ProjectSettings(top string) []string {
	if !n.SharesSettings() {
		return nil
	}
	paths := []string{n.Settings(n.Folder(top))}
	if n == Claude {
		paths = append(paths, filepath.Join(n.Folder(top), "settings.local.json"))
	}
	return paths
}

// CodexConfig returns the file in which Codex keeps its approvals, its sandbox and its MCP servers.
func (h Homes) CodexConfig() string { return filepath.Join(h.Folder(Codex), "config.toml") }

// SkillFolder returns where to put skills for a client. All but Claude Code share one folder.
func (h Homes) SkillFolder(n Name) string {
	switch {
	case n == Claude:
		return filepath.Join(h.Folder(n), "skills")
	case n == Gemini && h.Gemini != "":
		return filepath.Join(h.Gemini, ".agents", "skills")
	default:
		return filepath.Join(h.User, ".agents", "skills")
	}
}

// SkillFolders returns the usual places of a user's skills.
func (h Homes) SkillFolders() []string {
	var folders []string
	for _, n := range All() {
		folders = append(folders, h.SkillFolder(n), filepath.Join(h.Folder(n), "skills"))
	}
	return folders
}
