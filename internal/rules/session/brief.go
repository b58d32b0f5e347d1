package session

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/base/text"
)

const (
	// BriefSize is the most bytes in a brief.
	BriefSize = 4096
	// PageSize is the most bytes in a page of a read. It leaves room in 8 KiB
	// for the line that says which page it is.
	PageSize = 7800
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
	// Must says why the section has to be known. Such a section's items are
	// never shortened, and if one is left out, Ref becomes a required read.
	Must string
	// Clip is the size to which other items are cut when room is short.
	Clip int
	// Most, if it is set, bounds the section's bytes when room is short.
	Most int
	// Appendix follows the items in the read, and is never in the brief.
	Appendix string
	// Apart puts an empty line before a section with no title.
	Apart bool
}

// Whole returns the text of the section's read.
func (s Section) Whole() string {
	var b strings.Builder
	if s.Title != "" {
		b.WriteString("## " + s.Title + "\n")
	}
	for _, item := range s.Items {
		b.WriteString(s.bullet() + item + "\n")
	}
	return b.String() + s.Appendix
}

func (s Section) bullet() string {
	if s.Title == "" {
		return ""
	}
	return "- "
}

func (s Section) heading() string {
	switch {
	case s.Apart:
		return "\n"
	case s.Title == "":
		return ""
	}
	return "\n## " + text.Line(s.Title, 160) + "\n"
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

// A part is a section as it was fitted.
type part struct {
	text    string
	omitted int
}

// fit writes as much of s as room allows, its notice included.
func (s Section) fit(room int, shorten bool) part {
	if len(s.Items) == 0 {
		return part{}
	}
	// try fills the section, keeping spare bytes free.
	try := func(spare int) part {
		body, shown, shortened := s.heading(), 0, 0
		for _, item := range s.Items {
			clipped := shorten && s.Must == "" && s.Clip > 0 && len(item) > s.Clip
			if clipped {
				item = text.Clip(item, s.Clip)
			}
			if len(item) <= 2*room { // Anything longer cannot fit, however it is shown.
				if line := s.bullet() + text.Hang(item) + "\n"; len(body)+len(line)+spare <= room {
					body, shown = body+line, shown+1
					if clipped {
						shortened++
					}
					continue
				}
			}
			if s.Must == "" {
				break
			}
		}
		return part{body + s.notice(shown, shortened), len(s.Items) + s.Unlisted - shown}
	}
	if p := try(0); len(p.text) <= room {
		return p
	}
	return try(s.longestNotice())
}

func (s Section) longestNotice() int {
	// Counts grow as others shrink, so allow for a few more digits.
	const digits = 8
	return max(len(s.notice(0, 0)), len(s.notice(len(s.Items), 1))) + digits
}

// least is the room that s needs however little there is: all of it if it is
// tiny, or else its heading and notice.
func (s Section) least() int {
	if len(s.Items) == 0 {
		return 0
	}
	floor := len(s.heading()) + s.longestNotice()
	if p := s.fit(floor, true); p.omitted == 0 {
		return len(p.text)
	}
	return floor
}

// A Read is something that an agent must read besides the brief.
type Read struct {
	Ref   string `json:"ref"`
	Why   string `json:"why"`
	Pages int    `json:"pages"`
}

// A Brief is the text from which a cold agent resumes.
type Brief struct {
	// Text is valid UTF-8, free of control characters.
	Text string
	// Reads holds whatever must be known and is not whole in Text.
	Reads []Read
	// Omitted counts the items that were left out.
	Omitted int
}

// Compose fits sections, given in order of priority, into size bytes. Every
// section that loses something says how much, and where to read it.
func Compose(sections []Section, size int) Brief {
	parts, whole := make([]part, len(sections)), true
	room := size
	for i, s := range sections {
		parts[i] = s.fit(room, false)
		room -= len(parts[i].text)
		whole = room >= 0 && parts[i].omitted <= s.Unlisted
		if !whole {
			break
		}
	}
	if !whole {
		least := make([]int, len(sections))
		room = size
		for i, s := range sections {
			least[i] = s.least()
			room -= least[i]
		}
		for i, s := range sections {
			room += least[i]
			share := min(room, cmp.Or(s.Most, room))
			parts[i] = s.fit(max(share, least[i]), true)
			room -= len(parts[i].text)
		}
	}

	var b Brief
	for i, s := range sections {
		b.Text += parts[i].text
		b.Omitted += parts[i].omitted
		if s.Must != "" && (parts[i].omitted > 0 || s.Appendix != "") {
			b.Reads = append(b.Reads, Read{s.Ref, s.Must, len(text.Pages(s.Whole(), PageSize))})
		}
	}
	b.Text = text.Clip(strings.TrimPrefix(b.Text, "\n"), size)
	return b
}

// ComposeFairly is Compose for sections of like worth. It first drops items from
// the longest until all would about fit, so that none crowds out those after it.
func ComposeFairly(sections []Section, size int) Brief {
	sections = slices.Clone(sections)
	const frame = 90 // A heading and a notice.
	weight := func(s Section) (n int) {
		for _, item := range s.Items {
			n += min(len(item), cmp.Or(s.Clip, len(item))) + len("- \n")
		}
		return n
	}
	for {
		total, longest := 0, -1
		for i, s := range sections {
			total += weight(s) + frame*min(1, len(s.Items))
			if s.Title != "" && len(s.Items) > 1 && (longest < 0 || weight(s) > weight(sections[longest])) {
				longest = i
			}
		}
		if total <= size || longest < 0 {
			return Compose(sections, size)
		}
		s := &sections[longest]
		s.Items = s.Items[:len(s.Items)-1]
		s.Unlisted = s.Unlisted + 1
	}
}
