package cli

import "github.com/spf13/cobra"

func transferCommands(*env) []*cobra.Command { return nil }
