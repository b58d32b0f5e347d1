package cli

import "github.com/spf13/cobra"

func mapCommands(*env) []*cobra.Command { return nil }
