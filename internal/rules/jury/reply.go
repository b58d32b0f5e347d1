package jury

import (
	"regexp"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/base/text"
)

// A State says what came of asking a juror about one decision.
type State string

// The states of a juror who replied. Only Answered has a pick.
const (
	Answered   State = "replied"
	Truncated  State = "truncated"
	NoPickLine State = "no pick line"
	Unreadable State = "unreadable pick"
)

const noReply = "no reply, "

// NoReply is the state of a juror whose command failed in the way that how says.
func NoReply(how string) State { return State(noReply + how) }

// Replied reports whether the juror's command ran to its end and said something.
func (s State) Replied() bool { return s != "" && !strings.HasPrefix(string(s), noReply) }

// None is the pick that rejects every option.
const None = "none"

// A Ballot is what one reply says of one decision.
type Ballot struct {
	Label string `json:"label,omitempty"`
	State State  `json:"state"`
	// Said and Reason are what follows PICK and REASON, word for word.
	Said   string `json:"said,omitempty"`
	Reason string `json:"reason,omitempty"`
	// Pick is a letter or None. It is empty if the juror proposed a New option.
	Pick      string `json:"pick,omitempty"`
	New       string `json:"new,omitempty"`
	Condition string `json:"condition,omitempty"`
}

const (
	emphasis = "*_` \t\u00a0"
	// marks are what Markdown may put before the first word of a line.
	marks = `^(?:[\s\p{Zs}>#*_+\x60-]|[0-9]{1,2}[.)])*`
	// labelled is an optional label and the colon, in any emphasis.
	labelled = `[\s\p{Zs}*_\x60(\[]*([a-z]{1,3}[0-9]{1,3}|)[\s\p{Zs}*_\x60)\]]*[:：](.*)$`
)

var (
	replyField = text.Pattern(`(?i)` + marks + `(pick|reason)` + labelled)
	condition  = text.Pattern(`(?i)(?:^|[\s,;(—–-])(?:(?:but )?(?:only )?if|provided(?: that)?|assuming|as long as|(unless))[\s:]+(\S.*)$`)
	edgeMarks  = text.Pattern(`(^|[\s(])[*_\x60]+|[*_\x60]+($|[\s,.:;)])`)
	colour     = text.Pattern(`\x1b\[[0-9;]*m`)
	hedged     = text.Pattern(`(?i)\b(?:if|unless)\b`)
	newPick    = text.Pattern(`(?i)^new(?: option)?\s*[:—–-]\s*(.*)$`)
	letterPick = text.Pattern(`(?i)^(?:option\s+)?[(\["']?(none(?: of (?:these|them|the above|the options))?|[a-z])[)\]"']?\s*($|[.,:;(—–]|-\s)(.*)$`)
	// secondPick finds another letter where only a remark on the first may stand.
	secondPick = text.Pattern(`(?i)^[\s(]*[a-z](?:$|[,;)]|\s+(?:or|and)\s)|\b(?:or|and|then|else|otherwise|plus|maybe)\s+(?:option\s+)?[a-z](?:$|[,;)]|\.(?:\s|$)|\s\()`)
)

// ParseReply returns one ballot for each of matters. It infers nothing: a pick
// is only ever what the first PICK line of a finished reply plainly says.
func ParseReply(reply, sentinel string, matters []Matter) []Ballot {
	lines, finished := body(reply, sentinel)
	type key struct{ field, label string }
	fields := map[key]string{}
	for _, l := range lines {
		if f, ok := readField(replyField(), l); ok {
			k := key{f.name, f.label}
			if k.label == "" && len(matters) == 1 {
				k.label = matters[0].Label
			}
			if _, seen := fields[k]; !seen {
				fields[k] = f.value
			}
		}
	}

	ballots := make([]Ballot, len(matters))
	for i, m := range matters {
		b := Ballot{Label: m.Label, State: NoPickLine}
		if said, ok := fields[key{"pick", m.Label}]; !finished {
			b.State = Truncated
		} else if ok {
			b = readPick(said, m)
			b.Reason = fields[key{"reason", m.Label}]
		}
		ballots[i] = b
	}
	return ballots
}

// body returns the lines of an answer without a model's opening thoughts or a
// client's colours, and whether the last of them is the sentinel.
func body(answer, sentinel string) (lines []string, finished bool) {
	answer = colour().ReplaceAllString(answer, "")
	answer = strings.TrimSpace(strings.TrimLeft(answer, "\ufeff"))
	if strings.HasPrefix(answer, "<think>") {
		_, answer, _ = strings.Cut(answer, "</think>")
	}
	lines = splitLines(answer)
	bare := func(s string) string { return oneLine(strings.Trim(s, emphasis+"#>.")) }
	for _, l := range slices.Backward(lines) {
		// A closing fence may follow.
		l = strings.TrimSpace(l)
		if l != "" && l != "```" || l == sentinel {
			return lines, l == sentinel || bare(l) != "" && strings.EqualFold(bare(l), bare(sentinel))
		}
	}
	return lines, false
}

// A field is a line that has the form "NAME LABEL: value", in any emphasis and letter case.
type field struct {
	name, label, value string
}

// readField reads a line with one of the patterns that are built on marks and labelled.
func readField(form *regexp.Regexp, line string) (field, bool) {
	at := form.FindStringSubmatchIndex(line)
	if at == nil {
		return field{}, false
	}
	f := field{strings.ToLower(line[at[2]:at[3]]), strings.ToUpper(line[at[4]:at[5]]), strings.TrimSpace(line[at[6]:])}
	// Emphasis that opens before the name may close after the colon, or at the line's end.
	before := line[:at[2]]
	if open := before[len(strings.TrimRight(before, "*_`")):]; open != "" && !strings.Contains(line[at[3]:at[6]], open) {
		rest, closed := strings.CutPrefix(f.value, open)
		if !closed {
			rest = strings.TrimSuffix(rest, open)
		}
		f.value = strings.TrimSpace(rest)
	}
	for _, mark := range []string{"**", "__", "*", "_", "`"} {
		inner, opened := strings.CutPrefix(f.value, mark)
		if inner, closed := strings.CutSuffix(inner, mark); opened && closed && inner != "" && !strings.Contains(inner, mark) {
			f.value = inner
		}
	}
	return f, true
}

func readPick(said string, m Matter) Ballot {
	b := Ballot{Label: m.Label, State: Answered, Said: said}
	unreadable := Ballot{Label: m.Label, State: Unreadable, Said: said}
	choice := oneLine(edgeMarks().ReplaceAllString(said, "$1$2"))
	// An option that is repeated after its letter may have an "if" of its own.
	for _, o := range m.Options {
		rest, ok := strings.CutPrefix(choice, o.Letter)
		if core := func(s string) string { return text.Squash(strings.Trim(s, " .:()—–-")) }; ok && core(rest) == core(o.Text) {
			b.Pick = o.Letter
			return b
		}
	}
	if at := condition().FindStringSubmatchIndex(choice); at != nil {
		b.Condition = choice[at[4]:]
		if at[2] >= 0 {
			b.Condition = choice[at[2]:]
		}
		if strings.Count(b.Condition, ")") > strings.Count(b.Condition, "(") {
			b.Condition = strings.TrimRight(b.Condition, ".)")
		}
		choice = choice[:at[0]]
	}
	choice = strings.Trim(choice, "_ ,;(—–-")

	if found := newPick().FindStringSubmatch(choice); found != nil && text.Slug(found[1]) != "" {
		b.New = found[1]
		return b
	}
	found := letterPick().FindStringSubmatch(choice)
	if found == nil || secondPick().MatchString(found[3]) || hedged().MatchString(found[3]) {
		return unreadable
	}
	b.Pick = strings.ToUpper(found[1])
	if strings.HasPrefix(b.Pick, "NONE") {
		b.Pick = None
	} else if !offers(m.Options, b.Pick) {
		return unreadable
	}
	return b
}
