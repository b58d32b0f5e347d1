package session

import (
	"fmt"
	"strings"

	"github.com/dipper/dipper/internal/base/text"
)

const (
	// BriefSize is the most bytes in a brief.
	BriefSize = 4096
	// PageSize is the most bytes in a page of a read. It leaves room in 8 KiB
	// for the line that says which page it is.
	PageSize = 7800
	// mostTitle is the most bytes in a section's heading.
	mostTitle = 160
)

// A Section is one part of a brief. Its items may hold any stored text.
type Section struct {
	// Title heads a list of items. Without one, each item is a line of its own,
	// and must open with words of ours.
	Title string
	Items []string
	// Unlisted counts further items that were not loaded.
	Unlisted int
	// Ref is the read that holds the whole section.
	Ref string
	// Rest is the command that shows what is left out of a section with no Ref,
	// given how many items were shown.
	Rest func(shown int) string
	// Must says why the section has to be known. If one of its items is left out
	// or shortened, Ref becomes a required read.
	Must string
	// Clip, if it is set, is the size to which items are cut when room is short.
	Clip int
	// Most, if it is set, bounds the section's bytes until every other has had its turn.
	Most int
	// Yielding counts the items, at the end of Items, that are not about the card
	// itself. They get only the room that every section's other items have left.
	Yielding int
	// Appendix follows the items in the read, and is never in the brief.
	Appendix string
	// Apart puts an empty line before a section with no title.
	Apart bool
}

// Whole returns the text of the section's read. It is quoted as in a brief, so
// that no stored text can pass for a heading or a line of ours.
func (s Section) Whole() string {
	var b strings.Builder
	if s.Title != "" {
		b.WriteString("## " + text.Line(s.Title, mostTitle) + "\n")
	}
	for _, item := range s.Items {
		b.WriteString(s.line(item))
	}
	// A section that has no read of its own may have loaded only some of its items.
	if s.Ref == "" {
		b.WriteString(s.notice(len(s.Items), 0))
	}
	return b.String() + s.Appendix
}

// line writes one item.
func (s Section) line(item string) string {
	if s.Title == "" {
		return text.Hang(item) + "\n"
	}
	return "- " + text.Hang(item) + "\n"
}

// Last returns s with all its items yielding.
func (s Section) Last() Section {
	s.Yielding = len(s.Items)
	return s
}

// own returns s without the items that yield, which it counts as unlisted.
func (s Section) own() Section {
	s.Items = s.Items[:len(s.Items)-s.Yielding]
	s.Unlisted += s.Yielding
	s.Yielding = 0
	return s
}

func (s Section) heading() string {
	switch {
	case s.Apart:
		return "\n"
	case s.Title == "":
		return ""
	}
	return "\n## " + text.Line(s.Title, mostTitle) + "\n"
}

// notice counts what was left out or shortened, and says where it is.
func (s Section) notice(shown, shortened int) string {
	left := len(s.Items) + s.Unlisted - shown
	if left == 0 && shortened == 0 {
		return ""
	}
	what := fmt.Sprintf("%d left out", left)
	if left == 0 {
		what = "shortened"
	}
	switch {
	case s.Must != "":
		return fmt.Sprintf("(%s; required: dipper read %s)\n", what, s.Ref)
	case s.Ref != "":
		return fmt.Sprintf("(%s: dipper read %s)\n", what, s.Ref)
	case s.Rest != nil:
		return fmt.Sprintf("(%s: %s)\n", what, s.Rest(shown))
	}
	return "(" + what + ")\n"
}
