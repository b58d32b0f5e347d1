package erasure

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/rules/event"
)

// shortestPhrase is the fewest characters that can be erased by themselves.
// Fewer would be found in nearly every event.
const shortestPhrase = 3

// mostPhrases is how many one request may give, since each is sought in every event.
const mostPhrases = 1000

// mostBytes keeps all the phrases together within what a regular expression can
// hold. It is several times what one request may give.
const mostBytes = 1 << 20

// Words are phrases to erase. They are found in any case and inside longer
// words, and a space in one stands for any run of spaces, hyphens or
// underscores. An accent may be composed or not, and an apostrophe straight or
// curly. The zero value finds nothing.
type Words struct {
	phrases []string
	pattern *regexp.Regexp
	// clues has, for each spelling of a phrase, a part in lower case that JSON writes as it is.
	clues [][]byte
}

// ParseWords reads one phrase from each line that is not blank.
func ParseWords(lines string) (Words, error) {
	var phrases []string
	for i, phrase := range strings.Split(lines, "\n") {
		phrase = strings.TrimSpace(phrase)
		if phrase == "" {
			continue
		}
		if isTooShort(phrase) {
			return Words{}, fault.Usage(fault.CodeInvalidInput, "line %d of the text to erase has fewer than %d characters", i+1, shortestPhrase).
				WithHint("give more of the words around it, or erase the whole item by its ref")
		}
		phrases = append(phrases, phrase)
	}
	if len(phrases) > mostPhrases {
		return Words{}, fault.Usage(fault.CodeTooLarge, "the text to erase has more than %d lines", mostPhrases).
			WithHint("erase it in parts, or erase the items that hold it by their refs")
	}
	if phrases == nil {
		return Words{}, fault.Usage(fault.CodeInvalidInput, "the text to erase is empty").WithHint("give one word or phrase on each line")
	}
	return NewWords(phrases), nil
}

func isTooShort(phrase string) bool {
	return utf8.RuneCountInString(strings.TrimSpace(phrase)) < shortestPhrase
}

// NewWords returns the Words for those of phrases that are long enough.
func NewWords(phrases []string) Words {
	size := 0
	phrases = slices.DeleteFunc(event.Distinct(phrases), func(phrase string) bool {
		if isTooShort(phrase) || size+len(phrase) > mostBytes {
			return true
		}
		size += len(phrase)
		return false
	})
	if len(phrases) == 0 {
		return Words{}
	}
	spellings := spellingsOf(phrases)
	anyApostrophe := strings.NewReplacer("'", "['’]", "’", "['’]")
	alternatives := lists.Map(spellings, func(spelling string) string {
		parts := strings.Fields(anyApostrophe.Replace(regexp.QuoteMeta(spelling)))
		return strings.Join(parts, `[\s\pZ_-]+`)
	})
	// Phrases that touch become one mark, so two marks never do.
	pattern := regexp.MustCompile("(?i)(?:" + strings.Join(alternatives, "|") + ")+")
	pattern.Longest()
	return Words{phrases: phrases, pattern: pattern, clues: lists.Map(spellings, clueOf)}
}

// spellingsOf returns each phrase as given, with its accents composed, and with
// them decomposed, as a Mac's file names and text copied from a PDF may have them.
func spellingsOf(phrases []string) []string {
	var spellings []string
	for _, phrase := range phrases {
		phrase = strings.ToValidUTF8(phrase, string(utf8.RuneError))
		spellings = append(spellings, phrase, norm.NFC.String(phrase), norm.NFD.String(phrase))
	}
	return event.Distinct(spellings)
}

// learnedWords returns the Words that text which was found erased stands for. Its
// inner hyphens and underscores may have been matched by a space.
func learnedWords(found []string) Words {
	spaced := strings.NewReplacer("-", " ", "_", " ")
	var phrases []string
	for _, phrase := range found {
		inner := strings.Trim(phrase, "-_")
		phrases = append(phrases, strings.Replace(phrase, inner, spaced.Replace(inner), 1))
	}
	return NewWords(phrases)
}

// clueOf returns the longest run of letters and digits in a phrase, in lower case.
func clueOf(phrase string) []byte {
	longest := ""
	for _, run := range strings.FieldsFunc(phrase, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		if len(run) > len(longest) {
			longest = run
		}
	}
	return foldCase([]byte(longest))
}

// foldCase goes through upper case, so that both forms of a Greek sigma come out alike.
func foldCase(s []byte) []byte { return bytes.ToLower(bytes.ToUpper(s)) }

// Phrases returns what w finds.
func (w Words) Phrases() []string { return w.phrases }

// Replace returns s with Mark wherever one of the words stood.
func (w Words) Replace(s string) string { return w.replace(s, Mark) }

// replace leaves alone the marks that s has already.
func (w Words) replace(s, mark string) string {
	if w.pattern == nil || !w.hasClue([]byte(s)) {
		return s
	}
	pieces := strings.Split(s, mark)
	for i, piece := range pieces {
		pieces[i] = w.pattern.ReplaceAllLiteralString(piece, mark)
	}
	return strings.Join(pieces, mark)
}

// mayBeIn is a quick look at a line of JSON. If it is false, the words are not there.
func (w Words) mayBeIn(line []byte) bool {
	return w.pattern != nil && (bytes.Contains(line, []byte(`\u`)) || w.hasClue(line))
}

func (w Words) hasClue(s []byte) bool {
	folded := foldCase(s)
	return slices.ContainsFunc(w.clues, func(clue []byte) bool { return bytes.Contains(folded, clue) })
}
