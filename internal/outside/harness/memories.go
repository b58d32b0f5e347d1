package harness

import (
	"os"
	"path/filepath"
	"strings"
	"unicode/utf16"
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

// ClaudeProject returns the folder in which Claude Code keeps what it has on the folder top.
func (h Homes) ClaudeProject(top string) string {
	return filepath.Join(h.Folder(Claude), "projects", ClaudeName(top))
}

// ClaudeName returns Claude Code's name for a folder: its path, with a dash for each
// UTF-16 unit that is no ASCII letter or digit. Of a long path it gives only the
// start, after which Claude Code puts a hash.
func ClaudeName(path string) string {
	const longest = 200
	var name []byte
	for _, unit := range utf16.Encode([]rune(path)) {
		plain := 'a' <= unit && unit <= 'z' || 'A' <= unit && unit <= 'Z' || '0' <= unit && unit <= '9'
		if !plain {
			unit = '-'
		}
		name = append(name, byte(unit))
	}
	return string(name[:min(len(name), longest)])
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
