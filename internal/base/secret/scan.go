package secret

import (
	"slices"
	"strings"
	"sync"
)

// A rule recognises one shape of credential.
type rule struct {
	// cue is a text of three bytes or more, in any case, that the shape always has.
	cue string
	// check looks around s[from:to], which is the cue.
	check func(s string, from, to int) match
}

// reach is how far from its cue a rule looks before it decides. It keeps the
// time of a scan in proportion to the text, however many cues that has.
const reach = 512

// A trigram is the low five bits of each of three bytes, so it ignores case.
type trigram uint16

const trigrams = 1 << 15

func (t trigram) next(c byte) trigram { return (t<<5 | trigram(c&31)) % trigrams }

// A ruleTable finds rules by the last three bytes of their cues.
type ruleTable struct {
	// ends has a bit for each key of rules. Nearly every byte of a text gets no further.
	ends  [trigrams / 8]byte
	rules map[trigram][]rule
}

var allRules = sync.OnceValue(func() *ruleTable {
	table := &ruleTable{rules: map[trigram][]rule{}}
	for _, r := range slices.Concat(keyRules(), tokenRules(), loginRules(), settingRules()) {
		var end trigram
		for _, c := range []byte(r.cue) {
			end = end.next(c)
		}
		table.ends[end/8] |= 1 << (end % 8)
		table.rules[end] = append(table.rules[end], r)
	}
	return table
})

// scan goes through s once, and tries each rule where its cue stands.
func scan(s string) []match {
	table := allRules()
	var found []match
	var last trigram
	for i := 0; i < len(s); i++ {
		last = last.next(s[i])
		if table.ends[last/8]&(1<<(last%8)) == 0 {
			continue
		}
		for _, r := range table.rules[last] {
			if !hasSuffixFold(s[:i+1], r.cue) {
				continue
			}
			m := r.check(s, i+1-len(r.cue), i+1)
			if m.kind == "" {
				continue
			}
			found = append(found, m)
			// A doubtful match may hold a sure one, unless it is too long to go through twice.
			if m.sure || m.end-i > reach {
				i = max(i, m.end-1)
			}
			break
		}
	}
	return found
}

func hasSuffixFold(s, suffix string) bool {
	return len(s) >= len(suffix) && strings.EqualFold(s[len(s)-len(suffix):], suffix)
}

// runEnd returns the end of the run of bytes that starts at from.
func runEnd(s string, from int, in func(byte) bool) int {
	for from < len(s) && in(s[from]) {
		from++
	}
	return from
}

// runStart returns the start of the run of bytes that ends at to.
func runStart(s string, to int, in func(byte) bool) int {
	for to > 0 && in(s[to-1]) {
		to--
	}
	return to
}

// upTo returns s without what lies more than reach after at.
func upTo(s string, at int) string { return s[:min(len(s), at+reach)] }

// before returns what lies within reach before at.
func before(s string, at int) string { return s[max(0, at-reach):at] }

// has reports whether s has a byte of a class.
func has(s string, in func(byte) bool) bool {
	return runEnd(s, 0, func(c byte) bool { return !in(c) }) < len(s)
}

// all reports whether every byte of s is of a class.
func all(s string, in func(byte) bool) bool { return runEnd(s, 0, in) == len(s) }

func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isUpper(c byte) bool  { return 'A' <= c && c <= 'Z' }
func isLower(c byte) bool  { return 'a' <= c && c <= 'z' }
func isLetter(c byte) bool { return isUpper(c) || isLower(c) }
func isAlnum(c byte) bool  { return isLetter(c) || isDigit(c) }
func isWord(c byte) bool   { return isAlnum(c) || c == '_' || c == '-' }
func isDotted(c byte) bool { return isWord(c) || c == '.' }
func isBase64(c byte) bool { return isAlnum(c) || c == '+' || c == '/' || c == '=' }
func isBlank(c byte) bool  { return c == ' ' || c == '\t' }
func isQuote(c byte) bool  { return c == '"' || c == '\'' || c == '`' }

// isBare reports whether c can be part of a value that has no quotes around it.
func isBare(c byte) bool { return c > ' ' && !isQuote(c) && c != '\\' }
