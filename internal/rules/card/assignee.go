package card

import (
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/base/text"
)

// Assignees returns those to whom another tool had assigned the card.
func (c Card) Assignees() []string {
	var assignees []string
	for _, key := range ImportedKeys("assignee") {
		for name := range strings.SplitSeq(c.Extra[key].Value(), ", ") {
			if name != "" {
				assignees = append(assignees, name)
			}
		}
	}
	return assignees
}

// AwaitsAssignee reports whether the card arrived assigned, and has not been started here.
func (c Card) AwaitsAssignee() bool { return !c.Started && len(c.Assignees()) > 0 }

// ImportedKeys returns the keys under which tools keep a field.
func ImportedKeys(field string) []string {
	switch strings.ToLower(field) {
	case "type":
		return []string{"type", "issue_type"}
	case "assignee":
		return []string{"assignee", "assignees"}
	}
	return []string{field}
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
