package scope

import (
	"path"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/base/text"
)

var lineSuffix = text.Pattern(`(?::\d+(?:[-:,]\d+)*:?|#L\d+(?:-L?\d+)?)$`)

// WithoutLine returns the file of a reference such as pool.go:12, pool.go:12:5,
// pool.go:3-9 or pool.go#L12. Any other path is returned as it is.
func WithoutLine(reference string) string {
	if !strings.ContainsAny(reference, ":#") {
		return reference
	}
	return lineSuffix().ReplaceAllString(reference, "")
}

// Meant returns those of files that a path which names none may have been meant
// for: the ones that end in it, in any letter case, or else those with its last name.
func Meant(given string, files []string) []string {
	given = strings.ToLower(strings.TrimSuffix(given, "/"))
	for _, ending := range []string{given, path.Base(given)} {
		var meant []string
		for _, file := range files {
			for name := file; name != "."; name = path.Dir(name) {
				if strings.HasSuffix("/"+strings.ToLower(name), "/"+ending) {
					meant = append(meant, name)
				}
			}
		}
		if len(meant) > 0 {
			slices.Sort(meant)
			return slices.Compact(meant)
		}
	}
	return nil
}
