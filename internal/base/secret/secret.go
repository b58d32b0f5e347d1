// Package secret recognises credentials, so that they stay out of a history
// that is permanent and may sync.
//
// It answers two questions, with different leanings. Find decides whether to
// refuse what a person wrote, so it reports only what is very likely real.
// Mask cleans captured output, so it also hides what merely might be.
package secret

import (
	"cmp"
	"slices"
	"strings"
)

// A match is a part of a text that is, or may be, a credential.
type match struct {
	start, end int
	// kind names it, as in "a GitHub token". It is empty if nothing matched.
	kind string
	// sure is false for what may well be an example or a default.
	sure bool
}

// Find says what kind of credential s holds, or "" if it sees none.
func Find(s string) string {
	for _, m := range matches(s) {
		if m.sure {
			return m.kind
		}
	}
	return ""
}

// Masked stands where a credential stood.
const Masked = "[masked]"

// Mask returns s without its credentials, and how many there were. It takes one
// pass over s, and copies nothing if there are none.
func Mask(s string) (string, int) {
	found := matches(s)
	if len(found) == 0 {
		return s, 0
	}
	slices.SortFunc(found, func(a, b match) int { return cmp.Compare(a.start, b.start) })
	var masked strings.Builder
	count, done := 0, 0
	for _, m := range found {
		overlaps := m.start < done
		if !overlaps {
			masked.WriteString(s[done:m.start])
			masked.WriteString(Masked)
			count++
		}
		done = max(done, m.end)
	}
	masked.WriteString(s[done:])
	return masked.String(), count
}

// matches returns all that the rules find in s. Some may overlap.
func matches(s string) []match {
	found := scan(s)
	// A colour code may stand in the middle of a credential, as after `grep --color`.
	plain, cuts := withoutColour(s)
	if len(cuts) == 0 {
		return found
	}
	for _, m := range scan(plain) {
		m.start = cuts.original(m.start)
		m.end = cuts.original(m.end-1) + 1
		found = append(found, m)
	}
	return found
}
