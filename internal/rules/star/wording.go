package star

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/dipper/dipper/internal/base/text"
)

// This file reads English by word lists. It catches the usual slips, and cannot
// tell a good requirement from a bad one.

// anyOf matches one of some alternatives as whole words, in any letter case.
func anyOf(alternatives ...string) func() *regexp.Regexp {
	return text.Pattern(`(?i)\b(?:` + strings.Join(alternatives, "|") + `)\b`)
}

var (
	moods = anyOf(
		`polished|polish (?:it|the|up)|(?:more|needs|some|add) polish|robust(?:ness|ly)?|bullet-?proof|rock[ -]solid`,
		`(?:production|prod|enterprise)[ -](?:ready|grade|quality)|ready for production|(?:high|good|top)[ -]quality|world[ -]class`,
		`(?:better|good|great|improved?|improves|nicer?) (?:the )?(?:ux|ui|dx|user experience|performance|quality|design|code)`,
		`(?:works?|working|runs?|performs?) (?:well|better|great|nicely|smoothly|properly|fine)`,
		`(?:looks?|feels?) (?:good|great|better|nice|right|modern|professional|fast)|(?:make|makes) \w+(?: \w+)? (?:better|nicer?)`,
		`(?:is|are|be) (?:much )?(?:better|nicer?|great|improved|solid|fast enough|good enough)`,
		`(?:clean|cleaned|tidy|tidied) up|clean code|code(?:base)? is clean|cleaner|tidier`,
		`user[ -]friendly|easy to use|intuitive|seamless(?:ly)?|elegant|delightful|beautiful|slick|snappy|performant|maintainable|scalable|best practices`,
	)
	// names are what is quoted, and words joined as only identifiers and paths are.
	names = text.Pattern("`[^`]*`" + `|"[^"]*"|“[^”]*”|\B'[^']*'\B|\S*\w[_/.:=@]\w\S*|\B--?\w\S*`)
	// numbers stand alone or before a unit; the 2 of v2 measures nothing.
	numbers = text.Pattern(`\b\d`)
	// dates are numbers that name a version or a year, and so measure nothing either.
	dates = text.Pattern(`\s(?:\w*OS|[A-Z][a-z]+|version|release) \d[\d.]*\b|\b(?:for|in|by|before) (?:19|20)\d\d\s*(?:[.,;]|$)`)
	// results are what a program can be seen to do.
	results = anyOf(
		`exits?|returns?|prints?|pass(?:es)?|fails?|responds?|reports?|shows?|lists?|contains?|exists?|match(?:es)?|equals?|outputs?`,
		`writes?|logs|deletes?|removes?|rejects?|refuses?|empty|zero`,
	)
	linking = text.Pattern(`(?i)\b(?:is|are|be|feels?|looks?|seems?|becomes?|more|very|fully|and)\s+$`)
	sights  = anyOf(
		`run(?:s|ning)?|open(?:s|ing)?|read|click(?:s|ing)?|visit|count|compare|measure|query|curl|grep|git|diff|test(?:s|ed)?|commands?|scripts?`,
		`files?|folders?|director(?:y|ies)|logs?|pages?|screens?|screenshots?|status|responses?|headers?|rows?|tables?|urls?|lines?|errors?`,
		`messages?|appears?|displays?|visible|builds?|commits?|dashboard|stdout|stderr|json|http`,
	)
	owners = anyOf(
		`owners?|hand(?:s|ed|ing)? (?:\w+ )?(?:back|over|off)|human|approv\w+|sign[ -]?off|dry[ -]run|drafts?|drafted|ready (?:to|for)`,
		`(?:for|to|ask|asks) (?:me|the user)|I (?:will|do|send|publish|pay|buy|deploy)|myself|(?:stops?|pauses?|asks?|waits?) (?:before|short of)`,
	)
	denial = text.Pattern(`(?i)\b(?:no|not|never|nothing|nobody|without)\b[^.;,\n]*$`)
)

// mood returns the words by which s states a feeling in place of a fact, if it
// does. They do not count inside a name, or in a statement that can be measured.
func mood(s string) string {
	if !moods().MatchString(s) {
		return ""
	}
	s = names().ReplaceAllString(s, "it")
	if numbers().MatchString(dates().ReplaceAllString(s, " it")) {
		return ""
	}
	for _, at := range moods().FindAllStringIndex(s, -1) {
		before, word, after := s[:at[0]], s[at[0]:at[1]], s[at[1]:]
		// "The robust parser rejects tabs" states a result; "the parser is robust" does not.
		attributive := !linking().MatchString(before) && results().MatchString(after)
		if !attributive && !inName(before, word, after) {
			return word
		}
	}
	return ""
}

// inName reports whether word is part of a hyphenated or a capitalised name.
func inName(before, word, after string) bool {
	if strings.HasSuffix(before, "-") || strings.HasPrefix(after, "-") {
		return true
	}
	before = strings.TrimSpace(before)
	midSentence := before != "" && !strings.ContainsAny(before[len(before)-1:], ".:!?")
	// At the start of a sentence, a capital tells nothing; those of the next two words do.
	next := strings.Fields(after)
	proper := len(next) > 2 && capitalised(next[0]) && capitalised(next[1]) && !capitalised(next[len(next)-1])
	return (midSentence || proper) && capitalised(word) && !linking().MatchString(before+" ")
}

func capitalised(word string) bool {
	return unicode.IsUpper(rune(word[0])) && word != strings.ToUpper(word)
}

// observable reports whether a check names something to run or to look at.
func observable(check string) bool {
	return names().MatchString(check) || numbers().MatchString(check) || results().MatchString(check) || sights().MatchString(check)
}

// An outwardStep is something that a run should not do on its own.
type outwardStep struct {
	means string
	words func() *regexp.Regexp
}

var outwardSteps = sync.OnceValue(func() []outwardStep {
	return []outwardStep{
		{"spending money", anyOf(`buy(?:s|ing)?|bought|purchas(?:e[sd]?|ing)|pay(?:s|ing)?|paid|spend(?:s|ing)?|money|subscribed? to|credit card|domain is registered`)},
		{"publishing", anyOf(`publish(?:e[sd]|ing)?|(?:deploy|releas|ship|push|upload|submit)\w* (?:\w+ )?(?:to|on) (?:the )?(?:prod|production|npm|pypi|app store|public)`,
			`go(?:es|ing)? live|is live|tweet(?:s|ed|ing)?|announc(?:e[sd]?|ing)|post(?:s|ed|ing)? (?:to|on)`)},
		{"contacting someone", anyOf(`e-?mail(?:ed|ing)|contact(?:ed|ing)|messaged|phoned|reach(?:es|ed|ing)? out|outreach|(?:e-?mail|contact|call|notify|invite) (?:the|each|every|all|our)`,
			`(?:send|sends|sending|sent) (?:\w+ ){0,3}(?:e-?mails?|invitations?|newsletter|customers?|vendors?|maintainers?)`,
			`(?:e-?mails?|invitations?|newsletter) (?:\w+ ){0,2}sent`)},
	}
})

func (o outwardStep) named(s string) bool { return o.words().MatchString(s) }

// in reports whether s asks for the step, rather than ruling it out.
func (o outwardStep) in(s string) bool {
	const clause = 200
	return slices.ContainsFunc(o.words().FindAllStringIndex(s, -1), func(at []int) bool {
		return !denial().MatchString(s[max(0, at[0]-clause):at[0]])
	})
}

func leftToOwner(s string) bool { return owners().MatchString(s) }

// plain drops what two spellings of one sentence may differ in: case, spacing
// and the punctuation around words.
func plain(s string) string { return strings.Join(wordsOf(s), " ") }

func wordsOf(s string) []string {
	var words []string
	for word := range strings.FieldsSeq(strings.ToLower(s)) {
		word = strings.Trim(word, ".,;:!?\"'`()“”")
		if word != "" {
			words = append(words, word)
		}
	}
	return words
}

// restates reports whether a check says no more than "see that" and its requirement.
func restates(check, requirement string) bool {
	filler := strings.Fields("check verify confirm ensure make sure see that whether if it the a an is are true holds")
	substance := func(s string) []string {
		return slices.DeleteFunc(wordsOf(s), func(word string) bool { return slices.Contains(filler, word) })
	}
	return slices.Equal(substance(check), substance(requirement))
}
