package card

import (
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/base/text"
)

// Assignees returns those to whom another tool had assigned the card.
func (c Card) Assignees() []string {
	return ImportedValues(text.Join(", ", c.Extra["assignee"].Value(), c.Extra["assignees"].Value()))
}

// ImportedValues splits what an import kept under one key, which may be a list, into its members.
func ImportedValues(kept string) []string {
	var values []string
	for value := range strings.SplitSeq(kept, ",") {
		if value = strings.Trim(value, ` "[]`); value != "" {
			values = append(values, value)
		}
	}
	return values
}

// AssignedToOthers reports whether the card has assignees, and none of them goes
// by one of these names. Case, separators and a leading @ make no difference.
func (c Card) AssignedToOthers(names []string) bool {
	plain := func(name string) string { return text.Squash(strings.TrimPrefix(name, "@")) }
	assignees := c.Assignees()
	return len(assignees) > 0 && !slices.ContainsFunc(assignees, func(assignee string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return plain(name) == plain(assignee) })
	})
}
