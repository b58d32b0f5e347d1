package library

import (
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/base/text"
)

// Title returns the title or description in the document's front matter, or else
// its first line of text, without Markdown's heading marks.
func (d Document) Title() string {
	const size = 120
	front, prose := CutFrontMatter(d.Text.Value())
	for _, key := range []string{"title:", "description:"} {
		for line := range strings.Lines(front) {
			value, found := strings.CutPrefix(line, key)
			value = strings.Trim(value, " \t\n\"'>|-")
			if found && value != "" {
				return text.Line(value, size)
			}
		}
	}
	for line := range strings.Lines(prose + "\n" + front) {
		if title := strings.TrimSpace(strings.TrimLeft(line, "# ")); title != "" && title != "---" {
			return text.Line(title, size)
		}
	}
	return ""
}

// CutFrontMatter returns what stands between two lines of --- at the start of a
// text, and what follows them.
func CutFrontMatter(document string) (front, prose string) {
	rest, opens := strings.CutPrefix(document, "---\n")
	front, prose, closes := strings.Cut(rest, "\n---\n")
	if !opens || !closes {
		return "", document
	}
	return front, prose
}

// Withdrawn returns the status of a decision record that says that it does not
// hold, such as "Superseded by 0002". For any other text it returns "".
//
// The status stands near the top: after "Status:", in the front matter or not, or
// under a heading "Status".
func Withdrawn(document string) string {
	const topBytes, size, marks = 1 << 10, 60, " \t\n#*_-\"'"
	follows := false
	for line := range strings.Lines(text.Clip(document, topBytes)) {
		line = strings.Trim(line, marks)
		key, value, _ := strings.Cut(line, ":")
		if follows {
			value = line
		} else if !strings.EqualFold(strings.Trim(key, marks), "status") {
			continue
		}
		value = strings.Trim(value, marks)
		follows = value == ""
		opensWith := func(word string) bool { return strings.HasPrefix(strings.ToLower(value), word) }
		switch {
		case slices.ContainsFunc([]string{"superseded", "superceded", "deprecated", "rejected", "obsolete", "withdrawn"}, opensWith):
			return text.Line(value, size)
		case !follows:
			return ""
		}
	}
	return ""
}
