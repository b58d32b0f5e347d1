package words

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dipper/dipper/internal/base/text"
)

// A Query is what a person asked for: phrases that must all occur.
type Query struct {
	phrases [][]token
}

// maxTerms bounds the work of one query.
const maxTerms = 256

// Parse reads a query. Each run of characters between spaces is a phrase, as is
// whatever stands between a pair of double quotes. Nothing else is syntax.
func Parse(query string) Query {
	var runs []string
	if quoted := strings.Split(query, `"`); len(quoted)%2 == 1 && strings.Trim(query, `" `) != "" {
		for i, part := range quoted {
			if i%2 == 1 {
				runs = append(runs, part)
			} else {
				runs = append(runs, strings.Fields(part)...)
			}
		}
	} else {
		runs = strings.Fields(query)
	}
	var q Query
	terms := 0
	for _, run := range runs {
		var phrase []token
		for t := range tokens(run) {
			terms++
			if terms <= maxTerms {
				phrase = append(phrase, t)
			}
		}
		if phrase != nil {
			q.phrases = append(q.phrases, phrase)
		}
	}
	return q
}

// Loose returns the query's words without its signs, so that rate-limit also
// finds "rate limit". It reports false if that is no other query, or too vague.
func (q Query) Loose() (Query, bool) {
	var loose Query
	dropped, letters := false, 0
	for _, phrase := range q.phrases {
		var run []token
		for _, t := range append(phrase, token{span: span{sign: true}}) {
			dropped = dropped || t.sign && t.term != ""
			if !t.sign {
				run = append(run, t)
				letters += len(t.term)
			} else if run != nil {
				loose.phrases = append(loose.phrases, run)
				run = nil
			}
		}
	}
	return loose, dropped && letters >= minPrefix
}

// minPrefix is the length from which a word also finds those that start with it.
const minPrefix = 3

// Empty reports whether the query has no terms.
func (q Query) Empty() bool { return len(q.phrases) == 0 }

// Match returns the query in FTS5's syntax. Terms hold no ASCII but letters and
// digits, so none can leave its quotes. begins says whether a word is the start of
// any longer term: asking for those costs time for every match of the word itself.
func (q Query) Match(begins func(word string) bool) string {
	var match []string
	for _, phrase := range q.phrases {
		terms := make([]string, len(phrase))
		for i, t := range phrase {
			terms[i] = t.term
		}
		quoted := `"` + strings.Join(terms, " ") + `"`
		last := phrase[len(phrase)-1]
		if r, _ := utf8.DecodeLastRuneInString(last.term); !last.sign && len(last.term) >= minPrefix && unicode.IsLetter(r) && inWord(r) && begins(last.term) {
			quoted += "*"
		}
		match = append(match, quoted)
	}
	return strings.Join(match, " ")
}

// Snippet returns a line of s around the first place where the query shows,
// and whether it shows at all. If not, the line is the start of s.
func (q Query) Snippet(s string) (string, bool) {
	const size = 160
	at, best := 0, 0
	longest := 1
	for _, phrase := range q.phrases {
		longest = max(longest, len(phrase))
	}
	recent := make([]token, 0, 2*longest)
	for t := range tokens(s) {
		if len(recent) == cap(recent) {
			recent = append(recent[:0], recent[longest:]...)
		}
		recent = append(recent, t)
		for _, phrase := range q.phrases {
			if score := likeness(phrase, recent); score > best {
				at = recent[len(recent)-len(phrase)].start
				best = score
			}
		}
		if best == exact {
			break
		}
	}
	return Excerpt(s, at, size), best > 0
}

// Excerpt returns a line of about size bytes of s, which begins a little before
// the byte at.
func Excerpt(s string, at, size int) string {
	const lead = 40
	if at <= lead || len(s) <= size {
		return text.Line(s, size)
	}
	start := at - lead
	for !utf8.RuneStart(s[start]) {
		start++
	}
	if space := strings.IndexAny(s[start:at], " \n"); space >= 0 {
		start += space
	}
	return text.Ellipsis + text.Line(s[start:], size)
}

const (
	akin = iota + 1
	exact
)

// likeness says how well the last of recent match a phrase.
func likeness(phrase, recent []token) int {
	if len(recent) < len(phrase) {
		return 0
	}
	score := exact
	for i, t := range recent[len(recent)-len(phrase):] {
		want := phrase[i].term
		switch first, _ := utf8.DecodeRuneInString(want); {
		case t.term == want:
		case t.sign || len(want) < minPrefix || !inWord(first):
			return 0
		// The index also matches stems, and the parts of identifiers.
		case strings.Contains(t.term, want[:max(minPrefix, len(want)-3)]):
			score = akin
		default:
			return 0
		}
	}
	return score
}
