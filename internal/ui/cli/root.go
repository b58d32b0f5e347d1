package cli

import (
	"slices"

	"github.com/spf13/cobra"
)

const about = `Dipper is a private project memory for coding agents and their owners.

It keeps cards, notes and documents outside your checkout, and gives a cold
agent a brief of at most 4 KiB to resume from. Start with "dipper demo".`

// Commands returns the whole tree of commands, from which the manual is made.
func Commands() *cobra.Command { return newRoot(newEnv(), "") }

// newRoot builds the commands. Given the name of one that agents call all day,
// it builds no more than that one needs.
func newRoot(e *env, called string) *cobra.Command {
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
	e.projectFlag(flags)

	if build := hotCommands(called); build != nil {
		root.AddCommand(build(e)...)
		return root
	}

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
	group("Projects and machines", projectCommands(e), syncCommands(e), transferCommands(e), privacyCommands(e))
	group("Agents", agentCommands(e))

	root.AddCommand(version(e))
	if called == "help" {
		refuseUnknownTopics(root)
	}

	// Little Dipper's spellings.
	for _, build := range []func(*env) *cobra.Command{cardCreate, cardAppend, cardShow, cardHistory, cardSearch} {
		root.AddCommand(spelled("card-", build(e)))
	}
	root.AddCommand(spelled("tranche-", trancheCreate(e)))
	return root
}

// refuseUnknownTopics keeps `dipper help WORD` from answering with the help of
// something else.
func refuseUnknownTopics(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	help, _, _ := root.Find([]string{"help"}) // It has just been added.
	help.Args = func(_ *cobra.Command, args []string) error {
		if topic, rest, _ := root.Find(args); len(rest) > 0 && topic.HasAvailableSubCommands() {
			return needVerb(topic, rest)
		}
		return nil
	}
}

func hotCommands(name string) func(*env) []*cobra.Command {
	switch name {
	case "orient", "start", "read", "checkpoint", "handoff":
		return loopCommands
	case "card":
		return cardCommands
	case "note":
		return noteCommands
	case "recall", "search":
		return searchCommands
	case "hook":
		return agentCommands
	}
	return nil
}

func spelled(prefix string, cmd *cobra.Command) *cobra.Command {
	cmd.Use, cmd.Hidden = prefix+cmd.Use, true
	return cmd
}
