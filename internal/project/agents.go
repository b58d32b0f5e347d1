package project

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"github.com/dipper/dipper/internal/base/disk"
	"github.com/dipper/dipper/internal/outside/checkout"
	"github.com/dipper/dipper/internal/outside/harness"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/store/local"
)

// An InstalledHook is one of Dipper's hooks with the file that holds it.
type InstalledHook struct {
	harness.Entry
	Path string
	// Skipped is true if the client does not load that file.
	Skipped bool
}

// InstalledHooks returns Dipper's hooks in the user's and the checkout's settings for a client.
func InstalledHooks(n harness.Name, homes harness.Homes, c checkout.Checkout) (hooks []InstalledHook, unreadable error) {
	paths := []string{n.Settings(homes.Folder(n))}
	if c.Top != "" {
		paths = append(paths, n.ProjectSettings(c.Top)...)
	}
	for _, path := range event.Distinct(paths) {
		var entries []harness.Entry
		settings, err := os.ReadFile(path)
		if err == nil {
			entries, err = n.Entries(settings)
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			unreadable = fmt.Errorf("cannot read %s: %w", path, err)
		}
		for _, entry := range entries {
			hooks = append(hooks, InstalledHook{Entry: entry, Path: path, Skipped: n.Skips(settings)})
		}
	}
	return hooks, unreadable
}

// Problem says what keeps an installed hook from doing its work, if anything.
func (h InstalledHook) Problem(n harness.Name, homes harness.Homes) (problem, mend string) {
	if h.Skipped {
		return "is not loaded", fmt.Sprintf("take the comments and trailing commas out of %s; until then %s skips all of it", h.Path, n.Title())
	}
	if h.Rushed() {
		return fmt.Sprintf("is cut off after %s", h.Timeout), fmt.Sprintf("run `dipper hook uninstall %s`, then `dipper hook install %[1]s`", n)
	}
	if n == harness.Codex && !h.TrustedByCodex(homes) {
		return "is not trusted by Codex yet", "start codex and trust the hooks with /hooks; until then it skips them"
	}
	return "", ""
}

// TrustedByCodex reports whether the user has approved a hook of Codex's.
func (h InstalledHook) TrustedByCodex(homes harness.Homes) bool {
	config, _ := os.ReadFile(homes.CodexConfig()) // With none, nothing is approved.
	return harness.CodexApproves(string(config), h.Path, h.Entry) || harness.CodexApproves(string(config), disk.Resolved(h.Path), h.Entry)
}

// LastRun holds when a hook last ran where it had something to do with Dipper.
func LastRun(m *Memory, n harness.Name, h harness.Hook) local.File[time.Time] {
	return local.At[time.Time](local.Root(m.Root).HookRun(string(n), string(h)))
}

// NoteRun keeps the time to within a minute, which spares most runs a write.
func NoteRun(m *Memory, n harness.Name, h harness.Hook) {
	if last := LastRun(m, n, h); n != "" && m.Now().Sub(last.Recall()).Abs() >= time.Minute {
		_ = last.Jot(m.Now().UTC()) // Only doctor reads it.
	}
}
