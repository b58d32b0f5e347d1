package jury

import (
	"fmt"
	"strings"

	"github.com/dipper/dipper/internal/base/text"
)

// A line is one line of a question, with as much of Markdown as matters here.
type line struct {
	number int
	text   string
	// heading is the text of a heading, without its marks.
	heading string
	// depth counts a heading's number signs.
	depth int
	// code is true inside a fence, where nothing is a heading or an option.
	code bool
}

var (
	hashHeading = text.Pattern(`^ {0,3}#{1,6}\s+(.*?)[\s#]*$`)
	boldHeading = text.Pattern(`^(?:\*\*|__)([A-Za-z]{1,3}[0-9]{1,3}\b.*)$`)
	underline   = text.Pattern(`^ {0,3}(?:={3,}|-{3,})$`)
	optionStart = text.Pattern(`^ {0,3}(?:#{1,6}\s+|[-*+]\s+)?(\*\*|__|)(?:Option )?\(?([A-Z])(?:[.):](?:\*\*|__)?|(?:\*\*|__)[.):])[\s\x{a0}]+(\S.*)$`)
	// aboutReply marks a line that turns from the options to the form of the reply.
	aboutReply = text.Pattern(`PICK|REASON|END OF|(?i:^(?:reply|answer|respond|end with|a good answer))`)
)

// splitLines cuts s at any system's line ends, and drops a byte-order mark.
func splitLines(s string) []string {
	return strings.Split(strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n").Replace(strings.TrimLeft(s, "\ufeff")), "\n")
}

func scan(question string) []line {
	var lines []line
	fence := ""
	for i, s := range splitLines(question) {
		l := line{number: i + 1, text: strings.TrimRight(s, " \t"), code: fence != ""}
		bare := strings.TrimSpace(s)
		switch {
		case l.code:
			if strings.HasPrefix(bare, fence) && strings.Trim(bare, fence[:1]) == "" {
				fence = ""
			}
		case strings.HasPrefix(bare, "~~~"), strings.HasPrefix(bare, "```") && !strings.Contains(strings.TrimLeft(bare, "`"), "`"):
			fence = bare[:len(bare)-len(strings.TrimLeft(bare, bare[:1]))]
			l.code = true
		case underline().MatchString(l.text) && standsAlone(lines):
			above := &lines[len(lines)-1]
			above.heading = strings.TrimSpace(above.text)
			continue
		default:
			found := hashHeading().FindStringSubmatch(l.text)
			if found == nil {
				found = boldHeading().FindStringSubmatch(l.text)
			}
			if found != nil {
				l.heading = strings.TrimSpace(strings.NewReplacer("**", "", "__", "").Replace(found[1]))
				l.depth = len(bare) - len(strings.TrimLeft(bare, "#"))
			}
		}
		lines = append(lines, l)
	}
	return lines
}

// standsAlone reports whether the last of lines is a paragraph of one line.
func standsAlone(lines []line) bool {
	n := len(lines)
	return n > 0 && lines[n-1].text != "" && lines[n-1].heading == "" && !lines[n-1].code && (n == 1 || lines[n-2].text == "")
}

// label returns what a heading starts with, if that has the shape of a label.
func (l line) label() string {
	if found := labelStart().FindStringSubmatch(l.heading); found != nil {
		return strings.ToUpper(found[1])
	}
	return ""
}

// announces reports whether l says no more than that options follow.
func (l line) announces() bool {
	return l.heading != "" && !strings.HasSuffix(l.heading, "?") || strings.EqualFold(strings.Trim(l.text, "*_: "), "options")
}

// option returns the option that l opens.
func (l line) option() (Option, bool) {
	found := optionStart().FindStringSubmatch(l.text)
	if found == nil || l.code {
		return Option{}, false
	}
	said, mark := found[3], found[1]
	// Emphasis that opened before the letter may close inside the text.
	if mark != "" && strings.Count(said, mark)%2 == 1 {
		said = strings.Replace(said, mark, "", 1)
	}
	return Option{Letter: found[2], Text: said}, true
}

// findOptions returns the one list of options in lines and where it starts.
func findOptions(lines []line) (start int, options []Option, problems []string) {
	var lists [][]int
	for i, l := range lines {
		o, ok := l.option()
		if ok && o.Letter == "A" {
			lists = append(lists, []int{i})
		} else if last := len(lists) - 1; ok && last >= 0 {
			// A far letter is prose, such as "I. e." or "Q: why?".
			switch ahead := int(o.Letter[0]-'A') - len(lists[last]); {
			case ahead == 0:
				lists[last] = append(lists[last], i)
			case ahead <= 2:
				problems = append(problems, fmt.Sprintf("line %d: option %s stands where %s should", l.number, o.Letter, letter(len(lists[last]))))
			}
		}
	}
	start = len(lines)
	for _, list := range lists {
		switch {
		case len(list) < 2:
		case options != nil:
			problems = append(problems, fmt.Sprintf("line %d: a second lettered list starts after that of line %d; "+
				"number one of them, or give each decision a heading such as \"## Q1\"", lines[list[0]].number, lines[start].number))
		default:
			start = list[0]
			for n, at := range list[:len(list)-1] {
				options = append(options, optionOf(lines[at:list[n+1]]))
			}
			rest := lines[list[len(list)-1]:]
			options = append(options, optionOf(rest[:lastOptionEnd(rest)]))
		}
	}
	return start, options, problems
}

func optionOf(lines []line) Option {
	o, _ := lines[0].option()
	texts := []string{o.Text}
	for _, l := range trimmed(lines)[1:] {
		texts = append(texts, strings.TrimSpace(l.text))
	}
	o.Text = strings.Join(texts, "\n")
	return o
}

// lastOptionEnd returns how many of lines belong to the option that opens them:
// its paragraph and what is indented below, or the text under it if it is a heading.
func lastOptionEnd(lines []line) int {
	for i := 1; i < len(lines); i++ {
		l := lines[i]
		if l.text == "" || l.text[0] == ' ' || l.text[0] == '\t' {
			continue
		}
		if l.heading != "" || aboutReply().MatchString(l.text) || underline().MatchString(l.text) || lines[i-1].text == "" && lines[0].heading == "" {
			return i
		}
	}
	return len(lines)
}

// letter names the option at an index: A to Z, and then AA.
func letter(i int) string {
	if i < 26 {
		return string(rune('A' + i))
	}
	return letter(i/26-1) + letter(i%26)
}

func trimmed(lines []line) []line {
	for len(lines) > 0 && lines[0].text == "" {
		lines = lines[1:]
	}
	for len(lines) > 0 && lines[len(lines)-1].text == "" {
		lines = lines[:len(lines)-1]
	}
	return lines
}

// joined returns lines as text, with no two blank lines in a row outside code.
func joined(lines []line) string {
	var texts []string
	for i, l := range lines {
		if l.text != "" || l.code || i > 0 && lines[i-1].text != "" {
			texts = append(texts, l.text)
		}
	}
	return strings.Join(texts, "\n")
}
