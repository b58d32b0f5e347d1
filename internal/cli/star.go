package cli

import "github.com/spf13/cobra"

func starCommands(*env) []*cobra.Command { return nil }
