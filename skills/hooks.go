package skills

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"

	"github.com/dipper/dipper/internal/base/disk"
	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/input"
	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/outside/harness"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/store/local"
	"github.com/dipper/dipper/memory"
)

// HookSettingsRequest names the settings to put Dipper's hooks into, or to take them from.
type HookSettingsRequest struct {
	Harness Harness `json:"harness" need:""`
	// Project asks for the checkout's settings in place of the user's.
	Project bool  `json:"project,omitempty"`
	DryRun  bool  `json:"dryRun,omitempty"`
	Homes   Homes `json:"-"`
}

// HookSettings is what became of a client's settings, or in a dry run would.
type HookSettings struct {
	Harness Harness `json:"harness"`
	Path    string  `json:"path"`
	Changed bool    `json:"changed"`
	DryRun  bool    `json:"dryRun"`
	// Hooks lists the command lines of Dipper's hooks that were added or removed,
	// or are there already. The rest of the file may hold keys, and is never shown.
	Hooks []string `json:"hooks"`
}

// An installation is what must be remembered to give a settings file back as it was.
type installation struct {
	Hollows    harness.Hollows `json:"hollows"`
	MadeFolder bool            `json:"madeFolder"`
}

func installationFile(m *memory.Memory, path string) local.File[installation] {
	return local.At[installation](local.Root(m.Root).Installation(path))
}

// InstallHooks adds the hooks that a client's settings lack.
func InstallHooks(ctx context.Context, m *memory.Memory, req HookSettingsRequest) (HookSettings, error) {
	result, before, err := readHookSettings(ctx, m, &req)
	if err != nil {
		return result, err
	}
	after, hollows, err := req.Harness.Install(before)
	if err != nil {
		return result, badSettings(result.Path, err)
	}
	result.Changed = !bytes.Equal(before, after)
	result.Hooks = hookCommands(req.Harness, after)
	if req.DryRun || !result.Changed {
		return result, nil
	}
	_, err = os.Stat(filepath.Dir(result.Path))
	record := installation{Hollows: hollows, MadeFolder: errors.Is(err, fs.ErrNotExist)}
	if len(hookCommands(req.Harness, before)) > 0 {
		earlier := installationFile(m, result.Path).Recall()
		maps.Copy(record.Hollows, earlier.Hollows)
		record.MadeFolder = earlier.MadeFolder
	}
	if err := installationFile(m, result.Path).Write(record); err != nil {
		return result, project.Explain(m, err)
	}
	return result, writeSettings(result.Path, after)
}

// UninstallHooks takes Dipper's hooks out of a client's settings.
func UninstallHooks(ctx context.Context, m *memory.Memory, req HookSettingsRequest) (HookSettings, error) {
	result, before, err := readHookSettings(ctx, m, &req)
	if err != nil {
		return result, err
	}
	record := installationFile(m, result.Path).Recall()
	after, err := req.Harness.Uninstall(before, record.Hollows)
	if err != nil {
		return result, badSettings(result.Path, err)
	}
	result.Changed = !bytes.Equal(before, after)
	result.Hooks = hookCommands(req.Harness, before)
	if req.DryRun || !result.Changed {
		return result, nil
	}
	if err := writeSettings(result.Path, after); err != nil {
		return result, err
	}
	if record.MadeFolder {
		_ = os.Remove(filepath.Dir(result.Path)) // It stays if the client has used it since.
	}
	_ = installationFile(m, result.Path).Remove() // The next install replaces it.
	return result, nil
}

// readHookSettings finds and reads the file that req names. Its content is nil if there is none.
func readHookSettings(ctx context.Context, m *memory.Memory, req *HookSettingsRequest) (HookSettings, []byte, error) {
	if err := input.Check(req, true); err != nil {
		return HookSettings{}, nil, err
	}
	if !req.Harness.SharesSettings() {
		return HookSettings{}, nil, fault.Usage(fault.CodeInvalidInput, "%s takes Dipper's hooks as a file of their own", req.Harness.Title()).
			WithHint("`dipper setup --harness %s` adds it, and --undo takes it away", req.Harness)
	}
	folder := req.Homes.Folder(req.Harness)
	if req.Project {
		c, err := project.FindCheckout(ctx, m)
		if err != nil {
			return HookSettings{}, nil, err
		}
		folder = req.Harness.Folder(c.Top)
	}
	if !filepath.IsAbs(folder) {
		return HookSettings{}, nil, fault.Environment(fault.CodeNoHome, "cannot tell where %s keeps its settings: %s is no absolute path", req.Harness.Title(), folder).
			WithHint("set HOME, or pass --project")
	}
	result := HookSettings{Harness: req.Harness, Path: req.Harness.Settings(folder), DryRun: req.DryRun}
	settings, err := readSettings(result.Path)
	return result, settings, err
}

// readSettings returns a file's content, or nil if there is no file.
func readSettings(path string) ([]byte, error) {
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return content, err
}

func hookCommands(n harness.Name, settings []byte) []string {
	entries, _ := n.Entries(settings) // The caller has parsed them.
	return lists.Map(entries, func(e harness.Entry) string { return e.Command })
}

func badSettings(path string, err error) error {
	return fault.Usage(fault.CodeBadSettings, "cannot edit %s: %w", path, err).WithHint("mend that file, then run the command again; nothing was changed")
}

// writeSettings replaces a settings file in one step, or for nil removes it. A
// link into the user's dotfiles stays a link, and the file keeps its permissions.
func writeSettings(path string, data []byte) error {
	target := disk.Resolved(path)
	mode := fs.FileMode(disk.FileMode)
	if info, err := os.Stat(target); err == nil {
		mode = info.Mode().Perm()
	}
	info, err := os.Lstat(path)
	linked := err == nil && info.Mode()&fs.ModeSymlink != 0
	switch {
	case linked && data == nil && filepath.Ext(path) == ".json":
		data = []byte("{}\n")
	case linked && data == nil:
		data = []byte{}
	case data == nil:
		return os.Remove(path)
	}
	if linked && target == path {
		err = os.WriteFile(path, data, mode) // The link leads to no file yet.
	} else {
		err = disk.Replace(target, data, true)
		if err == nil {
			err = os.Chmod(target, mode)
		}
	}
	if disk.Refused(err) {
		return fault.Environment(fault.CodeReadOnly, "cannot write %s: %w", path, err).WithHint("run this command yourself, outside the agent's sandbox")
	}
	return err
}
