package cli

import "github.com/spf13/cobra"

func syncCommands(*env) []*cobra.Command { return nil }
