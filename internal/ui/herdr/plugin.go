// Package herdr joins the workspace to Herdr, a terminal multiplexer for coding
// agents: it lays out the plugin, opens its popup, and pastes into a pane.
// It never reads or changes Herdr's configuration.
package herdr

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	plugin "github.com/dipper/dipper/dist/herdr"
	"github.com/dipper/dipper/internal/base/disk"
)

// The names that the manifest gives.
const (
	pluginID   = "dipper.cards"
	entrypoint = "picker"
)

// A Plugin is a folder for `herdr plugin link`.
type Plugin struct {
	Path string `json:"path"`
	// Action is what a shortcut invokes.
	Action string `json:"action"`
}

// Install writes the plugin under Dipper's root. Its commands name the program
// and the root in full, since Herdr's server may have neither in its environment.
func Install(root, program string) (Plugin, error) {
	p := Plugin{filepath.Join(root, "herdr"), pluginID + ".open"}
	// A JSON array of strings is also a TOML one.
	start, err := json.Marshal([]string{program, "--root", root})
	if err != nil {
		return p, err
	}
	manifest := strings.ReplaceAll(plugin.Manifest(), `["dipper"`, strings.TrimSuffix(string(start), "]"))
	path := filepath.Join(p.Path, "herdr-plugin.toml")
	if had, _ := os.ReadFile(path); string(had) == manifest {
		return p, nil
	}
	err = os.MkdirAll(p.Path, 0o700)
	if err == nil {
		err = disk.Replace(path, []byte(manifest), true)
	}
	if err != nil {
		return p, fmt.Errorf("write the plugin: %w", err)
	}
	return p, nil
}
