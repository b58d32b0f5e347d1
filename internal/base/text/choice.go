package text

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Choose returns the choice that s spells, whatever its case and separators.
// The error calls s a what, and lists the choices.
func Choose[T ~string](what, s string, choices ...T) (T, error) {
	names := make([]string, len(choices))
	for i, c := range choices {
		if Squash(s) == Squash(string(c)) {
			return c, nil
		}
		names[i] = string(c)
	}
	return "", fmt.Errorf("unknown %s %q; %s", what, Clip(s, 60), Suggest(s, names))
}

// Suggest names the right spelling nearest to s, or all of them if none is near.
func Suggest(s string, right []string) string {
	s = Squash(Clip(s, 60))
	// Two edits can turn a word of three letters into almost any other.
	best := ""
	least := min(len(s)/3+2, max(2, len(s)-1))
	for _, r := range right {
		if d := levenshtein.ComputeDistance(s, Squash(r)); d < least {
			best, least = r, d
		}
	}
	if best == "" {
		return "use one of " + strings.Join(right, ", ")
	}
	return fmt.Sprintf("did you mean %q?", best)
}
