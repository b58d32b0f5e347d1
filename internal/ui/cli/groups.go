package cli

import "github.com/spf13/cobra"

// A builder makes one command, with all that is under it.
type builder func(*env) *cobra.Command

// A listing is a command of the top level, by the name that calls it.
type listing struct {
	name  string
	build builder
}

// A group is one heading of the help.
type group struct {
	title    string
	commands []listing
}

// groups lists every command, in the order of the help: those in daily use come first.
func groups() []group {
	return []group{
		{"Begin", []listing{
			{"setup", setupCommand},
			{"demo", demoCommand},
		}},
		{"The daily loop", []listing{
			{"orient", orient},
			{"start", start},
			{"checkpoint", checkpoint},
			{"handoff", handoff},
			{"recall", recall},
			{"note", noteCommand},
			{"read", read},
		}},
		{"The owner's day", []listing{
			{"inbox", inbox},
			{"log", logCommand},
			{"card", cardCommand},
			{"tui", tuiCommand},
			{"map", mapCommand},
		}},
		{"Plans and documents", []listing{
			{"tranche", trancheCommand},
			{"queue", queueCommand},
			{"apply", apply},
			{"library", libraryCommand},
			{"search", search},
		}},
		{"Proof and judgement", []listing{
			{"verify", verify},
			{"evidence", evidenceList},
			{"trust", trust},
			{"star", starCommand},
			{"jury", juryCommand},
			{"arm", arm},
			{"disarm", disarm},
		}},
		{"Memory and code", []listing{
			{"why", why},
			{"prepare", prepare},
			{"record", recordCommit},
			{"journey", listJourney},
			{"reconcile", reconcile},
		}},
		{"Several machines", []listing{
			{"connect", connect},
			{"disconnect", disconnect},
			{"share", share},
			{"attach", attach},
			{"sync", syncNow},
			{"key", keyCommand},
		}},
		{"Projects and their upkeep", []listing{
			{"init", initCommand},
			{"link", link},
			{"unlink", unlink},
			{"project", projectCommand},
			{"import", importCommand},
			{"export", exportCommand},
			{"erase", erase},
			{"quarantine", quarantineCommand},
			{"doctor", doctor},
			{"cache", cacheCommand},
		}},
		{"Agents and other programs", []listing{
			{"conversation", conversationCommand},
			{"skills", skillsCommand},
			{"hook", hookCommand},
			{"mcp", mcpCommand},
			{"herdr", herdrCommand},
			{"schema", schemaCommand},
		}},
	}
}

// builderOf returns the builder of the command with this name, or nil.
func builderOf(name string) builder {
	for _, g := range groups() {
		for _, listed := range g.commands {
			if listed.name == name {
				return listed.build
			}
		}
	}
	return nil
}
