package importers

import (
	"strconv"
	"strings"
	"unicode"
)

// addCriteria adds each entry of a Markdown list, or else each line, to the
// card's acceptance. A tick is a claim and no proof, so it is only kept.
func (r *record) addCriteria(markdown string) {
	var entries []string
	var fence fence
	listed, joins := false, false
	for line := range strings.Lines(markdown) {
		line = strings.TrimRight(line, " \t\n")
		entry, isItem := cutBullet(strings.TrimSpace(line))
		switch fenced := fence.holds(line); {
		case fenced && len(entries) > 0:
			entries[len(entries)-1] += "\n" + line
		case line == "":
			joins = false
		case !isItem && listed && (joins || line[0] == ' ' || line[0] == '\t'):
			entries[len(entries)-1] += "\n" + entry
		default:
			entries, listed, joins = append(entries, entry), isItem, isItem
		}
	}
	for _, entry := range entries {
		entry, ticked := cutCheckbox(entry)
		if entry == "" {
			continue
		}
		if r.content.Acceptance = append(r.content.Acceptance, entry); ticked {
			r.keep("ticked criteria", strconv.Itoa(len(r.content.Acceptance)))
		}
	}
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
	if len(entry) < 3 || entry[0] != '[' || entry[2] != ']' || !strings.ContainsAny(entry[1:2], " xX") {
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
