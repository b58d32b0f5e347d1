package cli

import (
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/dipper/dipper/internal/base/proc"
	"github.com/dipper/dipper/memory"
	"github.com/dipper/dipper/sync"
)

const offlineVariable = "DIPPER_OFFLINE"

// offlineFlag adds --offline. It sets the variable, so that it also holds for
// any dipper that a check or a gate runs.
func offlineFlag(flags *pflag.FlagSet) {
	flags.BoolFunc("offline", "never use the network unasked (or set "+offlineVariable+"=1)", func(value string) error {
		return os.Setenv(offlineVariable, value)
	})
}

// syncing reads the settings of automatic sync.
func syncing() memory.Syncing {
	online := slices.Contains([]string{"", "0", "false", "no", "off"}, strings.ToLower(os.Getenv(offlineVariable)))
	return memory.Syncing{
		Offline: !online, Mode: os.Getenv("DIPPER_SYNC"), Timeout: os.Getenv("DIPPER_SYNC_TIMEOUT"),
		Key: os.Getenv("DIPPER_KEY"), Detach: detach,
	}
}

// detach runs `dipper sync background` with no input, output or terminal, so
// that whoever waits for this command's output does not wait for that one.
func detach(root, projectID string, offline bool) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	cmd := exec.Command(self, "sync", "background", projectID, "--root="+root)
	cmd.Dir = root
	if offline {
		cmd.Args = append(cmd.Args, "--offline")
	}
	return proc.Detach(cmd)
}

func background(e *env) *cobra.Command {
	var req sync.BackgroundRequest
	c := e.command("background PROJECT_ID", "Send what is unsent and pack the store, as Dipper does by itself",
		"dipper sync background 0b7e6a52-3f1c-4a7e-9d55-0c6f1b2a8e34").args(&req.ProjectID)
	c.Hidden = true
	return run(c, &req, sync.Background, func(*printer, struct{}) {})
}
