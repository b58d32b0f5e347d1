package cli

import (
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/dipper/dipper/internal/app"
)

func syncCommands(*env) []*cobra.Command { return nil }

const offlineVariable = "DIPPER_OFFLINE"

// offlineFlag adds --offline. It sets the variable, so that it also holds for
// any dipper that a check or a gate runs.
func offlineFlag(flags *pflag.FlagSet) {
	flags.BoolFunc("offline", "never use the network unasked (or set "+offlineVariable+"=1)", func(value string) error {
		return os.Setenv(offlineVariable, value)
	})
}

// syncing reads the settings of automatic sync.
func syncing() app.Syncing {
	online := slices.Contains([]string{"", "0", "false", "no", "off"}, strings.ToLower(os.Getenv(offlineVariable)))
	return app.Syncing{Offline: !online, Mode: os.Getenv("DIPPER_SYNC")}
}
