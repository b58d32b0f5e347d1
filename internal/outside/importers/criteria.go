package importers

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// addCriteria adds each entry of a Markdown list, and each other line, to the
// card's acceptance. Headings, and prose around a list of checkboxes, are no
// criteria and are kept as text. So is a tick, which is a claim and no proof.
func (r *record) addCriteria(markdown string) {
	entries := splitEntries(markdown)
	boxes := slices.ContainsFunc(entries, func(e entry) bool { return hasCheckbox(e.text) })
	var around, ticks []string
	for _, e := range entries {
		switch criterion, ticked := cutCheckbox(e.text); {
		case criterion == "":
		case !e.listed && !hasCheckbox(e.text) && (boxes || isDivider(e.text)):
			around = append(around, e.text)
		default:
			r.content.Acceptance = append(r.content.Acceptance, criterion)
			if ticked {
				ticks = append(ticks, strconv.Itoa(len(r.content.Acceptance)))
			}
		}
	}
	r.keep("about the criteria", strings.Join(around, "\n"))
	r.keep("ticked criteria", ticks...)
}

// An entry is an item of a Markdown list, without its marker, or a line outside any.
type entry struct {
	text   string
	listed bool
}

func splitEntries(markdown string) []entry {
	var entries []entry
	var lines []string
	var code fence
	listed, joins := false, false
	finish := func() {
		if len(lines) > 0 {
			entries = append(entries, entry{strings.Join(lines, "\n"), listed})
			lines = lines[:0]
		}
	}
	for line := range strings.Lines(markdown) {
		line = strings.TrimRight(line, " \t\n")
		words, isItem := cutBullet(strings.TrimSpace(line))
		switch fenced := code.holds(line); {
		case fenced && len(lines) > 0:
			lines = append(lines, line)
		case line == "":
			joins = false
		case !isItem && listed && (joins && !isDivider(line) && !hasCheckbox(line) || line[0] == ' ' || line[0] == '\t'):
			lines = append(lines, words)
		default:
			finish()
			lines = append(lines, words)
			listed = isItem
			joins = isItem
		}
	}
	finish()
	return entries
}

// isDivider reports whether a line is a heading or a rule.
func isDivider(line string) bool {
	marker, _ := cutWord(line)
	return strings.Trim(marker, "#") == "" && marker != "" || len(line) >= 3 && strings.Trim(line, "-*_") == ""
}

func hasCheckbox(entry string) bool {
	return len(entry) >= 3 && entry[0] == '[' && entry[2] == ']' && strings.ContainsAny(entry[1:2], " xX")
}

// cutBullet removes the marker of a list entry: a dash, a star, a plus or a number.
func cutBullet(line string) (string, bool) {
	marker, rest := cutWord(line)
	number := strings.TrimRight(marker, ".)")
	if marker == "-" || marker == "*" || marker == "+" || marker == "•" || isNumber(number) && len(number)+1 == len(marker) {
		return strings.TrimSpace(rest), true
	}
	return line, false
}

// cutCheckbox removes "[ ]" or "[x]", and the "#1" that Backlog.md puts after it.
func cutCheckbox(entry string) (rest string, ticked bool) {
	if !hasCheckbox(entry) {
		return entry, false
	}
	rest = strings.TrimSpace(entry[3:])
	if number, after := cutWord(rest); strings.HasPrefix(number, "#") && isNumber(number[1:]) {
		rest = strings.TrimSpace(after)
	}
	return rest, entry[1] != ' '
}

func cutWord(s string) (word, rest string) {
	if end := strings.IndexFunc(s, unicode.IsSpace); end >= 0 {
		return s[:end], s[end:]
	}
	return s, ""
}

func isNumber(s string) bool { return s != "" && strings.Trim(s, "0123456789") == "" }
