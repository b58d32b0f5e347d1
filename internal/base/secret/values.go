package secret

import "strings"

// isReference reports whether a value only stands for a secret: a variable, a
// format verb, a gap to fill in, or something that is hidden already.
func isReference(value string) bool {
	if len(value) < 2 || strings.Trim(value, "*xX.…•_-#") == "" {
		return true
	}
	rest := value[1:]
	switch value[0] {
	case '<', '{', '[', '(':
		return true
	case '-':
		return !looksRandom(value) // It is the next flag.
	case '$':
		// Unlike a password that starts with $, a variable's name is of one case.
		name := rest[:runEnd(rest, 0, isWord)]
		return name == "" || !has(name, isDigit) || !has(name, isLower) || !has(name, isUpper)
	case '%':
		// A password may start with an encoded byte, such as %40.
		return len(value) <= 3 || !isDigit(rest[0]) || rest[1] == '$'
	case '#':
		return rest[0] == '{'
	}
	return isUpperName(value)
}

// isUpperName reports whether value is written as the name of a variable is, like DB_PASSWORD.
func isUpperName(value string) bool {
	return strings.Contains(value, "_") && all(value, func(c byte) bool { return isUpper(c) || c == '_' })
}

// isSample reports whether a value is a word that manuals use, or a default
// that everybody knows.
func isSample(value string) bool {
	const words = " pass pwd pw token key string str text bool true false null none nil undefined required optional empty yes" +
		" test admin root guest user postgres mysql redis dev foo bar baz tiger hidden 1234 12345 123456 abc123 "
	const parts = "password passwd secret your example sample placeholder changeme changeit change-me change_me redacted dummy xxxx ... …"
	lower := strings.ToLower(value)
	if strings.Contains(words, " "+lower+" ") {
		return true
	}
	for part := range strings.FieldsSeq(parts) {
		// A long value that holds such a word among digits may still be real.
		if strings.Contains(lower, part) && (!has(value, isDigit) || isPhrase(value) || len(value) <= len(part)+3) {
			return true
		}
	}
	return isSampleToken(value)
}

// isCode reports whether a value with no quotes around it is a call, an index or a field.
func isCode(value string) bool {
	value = strings.TrimLeft(value, "&*!")
	name := value[:runEnd(value, 0, isDotted)]
	rest := value[len(name):]
	if strings.HasPrefix(rest, "(") || strings.HasPrefix(rest, "[") || strings.HasPrefix(rest, "::") || strings.HasPrefix(rest, "->") {
		return strings.Contains(name, ".") || !looksRandom(name)
	}
	return rest == "" && strings.Contains(name, ".") && !has(name, isDigit)
}

// isPathOrURL reports whether a value says where a secret is kept.
func isPathOrURL(value string) bool {
	isPath := strings.HasPrefix(value, "/") && !looksRandom(value) || strings.HasPrefix(value, "./") || strings.HasPrefix(value, "~/")
	return isPath || strings.Contains(value, "://")
}

// looksRandom reports whether a value is long, and changes between digits, small
// letters and capitals more often than names and words do.
func looksRandom(value string) bool {
	if len(value) < 16 || isPhrase(value) {
		return false
	}
	changes := 0
	for i := 1; i < len(value); i++ {
		a, b := value[i-1], value[i]
		if isAlnum(a) && isAlnum(b) && (isDigit(a) != isDigit(b) || isLower(a) && isUpper(b)) {
			changes++
		}
	}
	if has(value, isDigit) {
		return changes*8 >= len(value)
	}
	return changes*5 >= len(value)
}

func isMixed(value string) bool { return has(value, isLetter) && has(value, isDigit) }
