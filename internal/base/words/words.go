// Package words turns text into search terms and back into snippets.
//
// SQLite's own tokenizers drop punctuation and cannot split Chinese or Japanese,
// so the index is given terms that are ready made: words in lower case without
// accents, each character of an unspaced script, and each sign.
package words

import (
	"iter"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/dipper/dipper/internal/base/text"
)

// A token is a term, and where in the text it came from.
type token struct {
	term       string
	start, end int
	sign       bool
}

// signMark opens the term of a sign. No word holds it, since it is one itself.
const signMark = "¤"

// Tag returns a term, made of the letters of name, that no text can produce.
func Tag(name string) string {
	return signMark + signMark + strings.ReplaceAll(text.Slug(name), "-", "")
}

func unspaced(r rune) bool {
	return r >= 0xe00 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul,
		unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)
}

func inWord(r rune) bool { return (unicode.IsLetter(r) || unicode.IsNumber(r)) && !unspaced(r) }

func tokens(s string) iter.Seq[token] {
	return func(yield func(token) bool) {
		for at := 0; at < len(s); {
			r, size := utf8.DecodeRuneInString(s[at:])
			t := token{start: at, end: at + size}
			word := inWord(r)
			for t.end < len(s) {
				next, size := utf8.DecodeRuneInString(s[t.end:])
				if (!word || !inWord(next)) && (next < 0x300 || !unicode.IsMark(next)) {
					break
				}
				t.end += size
			}
			at = t.end
			switch {
			case word || unspaced(r):
				t.term = fold(s[t.start:t.end])
			case unicode.IsPunct(r) || unicode.IsSymbol(r):
				t.term = signMark + strconv.FormatInt(int64(r), 10)
				t.sign = true
			}
			if t.term != "" && !yield(t) {
				return
			}
		}
	}
}

// fold drops a word's case and accents.
func fold(word string) string {
	if utf8.RuneCountInString(word) == len(word) {
		return strings.ToLower(word)
	}
	var b strings.Builder
	for _, r := range strings.ToLower(norm.NFKD.String(word)) {
		if accent := r >= 0x300 && r <= 0x36f; !accent && (r >= utf8.RuneSelf || inWord(r)) {
			b.WriteRune(r)
		}
	}
	return plainLetters.Replace(b.String())
}

// plainLetters spells out the letters that Unicode does not decompose.
var plainLetters = strings.NewReplacer("ß", "ss", "ø", "o", "æ", "ae", "œ", "oe", "ł", "l", "đ", "d", "ı", "i", "ς", "σ")

// Terms returns the terms of s, separated by spaces. The parts of identifiers
// such as parseHTTPRequest follow at the end.
func Terms(s string) string {
	var terms, parts strings.Builder
	for t := range tokens(s) {
		terms.WriteString(t.term)
		terms.WriteByte(' ')
		for _, part := range humps(s[t.start:t.end]) {
			parts.WriteString(fold(part))
			parts.WriteByte(' ')
		}
	}
	return terms.String() + parts.String()
}

// humps splits a word where its case changes, or returns nothing if it does not.
func humps(word string) []string {
	lower := func(i int) bool { return i < len(word) && 'a' <= word[i] && word[i] <= 'z' }
	upper := func(i int) bool { return 'A' <= word[i] && word[i] <= 'Z' }
	var parts []string
	start := 0
	for i := 1; i < len(word); i++ {
		if upper(i) && (lower(i-1) || lower(i+1)) {
			parts, start = append(parts, word[start:i]), i
		}
	}
	if parts == nil {
		return nil
	}
	return append(parts, word[start:])
}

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
		for _, t := range append(phrase, token{sign: true}) {
			dropped = dropped || t.sign && t.term != ""
			if !t.sign {
				run = append(run, t)
				letters = letters + len(t.term)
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
	const size, lead = 160, 40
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
	if at <= lead || len(s) <= size {
		return text.Line(s, size), best > 0
	}
	start := at - lead
	for !utf8.RuneStart(s[start]) {
		start++
	}
	if space := strings.IndexAny(s[start:at], " \n"); space >= 0 {
		start += space
	}
	return text.Ellipsis + text.Line(s[start:], size), true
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
