package harness

import (
	"os"
	"path/filepath"
	"strings"
	"unicode"
)

// MemoryFolders returns the folders in which clients have kept notes of their
// own about the repository whose main worktree is at top.
func (h Homes) MemoryFolders(top string) []string {
	candidates := []string{filepath.Join(h.ClaudeProject(top), "memory")}

	// Gemini CLI gives each project a short name, and says in a file which it is.
	geminiProjects := filepath.Join(h.Folder(Gemini), "tmp")
	entries, _ := os.ReadDir(geminiProjects) // Without the folder there is no memory.
	for _, entry := range entries {
		dir := filepath.Join(geminiProjects, entry.Name())
		if root, _ := os.ReadFile(filepath.Join(dir, ".project_root")); strings.TrimSpace(string(root)) == top {
			candidates = append(candidates, filepath.Join(dir, "memory"))
		}
	}

	var folders []string
	for _, dir := range candidates {
		if holdsMarkdown(dir) {
			folders = append(folders, dir)
		}
	}
	return folders
}

// ClaudeProject returns the folder in which Claude Code keeps what it has on the
// folder top. Its name is that path, with a hyphen for all but ASCII letters and digits.
func (h Homes) ClaudeProject(top string) string {
	name := strings.Map(func(r rune) rune {
		if r <= unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r)) {
			return r
		}
		return '-'
	}, top)
	return filepath.Join(h.Folder(Claude), "projects", name)
}

func holdsMarkdown(dir string) bool {
	entries, _ := os.ReadDir(dir) // What cannot be listed cannot be imported.
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) == ".md" {
			return true
		}
	}
	return false
}
