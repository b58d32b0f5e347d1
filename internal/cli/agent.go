package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/dipper/dipper/internal/app"
)

func agentCommands(*env) []*cobra.Command { return nil }

// agentFindings returns doctor's checks of hooks, skills and sandboxes.
func agentFindings(context.Context, *env, *app.App) []app.Finding { return nil } //nolint:unused // doctor calls it.
