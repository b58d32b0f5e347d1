package cli

import "github.com/spf13/cobra"

func journeyCommands(*env) []*cobra.Command { return nil }
