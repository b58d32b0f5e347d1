package note

import (
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/base/scope"
)

// Scoped reports whether the note is about some paths, and not the whole checkout.
func (n Note) Scoped() bool { return len(n.Paths) > 0 && !slices.Contains(n.Paths, ".") }

// Ages reports whether the note goes stale with its paths. Those of a rule only say where it applies.
func (n Note) Ages() bool { return len(n.Paths) > 0 && n.Kind != Rule }

// AboutOtherFiles reports whether the note is known to concern none of paths.
// With no paths, nothing is known.
func (n Note) AboutOtherFiles(paths []string) bool {
	return n.Scoped() && len(paths) > 0 && !scope.Overlap(n.Paths, paths)
}

// Saying is equal for notes that tell a reader the same, whoever wrote them.
// Spacing and a final full stop do not count.
func (n Note) Saying() string {
	said := []string{string(n.Kind), strings.TrimSuffix(strings.Join(strings.Fields(n.Text), " "), ".")}
	if len(n.Answers) > 0 {
		said = append(said, n.Answers[len(n.Answers)-1].Text)
	}
	if n.Kind == Rule {
		// A rule is shown with its paths.
		said = append(said, n.Paths...)
	}
	return strings.Join(said, "\x00")
}

// Distinct returns list without the notes that say what an earlier one does.
func Distinct(list []Note) []Note {
	said := make(map[string]bool, len(list))
	var distinct []Note
	for _, n := range list {
		saying := n.Saying()
		if !said[saying] {
			distinct = append(distinct, n)
		}
		said[saying] = true
	}
	return distinct
}
