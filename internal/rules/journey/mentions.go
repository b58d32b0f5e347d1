package journey

import (
	"slices"
	"strings"
	"unicode"

	"github.com/dipper/dipper/internal/rules/event"
)

// mostMentions bounds the names that are taken from one text.
const mostMentions = 200

// Mentions returns, in lower case and in order, what in a commit's message could
// be the id, callsign or alias of a card. Prose must not name a card by chance, so
// a plain word counts only in square brackets, and a plain number only after "task".
func Mentions(message string) []string {
	var names []string
	before := ""
	for _, field := range strings.FieldsFunc(strings.ToLower(message), separatesNames) {
		name := strings.TrimFunc(field, func(r rune) bool { return !isAlphanumeric(r) })
		switch {
		case name == "":
			continue
		case !strings.ContainsFunc(name, unicode.IsLetter):
			if before == "task" || before == "subtask" {
				names = append(names, name)
			}
		case strings.HasPrefix(field, "[") && strings.Contains(field, "]"):
			names = append(names, name)
			names = append(names, namesIn(name)...)
		default:
			names = append(names, namesIn(name)...)
		}
		before = name
		if len(names) >= mostMentions {
			break
		}
	}
	return event.Distinct(names)
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func separatesNames(r rune) bool { return !isAlphanumeric(r) && !strings.ContainsRune("-_.:~[]", r) }

// namesIn returns a word if it has the look of a name, and the names that it is
// made of: those in fix:bd-12 or [bd-1][bd-2], and the start of a branch's name
// such as bd-12-parser.
func namesIn(word string) []string {
	const longest = 200
	if len(word) > longest {
		return nil
	}
	names := []string{word}
	for part := range strings.FieldsFuncSeq(word, func(r rune) bool { return strings.ContainsRune(":[]", r) }) {
		names = append(names, part)
		steps := strings.Split(part, "-")
		for n := 2; n < len(steps); n++ {
			if strings.ContainsFunc(steps[n-1], unicode.IsDigit) && unicode.IsLetter(rune((steps[n] + "-")[0])) {
				names = append(names, strings.Join(steps[:n], "-"))
			}
		}
	}
	return slices.DeleteFunc(names, func(name string) bool {
		return !strings.ContainsFunc(name, unicode.IsLetter) || !strings.ContainsAny(name, "-_0123456789")
	})
}
