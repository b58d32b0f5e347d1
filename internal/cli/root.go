package cli

import (
	"slices"

	"github.com/spf13/cobra"
)

const about = `Dipper is a private project memory for coding agents and their owners.

It keeps cards, notes and documents outside your checkout, and gives a cold
agent a brief of at most 4 KiB to resume from. Start with "dipper demo".`

func newRoot(e *env) *cobra.Command {
	cobra.EnableCommandSorting = false
	root := noun("dipper", about)
	root.FParseErrWhitelist.UnknownFlags = false
	root.SilenceErrors, root.SilenceUsage = true, true
	root.SetFlagErrorFunc(flagError)

	flags := root.PersistentFlags()
	flags.BoolVar(&e.json, "json", false, "print one JSON object")
	flags.StringVar(&e.actor, "actor", "", "write under this `NAME` (or set DIPPER_ACTOR)")
	flags.StringVar(&e.root, "root", "", "keep memory in this `DIR` (or set DIPPER_ROOT)")
	offlineFlag(flags)

	group := func(title string, commands ...[]*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, cmd := range slices.Concat(commands...) {
			cmd.GroupID = title
			root.AddCommand(cmd)
		}
	}
	group("The daily loop", loopCommands(e))
	group("Plans", cardCommands(e), planCommands(e))
	group("What is known", noteCommands(e), libraryCommands(e), searchCommands(e))
	group("Proof and judgement", verifyCommands(e), starCommands(e), juryCommands(e))
	group("Memory and code", journeyCommands(e))
	group("Look around", tuiCommands(e), mapCommands(e), demoCommands(e))
	group("Projects and machines", projectCommands(e), syncCommands(e), transferCommands(e))
	group("Agents", agentCommands(e))

	// Little Dipper's spellings.
	for _, build := range []func(*env) *cobra.Command{cardCreate, cardAppend, cardShow, cardHistory, cardSearch} {
		root.AddCommand(spelled("card-", build(e)))
	}
	root.AddCommand(spelled("tranche-", trancheCreate(e)))
	return root
}

func spelled(prefix string, cmd *cobra.Command) *cobra.Command {
	cmd.Use, cmd.Hidden = prefix+cmd.Use, true
	return cmd
}
