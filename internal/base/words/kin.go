package words

import (
	"strings"
	"unicode/utf8"
)

// Two words are kin if one begins with the other, as config and configuration do.
// That catches what a stemmer misses: short forms, compounds, and the endings of
// other languages. It also joins strangers, so kin count for less than the word itself.

// leastKin is the fewest letters that kin share.
const leastKin = 4

// rootOf returns what the longer kin of a folded word begin with, or "" if it can have none.
func rootOf(word string) string {
	letters := []rune(word)
	if len(letters) < leastKin || !isSpelled(word) {
		return ""
	}
	if last := letters[len(letters)-1]; last >= utf8.RuneSelf {
		// The stemmer knows only English, and an ending seldom has more than two letters.
		return string(letters[:max(leastKin, len(letters)-2)])
	}
	if stem := Stem(word); len(stem) >= leastKin && strings.HasPrefix(word, stem) {
		return stem
	}
	return word
}

// isKin reports whether a folded word, which has this stem, is kin of t.
func (t Term) isKin(word, stem string) bool {
	if t.root == "" {
		return false
	}
	related := strings.HasPrefix(word, t.root) || strings.HasPrefix(t.Word, stem) && utf8.RuneCountInString(stem) >= leastKin
	return related && !isStop(word)
}

// KinMatch returns what finds the term's kin, in FTS5's syntax, or "" if it can have none.
func (t Term) KinMatch() string {
	if t.root == "" {
		return ""
	}
	const longestShortForm = 10
	matches := []string{`"` + t.root + `"*`}
	letters := []rune(t.root)
	for n := leastKin; n < len(letters) && n <= longestShortForm; n++ {
		if short := string(letters[:n]); !isStop(short) {
			matches = append(matches, `"`+short+`"`)
		}
	}
	return "(" + strings.Join(matches, " OR ") + ")"
}
