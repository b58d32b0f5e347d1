package words

import (
	"strings"
	"sync"
	"unicode"
)

// everyday has the words that are said about any work: those of small talk, of
// giving orders, and of any failing command. They help to rank, unlike stop words,
// but two texts that share only these are not about the same thing.
const everyday = "good great nice fine bad cool perfect awesome sure right wrong sorry well better best far big small little bit lot " +
	"new old first last next now today yesterday tomorrow morning week weekend day hour minute second time moment later before after " +
	"one two three four five ten few several thing stuff way part rest everything nothing instead ahead back around like " +
	"look see think thought guess know mean say tell ask want need hope seem sound feel wonder wait hold keep kept " +
	"go went get got take took give put make made let try use add remove change move switch turn bring come leave " +
	"never always avoid prefer without mind send set call case note option version " +
	"start stop begin finish done continue help explain show check find found fix work write read open close clean tidy update " +
	"run ran test build install commit push pull merge branch main code file line command project issue problem bug team " +
	"error err fail failure expect equal exit status warn warning cannot unable invalid missing " +
	"npm npx pnpm yarn node python pip cargo git bash sh web"

var everydayStems = sync.OnceValue(func() map[string]bool {
	stems := map[string]bool{}
	for word := range strings.FieldsSeq(everyday) {
		stems[Stem(word)] = true
	}
	return stems
})

// Tells reports whether the term says what a question is about, as "redis" does
// and "look" or "42" does not.
func (t Term) Tells() bool {
	return strings.ContainsFunc(t.Word, unicode.IsLetter) && !isStop(t.Word) && !everydayStems()[Stem(t.Word)]
}

// IsNameAt reports whether the word at start of s is the term, written as the name
// of something: Redis within a sentence, P3009, or `pdfkit`. The first word of s
// counts too, as its subject, unless it looks like a verb.
func (t Term) IsNameAt(s string, start int) bool {
	word := s[start:]
	if end := strings.IndexFunc(word, func(r rune) bool { return !inWord(r) }); end >= 0 {
		word = word[:end]
	}
	if word == "" || Stem(fold(word)) != Stem(t.Word) {
		return false
	}
	letters := []rune(word)
	isMarked := func(r rune) bool { return unicode.IsUpper(r) || unicode.IsDigit(r) }
	before := strings.TrimRight(s[:start], ` "“(*-`)
	switch {
	case strings.ContainsFunc(string(letters[1:]), isMarked):
		return !unicode.IsDigit(letters[0])
	case strings.HasSuffix(before, "`") && strings.HasPrefix(s[start+len(word):], "`"):
		return true
	case !unicode.IsUpper(letters[0]):
		return false
	case before == "":
		return !strings.HasSuffix(word, "ing") && !strings.HasSuffix(word, "ed")
	}
	return !strings.ContainsAny(before[len(before)-1:], ".!?:\n")
}

// Repeats reports whether the question has, word for word, something of three
// words or more that s gives in quotes, such as an error's message.
func (q Question) Repeats(s string) bool {
	const leastWords = 3
	parts := strings.Split(strings.NewReplacer("“", `"`, "”", `"`, "`", `"`).Replace(s), `"`)
	for i := 1; i < len(parts)-1; i += 2 {
		quoted := strings.Fields(strings.ToLower(parts[i]))
		if len(quoted) >= leastWords && strings.Contains(q.lowered, strings.Join(quoted, " ")) {
			return true
		}
	}
	return false
}
