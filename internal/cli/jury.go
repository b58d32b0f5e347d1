package cli

import "github.com/spf13/cobra"

func juryCommands(*env) []*cobra.Command { return nil }
