// Package text shortens stored text and makes it safe to show.
package text

import (
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// Ellipsis ends whatever was cut short.
const Ellipsis = "…"

// Dangerous reports whether r could steer a terminal or reorder what it shows.
func Dangerous(r rune) bool {
	if r == '\n' || r == '\t' {
		return false
	}
	return unicode.IsControl(r) || r >= 0x2028 && r <= 0x202e || r >= 0x2066 && r <= 0x2069
}

// Safe spells out control characters, so that s can be shown as it is. Line
// breaks and tabs stay. The result is valid UTF-8.
func Safe(s string) string {
	if utf8.ValidString(s) && !strings.ContainsFunc(s, Dangerous) {
		return s
	}
	var b strings.Builder
	for _, r := range strings.ReplaceAll(s, "\r\n", "\n") {
		switch {
		case !Dangerous(r):
			b.WriteRune(r)
		case r < 0x100:
			fmt.Fprintf(&b, `\x%02x`, r)
		default:
			fmt.Fprintf(&b, `\u%04x`, r)
		}
	}
	return b.String()
}

// Line makes s safe and puts it on one line of at most size bytes.
func Line(s string, size int) string {
	var b strings.Builder
	for word := range strings.FieldsSeq(s) {
		if b.Len() > size {
			break
		}
		if b.Len() > 0 {
			b.WriteByte(' ')
		}
		b.WriteString(Safe(Clip(word, size+utf8.UTFMax)))
	}
	return Clip(b.String(), size)
}

// Clip cuts s to at most size bytes, between characters, and marks the cut.
func Clip(s string, size int) string {
	if len(s) <= size {
		return s
	}
	if size < len(Ellipsis) {
		return ""
	}
	return s[:boundary(s, size-len(Ellipsis))] + Ellipsis
}

// boundary returns the last offset at or before n at which a character starts.
func boundary(s string, n int) int {
	for n > 0 && !utf8.RuneStart(s[n]) {
		n--
	}
	return n
}

// Hang makes s safe and marks each of its later lines, so that none of them
// can pass for a heading or an item of the text around it.
func Hang(s string) string {
	return strings.ReplaceAll(Safe(strings.TrimRight(s, "\r\n")), "\n", "\n  | ")
}

// Pages splits s into parts of at most size bytes, at line ends where it can.
// Joined, they are s again. There is always at least one.
func Pages(s string, size int) []string {
	var pages []string
	for len(s) > size {
		cut := strings.LastIndexByte(s[:size], '\n') + 1
		if cut < size/2 {
			cut = boundary(s, size)
		}
		pages, s = append(pages, s[:cut]), s[cut:]
	}
	return append(pages, s)
}

// Count writes "1 card" or "3 cards".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Span writes a duration in its largest unit.
func Span(d time.Duration) string {
	switch {
	case d < time.Minute:
		return fmt.Sprintf("%ds", max(0, d/time.Second))
	case d < time.Hour:
		return fmt.Sprintf("%dm", d/time.Minute)
	case d < 48*time.Hour:
		return fmt.Sprintf("%dh", d/time.Hour)
	}
	return fmt.Sprintf("%dd", d/(24*time.Hour))
}

// Ago writes how long before now something happened.
func Ago(then, now time.Time) string {
	if now.Sub(then) < time.Minute {
		return "just now"
	}
	return Span(now.Sub(then)) + " ago"
}

// Squash drops case and separators, so that why_now, WhyNow and "why now" compare equal.
func Squash(s string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || unicode.IsSpace(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, s)
}

// Slug turns a title into a name of lower-case letters, digits and hyphens.
func Slug(s string) string {
	words := strings.FieldsFunc(strings.ToLower(s), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
	return strings.Join(words, "-")
}

// Join joins those of parts that are not empty.
func Join(sep string, parts ...string) string {
	kept := make([]string, 0, 8)
	for _, p := range parts {
		if p != "" {
			kept = append(kept, p)
		}
	}
	return strings.Join(kept, sep)
}

// Few writes the first most of items with show, and then counts the rest.
func Few(items []string, most int, show func(string) string) []string {
	var lines []string
	for _, item := range items[:min(len(items), most)] {
		lines = append(lines, show(item))
	}
	if len(items) > most {
		lines = append(lines, fmt.Sprintf("and %d more", len(items)-most))
	}
	return lines
}
