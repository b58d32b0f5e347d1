package cli

import "github.com/spf13/cobra"

func verifyCommands(*env) []*cobra.Command { return nil }
