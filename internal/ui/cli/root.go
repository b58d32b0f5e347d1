package cli

import "github.com/spf13/cobra"

const about = `Dipper is a private project memory for coding agents and their owners.

Run "dipper setup" in a checkout, and your agents start each conversation
knowing what was done, decided and tried. The first three groups below are all
that most days need.`

// Commands returns the whole tree of commands, from which the manual is made.
func Commands() *cobra.Command { return newRoot(newEnv(), "") }

// newRoot builds the commands. If called names one, it builds only that one,
// since building them all would add a millisecond to every call.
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

	if build := builderOf(called); build != nil {
		root.AddCommand(build(e))
		return root
	}

	for _, g := range groups() {
		root.AddGroup(&cobra.Group{ID: g.title, Title: g.title + ":"})
		for _, listed := range g.commands {
			cmd := listed.build(e)
			cmd.GroupID = g.title
			root.AddCommand(cmd)
		}
	}
	root.AddCommand(version(e))
	if called == "help" {
		refuseUnknownTopics(root)
	}

	// Little Dipper's spellings.
	for _, build := range []builder{cardCreate, cardAppend, cardShow, cardHistory, cardSearch} {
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

func spelled(prefix string, cmd *cobra.Command) *cobra.Command {
	cmd.Use, cmd.Hidden = prefix+cmd.Use, true
	return cmd
}
