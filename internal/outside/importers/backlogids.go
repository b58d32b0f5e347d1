package importers

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// idInName returns the id in a name such as "task-7 - Title.md", or "".
func idInName(name string) string {
	id, _, _ := strings.Cut(strings.TrimSuffix(path.Base(name), ".md"), " ")
	if _, number := splitID(id); number == "" {
		return ""
	}
	return id
}

// splitID returns the prefix of an id, and its number without leading zeros.
func splitID(id string) (prefix, number string) {
	cut := strings.LastIndexByte(id, '-') + 1
	parts := strings.Split(id[cut:], ".")
	for i, part := range parts {
		if !isNumber(part) {
			return id, ""
		}
		parts[i] = cmp.Or(strings.TrimLeft(part, "0"), "0")
	}
	return id[:cut], strings.Join(parts, ".")
}

// taskKey is the same for every spelling of a task's id. A project can change
// its prefix, and links keep the old one; drafts are numbered on their own.
func taskKey(id string) string {
	prefix, number := splitID(strings.ToLower(id))
	if number == "" || slices.Contains([]string{"draft-", "doc-", "decision-", "m-"}, prefix) {
		return prefix + number
	}
	return "task-" + number
}
