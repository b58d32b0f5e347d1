package editor

import (
	"strings"
	"unicode/utf8"

	"github.com/dipper/dipper/internal/base/text"
)

// A textarea turns tabs into spaces and drops other control characters, and it
// would pass a change of writing direction on to the terminal. While such a
// character is in one, a character of private use stands in for it.
const firstStandIn = 0x100000

func needsStandIn(r rune) bool {
	return r == '\t' || r == '\r' || r == utf8.RuneError || r != '\n' && r < 0xffff && text.Dangerous(r)
}

func isStandIn(r rune) bool { return r >= firstStandIn && needsStandIn(r-firstStandIn) }

// encode returns s as a textarea can hold it.
func encode(s string) string {
	return strings.Map(func(r rune) rune {
		if needsStandIn(r) {
			return firstStandIn + r
		}
		return r
	}, s)
}

// decode undoes encode.
func decode(s string) string {
	return strings.Map(func(r rune) rune {
		if isStandIn(r) {
			return r - firstStandIn
		}
		return r
	}, s)
}

// visible replaces each stand-in with a sign of one cell.
func visible(s string) string {
	const controlPictures = '␀'
	return strings.Map(func(r rune) rune {
		switch {
		case !isStandIn(r):
			return r
		case r-firstStandIn == '\t':
			return '→'
		case r-firstStandIn < ' ':
			return controlPictures + r - firstStandIn
		}
		return utf8.RuneError
	}, s)
}
