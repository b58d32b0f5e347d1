package cli

import "github.com/spf13/cobra"

func tuiCommands(*env) []*cobra.Command { return nil }
