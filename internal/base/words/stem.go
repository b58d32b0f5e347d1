package words

import "strings"

// Stem returns the stem of a folded word by Porter's algorithm, so that "retries"
// and "retrying" are one term. It agrees with the stemmer of SQLite's FTS5, by
// which the index finds the texts that are then ranked by this one.
func Stem(word string) string {
	const shortest, longest = 3, 64
	if len(word) < shortest || len(word) > longest {
		return word
	}
	word = withoutTense(singular(word))
	if rest, ok := strings.CutSuffix(word, "y"); ok && hasVowel(rest) {
		word = rest + "i"
	}
	word = replaceEnding(word, 1, []ending{
		{"ational", "ate"}, {"tional", "tion"}, {"enci", "ence"}, {"anci", "ance"}, {"izer", "ize"}, {"logi", "log"}, {"bli", "ble"},
		{"alli", "al"}, {"entli", "ent"}, {"eli", "e"}, {"ousli", "ous"}, {"ization", "ize"}, {"ation", "ate"}, {"ator", "ate"},
		{"alism", "al"}, {"iveness", "ive"}, {"fulness", "ful"}, {"ousness", "ous"}, {"aliti", "al"}, {"iviti", "ive"}, {"biliti", "ble"},
	})
	word = replaceEnding(word, 1, []ending{
		{"icate", "ic"}, {"ative", ""}, {"alize", "al"}, {"iciti", "ic"}, {"ical", "ic"}, {"ful", ""}, {"ness", ""},
	})
	return withoutLastLetter(withoutSuffix(word))
}

type ending struct{ old, new string }

// replaceEnding replaces the first of the endings that word has, if what stands
// before it has at least that many syllables.
func replaceEnding(word string, least int, endings []ending) string {
	for _, e := range endings {
		rest, ok := strings.CutSuffix(word, e.old)
		if !ok || rest == "" {
			continue
		}
		if syllables(rest) >= least {
			return rest + e.new
		}
		break
	}
	return word
}

func singular(word string) string {
	return replaceEnding(word, 0, []ending{{"sses", "ss"}, {"ies", "i"}, {"ss", "ss"}, {"s", ""}})
}

func withoutTense(word string) string {
	if strings.HasSuffix(word, "eed") {
		return replaceEnding(word, 1, []ending{{"eed", "ee"}})
	}
	rest := replaceEnding(word, 0, []ending{{"ed", ""}, {"ing", ""}})
	if rest == word || !hasVowel(rest) {
		return word
	}
	last := len(rest) - 1
	switch {
	case strings.HasSuffix(rest, "at"), strings.HasSuffix(rest, "bl"), strings.HasSuffix(rest, "iz"):
		return rest + "e"
	case last > 0 && rest[last] == rest[last-1] && strings.IndexByte("aeioulsz", rest[last]) < 0:
		return rest[:last]
	case syllables(rest) == 1 && endsShort(rest):
		return rest + "e"
	}
	return rest
}

func withoutSuffix(word string) string {
	if strings.HasSuffix(word, "sion") || strings.HasSuffix(word, "tion") {
		return replaceEnding(word, 2, []ending{{old: "ion"}})
	}
	return replaceEnding(word, 2, []ending{
		{old: "al"}, {old: "ance"}, {old: "ence"}, {old: "er"}, {old: "ic"}, {old: "able"}, {old: "ible"}, {old: "ant"}, {old: "ement"},
		{old: "ment"}, {old: "ent"}, {old: "ou"}, {old: "ism"}, {old: "ate"}, {old: "iti"}, {old: "ous"}, {old: "ive"}, {old: "ize"},
	})
}

// withoutLastLetter drops a silent e, and the second l of a long word.
func withoutLastLetter(word string) string {
	rest, ok := strings.CutSuffix(word, "e")
	if n := syllables(rest); ok && (n > 1 || n == 1 && !endsShort(rest)) {
		word = rest
	}
	if strings.HasSuffix(word, "ll") && syllables(word) > 1 {
		return word[:len(word)-1]
	}
	return word
}

// isVowel counts a y as one where it follows a consonant.
func isVowel(word string, i int) bool {
	return strings.IndexByte("aeiou", word[i]) >= 0 || word[i] == 'y' && i > 0 && !isVowel(word, i-1)
}

func hasVowel(word string) bool {
	for i := range len(word) {
		if isVowel(word, i) {
			return true
		}
	}
	return false
}

// syllables counts the places where a consonant follows a vowel.
func syllables(word string) (n int) {
	for i := 1; i < len(word); i++ {
		if isVowel(word, i-1) && !isVowel(word, i) {
			n++
		}
	}
	return n
}

// endsShort reports whether a word ends as "hop" and "fil" do.
func endsShort(word string) bool {
	n := len(word)
	return n >= 3 && !isVowel(word, n-3) && isVowel(word, n-2) && !isVowel(word, n-1) && strings.IndexByte("wxy", word[n-1]) < 0
}
