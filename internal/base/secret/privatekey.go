package secret

import "strings"

const (
	privateKey = "a private key"
	dashes     = "-----"
)

func keyRules() []rule { return []rule{{"PRIVATE KEY", checkPrivateKey}} }

// checkPrivateKey finds a key in PEM by its first line or its last, since output
// that was cut may hold only one. Such a line with no key beside it is prose.
func checkPrivateKey(s string, from, to int) match {
	isLabel := func(c byte) bool { return isUpper(c) || isDigit(c) || c == ' ' }
	earlier := before(s, from)
	start := from - len(earlier) + runStart(earlier, len(earlier), isLabel)
	end := runEnd(upTo(s, to), to, isLabel)
	if !strings.HasSuffix(s[:start], dashes) || !strings.HasPrefix(s[end:], dashes) {
		return match{}
	}
	label := s[start:end]
	start -= len(dashes)
	end += len(dashes)

	if strings.HasPrefix(label, "BEGIN ") {
		if bodyEnd := keyBodyEnd(s, end); bodyEnd > end {
			return match{start, bodyEnd, privateKey, true}
		}
	}
	if strings.HasPrefix(label, "END ") {
		if bodyStart := keyBodyStart(s, start); bodyStart < start {
			return match{bodyStart, end, privateKey, true}
		}
	}
	return match{}
}

// keyBodyEnd returns where the key that follows a first line ends, or from if none follows.
func keyBodyEnd(s string, from int) int {
	// Between two lines of a key there may be headers, quotes, or the prefix of a log.
	const widestGap = 160
	end := from
	for at := from; at < len(s) && at-end < widestGap; {
		if strings.HasPrefix(s[at:], dashes+"END ") {
			return throughLastLine(s, at, from, end)
		}
		next := runEnd(s, at, isBase64)
		if isKeyLine(s[at:next], followsDirectly(s[end:at])) {
			end = next
		}
		at = max(next, at+1)
	}
	return end
}

// throughLastLine returns the end of the line "-----END ...-----" at s[at], if
// a body lies between from and end.
func throughLastLine(s string, at, from, end int) int {
	label := at + len(dashes)
	closing := strings.Index(upTo(s, label)[label:], dashes)
	if end == from || closing < 0 {
		return end
	}
	return label + closing + len(dashes)
}

// keyBodyStart returns where the key that comes before a last line starts, or to if none does.
func keyBodyStart(s string, to int) int {
	start := runStart(s, to, func(c byte) bool { return isBase64(c) || c == '\n' || c == '\r' || c == '\\' })
	isBreak := func(r rune) bool { return r == '\n' || r == '\r' || r == '\\' }
	for line := range strings.FieldsFuncSeq(s[start:to], isBreak) {
		if isKeyLine(line, true) {
			return runEnd(s, start, func(c byte) bool { return c == '\n' || c == '\r' })
		}
	}
	return to
}

// followsDirectly reports whether gap holds only spaces and line breaks, raw or escaped.
func followsDirectly(gap string) bool {
	return all(gap, func(c byte) bool { return c <= ' ' || c == '\\' })
}

// isKeyLine reports whether a run of base64 is a line of a key. A short one
// counts only where nothing else could stand.
func isKeyLine(run string, expected bool) bool {
	if expected && len(run) >= 16 {
		return has(run[1:], isUpper)
	}
	return len(run) >= 60 && has(run, isUpper) && has(run, isLower)
}
