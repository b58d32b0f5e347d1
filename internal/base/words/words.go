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
	term string
	span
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

// A span is where a word or a sign stands in a text.
type span struct {
	start, end int
	sign       bool
}

func isPlain(b byte) bool { return 'a' <= b|0x20 && b|0x20 <= 'z' || '0' <= b && b <= '9' }

// spans yields the words and signs of s. It allocates nothing, since ranking
// passes over whole documents with it.
func spans(s string) iter.Seq[span] {
	return func(yield func(span) bool) {
		for at := 0; at < len(s); {
			if s[at] == ' ' && (at+1 == len(s) || s[at+1] < utf8.RuneSelf) {
				at++
				continue
			}
			start := at
			r, size := utf8.DecodeRuneInString(s[at:])
			word := isPlain(s[at]) || r >= utf8.RuneSelf && inWord(r)
			at = spanEnd(s, at+size, word)
			sign := !word && !unspaced(r)
			if sign && !unicode.IsPunct(r) && !unicode.IsSymbol(r) {
				continue
			}
			if !yield(span{start, at, sign}) {
				return
			}
		}
	}
}

// spanEnd passes over combining marks and, in a word, over its further letters.
func spanEnd(s string, at int, word bool) int {
	for at < len(s) {
		if s[at] < utf8.RuneSelf {
			if !word || !isPlain(s[at]) {
				break
			}
			at++
			continue
		}
		r, size := utf8.DecodeRuneInString(s[at:])
		if (!word || !inWord(r)) && !unicode.IsMark(r) {
			break
		}
		at += size
	}
	return at
}

func tokens(s string) iter.Seq[token] {
	return func(yield func(token) bool) {
		for at := range spans(s) {
			t := token{span: at}
			if at.sign {
				r, _ := utf8.DecodeRuneInString(s[at.start:])
				t.term = signMark + strconv.Itoa(int(r))
			} else {
				t.term = fold(s[at.start:at.end])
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
			parts = append(parts, word[start:i])
			start = i
		}
	}
	if parts == nil {
		return nil
	}
	return append(parts, word[start:])
}

// Count returns how many words s has, or most if it has more.
func Count(s string, most int) (n int) {
	for at := range spans(s) {
		if n == most {
			break
		}
		if !at.sign {
			n++
		}
	}
	return n
}
