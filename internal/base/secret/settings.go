package secret

import "strings"

// settingRules find a value that is given to a name which ends in a word such as
// "password": in a variable, a flag, a query, a connection string, JSON, YAML or XML.
func settingRules() []rule {
	var rules []rule
	for name := range strings.FieldsSeq("password passwd passphrase pwd _pass .pass _pw") {
		rules = append(rules, rule{name, checkPasswordSetting})
	}
	for name := range strings.FieldsSeq("secret token _auth secret_key_base ?sig &sig x-amz-signature") {
		rules = append(rules, rule{name, checkKeySetting})
	}
	for first := range strings.FieldsSeq("api access account secret private signing encryption master auth subscription") {
		for _, joint := range []string{"", "_", "-", "."} {
			rules = append(rules, rule{first + joint + "key", checkKeySetting})
		}
	}
	return rules
}

// An assignment is how a name is given a value.
type assignment struct {
	// value is where the value starts, inside its quotes if it has any.
	value int
	// quote is the byte that closes the value, or 0 if none does.
	quote byte
	// tight is true of NAME=VALUE, which prose and most code do not write.
	tight bool
	// variable is true if it is tight, and the name is in capitals.
	variable bool
}

// assignmentAt reads what stands between a name that ends at nameEnd and its value.
func assignmentAt(s string, nameEnd int) (assignment, bool) {
	s = upTo(s, nameEnd)
	if isElement(s, nameEnd) {
		return assignment{value: nameEnd + 1, quote: '<'}, true
	}
	at := runEnd(s, nameEnd, func(c byte) bool { return isQuote(c) || c == '\\' || c == ']' || c == '*' })
	at = runEnd(s, at, isBlank)
	sign := signAt(s[at:])
	if sign == "" && !endsFlag(s, nameEnd) {
		return assignment{}, false
	}
	a := assignment{value: runEnd(s, at+len(sign), isBlank)}
	if strings.HasPrefix(s[a.value:], "** ") {
		a.value += len("** ") // It ends a bold label in Markdown.
	}
	a.tight = (sign == "=" || sign == "%3D") && a.value == nameEnd+len(sign)
	a.variable = a.tight && !has(nameBefore(s, nameEnd), isLower)
	opening := runEnd(s, a.value, func(c byte) bool { return c == '\\' })
	if opening < len(s) && isQuote(s[opening]) {
		a.quote = s[opening]
		a.value = opening + 1
	}
	return a, true
}

// isElement reports whether the name that ends at nameEnd opens <name>value</name>.
func isElement(s string, nameEnd int) bool {
	rest, opens := strings.CutPrefix(s[nameEnd:], ">")
	if !opens {
		return false
	}
	_, closing, _ := strings.Cut(rest, "<")
	return strings.HasPrefix(closing, "/"+nameBefore(s, nameEnd)+">")
}

// signAt returns the sign of assignment with which s starts, if any.
func signAt(s string) string {
	if strings.HasPrefix(s, "==") || strings.HasPrefix(s, "::") {
		return ""
	}
	for _, sign := range [...]string{":=", "=>", "=", ":", "%3D"} {
		if strings.HasPrefix(s, sign) {
			return sign
		}
	}
	return ""
}

// nameBefore returns the name that ends at end.
func nameBefore(s string, end int) string {
	earlier := before(s, end)
	return earlier[runStart(earlier, len(earlier), isWord):]
}

// endsFlag reports whether a long flag ends at end, and a space follows it.
func endsFlag(s string, end int) bool {
	return strings.HasPrefix(s[end:], " ") && strings.HasPrefix(nameBefore(s, end), "--")
}

// end returns where the value ends.
func (a assignment) end(s string) int {
	if a.quote != 0 {
		end := runEnd(s, a.value, func(c byte) bool { return c != a.quote && c >= ' ' })
		if end < len(s) && s[end] == a.quote {
			return a.value + len(strings.TrimRight(s[a.value:end], `\`))
		}
	}
	end := a.value
	for end < len(s) && isBare(s[end]) && !startsNextSetting(s[end:]) {
		end++
	}
	return a.value + len(strings.TrimRight(s[a.value:end], ".,;:)]}"))
}

// startsNextSetting reports whether s starts as "&name=" does in a query.
func startsNextSetting(s string) bool {
	if s[0] != '&' && s[0] != ';' && s[0] != ',' {
		return false
	}
	nameEnd := runEnd(upTo(s, 0), 1, isDotted)
	return nameEnd > 1 && strings.HasPrefix(s[nameEnd:], "=")
}

// settingAt returns the assignment to the name that ends at nameEnd, and the
// start of its value. It reports false if there is none, or if the value is
// computed or stands for another.
func settingAt(s string, nameEnd int) (a assignment, value string, ok bool) {
	a, ok = assignmentAt(s, nameEnd)
	if !ok {
		return a, "", false
	}
	value = s[a.value:a.end(upTo(s, a.value))]
	literal := a.quote != 0 || a.variable && has(value, isDigit) || !isCode(value)
	return a, value, literal && !isReference(value) && !isPathOrURL(value)
}

func checkPasswordSetting(s string, _, to int) match {
	a, value, ok := settingAt(s, to)
	mixed := isMixed(value)
	// After "password:" there is more often prose or a type than a password.
	plausible := a.tight || a.quote != 0 || mixed || endsLine(s, a.value+len(value)) && !isSample(value)
	if !ok || len(value) < 4 || !plausible {
		return match{}
	}
	sure := mixed && len(value) >= 6 || a.variable && len(value) >= 8
	sure = sure && !isSample(value) && !strings.Contains(value, " ")
	return match{a.value, a.end(s), "a password", sure}
}

func checkKeySetting(s string, _, to int) match {
	a, value, ok := settingAt(s, to)
	if !ok || len(value) < 8 || strings.Contains(value, " ") {
		return match{}
	}
	// Parsers and language models have tokens too, so a plain word is not enough.
	if !a.variable && !isMixed(value) && !looksRandom(value) {
		return match{}
	}
	return match{a.value, a.end(s), "a secret key or token", looksRandom(value) && !isSample(value)}
}

// endsLine reports whether nothing follows at on its line.
func endsLine(s string, at int) bool {
	return at == len(s) || s[at] == '\n' || s[at] == '\r' || strings.HasPrefix(s[at:], `\n`)
}
