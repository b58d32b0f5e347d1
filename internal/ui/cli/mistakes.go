package cli

import (
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/text"
)

// needVerb answers a command that holds verbs and was given none that it has.
func needVerb(cmd *cobra.Command, args []string) error {
	var verbs []string
	for _, verb := range cmd.Commands() {
		if verb.IsAvailableCommand() {
			verbs = append(verbs, verb.Name())
		}
	}
	hint := "run `" + cmd.CommandPath() + " --help`"
	switch asJSON, _ := cmd.Flags().GetBool("json"); {
	case len(args) > 0:
		word := text.Clip(strings.TrimPrefix(args[0], shield), 60)
		if meant := commandMeant(cmd, word); meant != nil {
			return misuse(meant, "unknown command %q; did you mean `%s`?", word, meant.CommandPath())
		}
		return fault.Usage(fault.CodeUsage, "unknown command %q; %s", word, text.Suggest(word, verbs)).WithHint("%s", hint)
	case asJSON || cmd.HasParent():
		return fault.Usage(fault.CodeUsage, "`%s` needs one of %s", cmd.CommandPath(), strings.Join(verbs, ", ")).WithHint("%s", hint)
	}
	return cmd.Help()
}

// commandMeant returns the command that does what a word does in other tools,
// or nil. The nearest spelling would mislead: "update" is nearest to "create".
// It is only suggested, so that these words stay free.
func commandMeant(noun *cobra.Command, word string) *cobra.Command {
	// Each set of words leads to the first of these verbs that the noun has. A
	// whole command is offered only in place of a card's verb.
	meanings := map[string]string{
		"create add new put set":               "create, add, put, set, new",
		"show get view cat info":               "show",
		"list ls":                              "list, show",
		"ready":                                "dipper card list",
		"status prime":                         "dipper orient",
		"next claim":                           "dipper start",
		"edit update modify":                   "edit, put, set",
		"retire retract remove rm delete drop": "retire, retract, remove, rm, uninstall",
		"done close complete finish reopen":    "dipper card status",
		"comment annotate remember":            "dipper note add",
		"history log":                          "history",
		"tree":                                 "tree",
		"accept":                               "accept",
		"install":                              "export",
	}
	if !noun.HasParent() {
		// A bare verb is most often about cards.
		if i := slices.IndexFunc(noun.Commands(), func(c *cobra.Command) bool { return c.Name() == "card" }); i >= 0 {
			noun = noun.Commands()[i]
		}
	}
	for words, paths := range meanings {
		if !slices.Contains(strings.Fields(words), strings.ToLower(word)) {
			continue
		}
		for path := range strings.SplitSeq(paths, ", ") {
			from := noun
			if rest, whole := strings.CutPrefix(path, "dipper "); whole {
				if noun.Name() != "card" {
					continue
				}
				from, path = Commands(), rest
			}
			if meant, left, err := from.Find(strings.Fields(path)); err == nil && len(left) == 0 {
				return meant
			}
		}
	}
	return nil
}

// flagError explains a flag that could not be parsed.
func flagError(cmd *cobra.Command, err error) error {
	if args := cmd.Flags().Args(); cmd.HasSubCommands() && len(args) > 0 {
		return needVerb(cmd, args) // The unknown verb is the news, not its flags.
	}
	if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		return badValue(cmd, invalid)
	}
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok {
		return misuse(cmd, "%w", err)
	}
	said := text.Clip(err.Error(), 80)
	name := unknown.GetSpecifiedName()
	if advice := flagMeant(cmd, name); advice != "" {
		return misuse(cmd, "%s; %s", said, advice)
	}
	var names []string
	cmd.Flags().VisitAll(func(f *pflag.Flag) {
		if !f.Hidden {
			names = append(names, "--"+f.Name)
		}
	})
	return misuse(cmd, "%s; %s (text that starts with a dash goes after --)", said, text.Suggest(name, names))
}

func badValue(cmd *cobra.Command, invalid *pflag.InvalidValueError) error {
	flag := invalid.GetFlag()
	why := invalid.Unwrap().Error()
	switch {
	case errors.Is(invalid, errTwice):
		return misuse(cmd, "--%s %s", flag.Name, why)
	case flag.Value.Type() == "bool":
		why = "it is true or false"
	case flag.Value.Type() == "int":
		why = errNoNumber.Error()
	}
	return misuse(cmd, "--%s cannot be %q: %s", flag.Name, text.Clip(invalid.GetValue(), 60), why)
}

// flagMeant says how cmd does what a flag of this name does elsewhere, or returns "".
func flagMeant(cmd *cobra.Command, name string) string {
	switch argument := proseArgument(cmd); {
	case !cmd.HasParent() && slices.Contains([]string{"v", "V", "version"}, name):
		return "did you mean `dipper version`?"
	case cmd.Name() == "verify" && len(name) == 1:
		return "a COMMAND goes after --"
	case argument != "" && argument != "TITLE" && slices.Contains([]string{"m", "message", "summary", "text"}, name):
		return "give the " + argument + " as an argument"
	case name == "status" && cmd.Flags().Lookup("purpose") != nil:
		return "`dipper card status CARD STATUS` sets that"
	}
	for _, alike := range []string{
		"purpose description desc body d", "from file", "kind type", "include-retired all", "json format", "status done state",
		"reason note why message m", "label labels tag tags", "limit n", "priority p", "take-over replace force",
		"depends-on dep deps blocked-by", "acceptance ac",
	} {
		if names := strings.Fields(alike); slices.Contains(names, name) {
			if i := slices.IndexFunc(names, func(n string) bool { return cmd.Flags().Lookup(n) != nil }); i >= 0 {
				return `did you mean "--` + names[i] + `"?`
			}
		}
	}
	return ""
}

// proseArgument names cmd's last argument, if that is free text.
func proseArgument(cmd *cobra.Command) string {
	words := strings.Fields(cmd.Use)
	if last := strings.Trim(words[len(words)-1], "[]"); slices.Contains([]string{"TITLE", "SUMMARY", "TEXT"}, last) {
		return last
	}
	return ""
}

// surplus explains an argument for which the usage line has no place.
func (c *command) surplus(args []string) error {
	places := len(c.placeholders())
	advice := "the usage is `" + c.UseLine() + "`"
	switch {
	case c.Flags().Lookup("card") != nil && len(args) == places+1 && !strings.Contains(args[0], " "):
		advice = "a card is named with --card, and text with spaces in it needs quotes"
	case proseArgument(c.Command) != "":
		advice = "text with spaces in it needs quotes"
	}
	return c.misuse("unexpected argument %q; %s", text.Clip(strings.TrimPrefix(args[places], shield), 60), advice)
}

// dashForText refuses a lone dash in place of free text. Its writer has piped
// the text in, and would lose it.
func (c *command) dashForText(args []string) error {
	if name := proseArgument(c.Command); name != "" && len(args) == len(c.placeholders()) && args[len(args)-1] == "-" {
		return c.misuse("%s is not read from standard input; give it as an argument, or pipe JSON to --from -", name)
	}
	return nil
}
