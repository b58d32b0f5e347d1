package erasure

import (
	"strings"
	"unicode/utf8"
)

// overlay takes two versions of one text, each of which may have a mark where
// the other has words. It returns the text that keeps only what both have, and
// the parts of a that b has erased.
func overlay(a, b, mark string) (both string, hidden []string) {
	var out strings.Builder
	for a != b {
		n := commonStart(a, b, mark)
		out.WriteString(a[:n])
		a, b = a[n:], b[n:]
		restA, markedA := strings.CutPrefix(a, mark)
		restB, markedB := strings.CutPrefix(b, mark)
		out.WriteString(mark)
		if markedA && markedB && agree(restA, restB, mark) {
			a, b = restA, restB
			continue
		}
		if n := gapIn(a, restB, mark); markedB && n > 0 {
			if !strings.Contains(a[:n], mark) {
				hidden = append(hidden, a[:n])
			}
			a, b = a[n:], restB
			continue
		}
		if n := gapIn(b, restA, mark); markedA && n > 0 {
			a, b = restA, b[n:]
			continue
		}
		// The two are no versions of one text after all, so none of the rest is safe to keep.
		return out.String(), hidden
	}
	return out.String() + a, hidden
}

// commonStart returns the length of what a and b begin with, up to a mark in either.
func commonStart(a, b, mark string) int {
	n := 0
	for n < len(a) && !strings.HasPrefix(a[n:], mark) && !strings.HasPrefix(b[n:], mark) {
		_, size := utf8.DecodeRuneInString(a[n:])
		if !strings.HasPrefix(b[n:], a[n:n+size]) {
			break
		}
		n += size
	}
	return n
}

// agree reports whether a and b read alike until one comes to a mark, or both end.
func agree(a, b, mark string) bool {
	n := commonStart(a, b, mark)
	if n == len(a) || n == len(b) {
		return len(a) == len(b)
	}
	return strings.HasPrefix(a[n:], mark) || strings.HasPrefix(b[n:], mark)
}

// gapIn returns the least length of a start of s after which s agrees with rest, or 0 if there is none.
func gapIn(s, rest, mark string) int {
	for n := 0; n < len(s); {
		_, size := utf8.DecodeRuneInString(s[n:])
		if strings.HasPrefix(s[n:], mark) {
			size = len(mark)
		}
		n += size
		if agree(s[n:], rest, mark) {
			return n
		}
	}
	return 0
}
