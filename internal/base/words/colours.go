package words

import "strings"

// WithoutColours drops a terminal's colour codes, whose last letter would join the next word.
func WithoutColours(s string) string {
	parts := strings.Split(s, "\x1b[")
	for i := 1; i < len(parts); i++ {
		parts[i] = strings.TrimPrefix(strings.TrimLeft(parts[i], "0123456789;"), "m")
	}
	return strings.Join(parts, "")
}
