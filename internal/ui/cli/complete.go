package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/ui/views"
)

// complete offers values for the argument that is being typed, by what the
// usage line calls it.
func (c *command) complete(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	names, name := c.placeholders(), ""
	if len(args) < len(names) || strings.Contains(c.Use, "...") {
		name = strings.Trim(names[min(len(args), len(names)-1)], "[].")
	}
	switch {
	case strings.HasPrefix(name, "CARD"):
		return c.env.completeCard(cmd, args, typed)
	case name == "STATUS":
		return card.Planned.Choices(), cobra.ShellCompDirectiveNoFileComp
	case slices.Contains([]string{"FILE", "QUESTION", "CHECK", "REMOTE"}, name) || strings.HasPrefix(name, "PATH"):
		return nil, cobra.ShellCompDirectiveDefault
	}
	return nil, cobra.ShellCompDirectiveNoFileComp
}

func (e *env) completeCard(cmd *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var offers []cobra.Completion
	if m, err := e.chosenMemory(cmd.Context()); err == nil {
		names, _ := views.CardNames(cmd.Context(), m, typed) // A shell has no place for an error.
		for _, n := range names {
			offers = append(offers, cobra.CompletionWithDesc(text.Line(n.Name, 200), text.Line(n.Title, 60)))
		}
	}
	return offers, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
}
