package panel

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/dipper/dipper/internal/base/disk"
)

// linkGeminiLogin makes scratch a home for Gemini CLI that has the user's login
// and settings, through links, and none of their instructions or history.
// Gemini CLI has no option to leave out its GEMINI.md, or to keep no transcript.
func linkGeminiLogin(scratch string) error {
	user, _ := os.UserHomeDir() // With no home there is nothing to link.
	home := cmp.Or(os.Getenv("GEMINI_CLI_HOME"), user)
	entries, err := os.ReadDir(filepath.Join(home, ".gemini"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	names := []string{".env"}
	for _, entry := range entries {
		isMemory := filepath.Ext(entry.Name()) == ".md" || slices.Contains([]string{"projects.json", "state.json"}, entry.Name())
		name := filepath.Join(".gemini", entry.Name())
		if info, err := os.Stat(filepath.Join(home, name)); err == nil && info.Mode().IsRegular() && !isMemory {
			names = append(names, name)
		}
	}
	err = os.Mkdir(filepath.Join(scratch, ".gemini"), disk.DirMode)
	for _, name := range names {
		err = errors.Join(err, os.Symlink(filepath.Join(home, name), filepath.Join(scratch, name)))
	}
	return err
}
