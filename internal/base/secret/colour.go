package secret

import (
	"sort"
	"strings"
)

// A cut is a place in a text from which a colour code was taken out.
type cut struct {
	// at is the place in what is left.
	at int
	// removed counts the bytes taken out so far, this code's included.
	removed int
}

// cuts are in order.
type cuts []cut

// original returns where a byte of what is left stood in the whole text.
func (c cuts) original(at int) int {
	before := sort.Search(len(c), func(i int) bool { return c[i].at > at })
	if before == 0 {
		return at
	}
	return at + c[before-1].removed
}

// withoutColour takes a terminal's control sequences out of s, whether they are
// raw or spelled as in JSON. With no cuts, the text that it returns is empty.
func withoutColour(s string) (string, cuts) {
	var plain strings.Builder
	var made cuts
	copied := 0
	for at := 0; ; {
		bracket := strings.IndexByte(s[at:], '[')
		if bracket < 0 {
			break
		}
		bracket += at
		at = bracket + 1
		escape := escapeAtEnd(s[copied:bracket])
		if escape == "" {
			continue
		}
		last := runEnd(s, at, isParameter)
		if last == len(s) || !isLetter(s[last]) {
			continue
		}
		plain.WriteString(s[copied : bracket-len(escape)])
		copied = last + 1
		at = copied
		made = append(made, cut{plain.Len(), copied - plain.Len()})
	}
	if len(made) > 0 {
		plain.WriteString(s[copied:])
	}
	return plain.String(), made
}

// escapeAtEnd returns the escape character with which s ends, as it is spelled there.
func escapeAtEnd(s string) string {
	for _, spelling := range [...]string{"\x1b", `\u001b`, `\u001B`, `\x1b`, `\033`} {
		if strings.HasSuffix(s, spelling) {
			return spelling
		}
	}
	return ""
}

// endsInColour reports whether s, which ends in a letter, ends in a control sequence.
func endsInColour(s string) bool {
	opening, ok := strings.CutSuffix(s[:runStart(s, len(s)-1, isParameter)], "[")
	return ok && escapeAtEnd(opening) != ""
}

func isParameter(c byte) bool { return isDigit(c) || c == ';' || c == ':' }
