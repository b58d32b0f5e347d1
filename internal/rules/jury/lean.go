package jury

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/base/text"
)

var (
	recommends = text.Pattern(`(?i)\b(?:(?:I|we)(?:'d| would)? (?:\w+ly )?(?:recommend|prefer|suggest|favou?r|lean)|` +
		`(?:my|our) (?:recommendation|preference|pick)|recommendation:|(?:recommended|preferred) (?:option|choice|approach|way)|` +
		`is (?:recommended|preferred)|(?:clearly|obviously) (?:the )?(?:best|better|right)|the obvious (?:choice|option|answer))|` +
		`(?i:[(\[](?:recommended|preferred)[)\]])`)
	approved = text.Pattern(`(?i)\b(?:(?:already|previously|earlier) (?:been )?(?:approved|agreed|decided|chose|chosen|signed off)|` +
		`(?:has|have|was|were) (?:been )?(?:approved|signed off)|(?:approved|signed off) (?:by|on|earlier|already|option)|pre-?approved)\b`)
)

// Warnings lists the plainest ways in which a question may steer its jurors or
// waste their replies. It is no substitute for the neutrality check.
func Warnings(question string, matters []Matter) []string {
	var warnings []string
	for _, l := range scan(question) {
		if said := recommends().FindString(l.text); said != "" {
			warnings = append(warnings, fmt.Sprintf("line %d reads as a recommendation: %q", l.number, said))
		}
		if said := approved().FindString(l.text); said != "" {
			warnings = append(warnings, fmt.Sprintf("line %d claims earlier approval: %q", l.number, said))
		}
	}
	words := func(o Option) int { return len(strings.Fields(o.Text)) }
	byLength := func(a, b Option) int { return words(a) - words(b) }
	for _, m := range matters {
		if len(m.Options) == 0 {
			continue
		}
		short := slices.MinFunc(m.Options, byLength)
		long := slices.MaxFunc(m.Options, byLength)
		if words(long) >= 3*words(short) && words(long)-words(short) >= 12 {
			warnings = append(warnings, text.Join(": ", m.Label, fmt.Sprintf("the options are of very unequal length: %s has %s and %s has %d",
				long.Letter, text.Count(words(long), "word"), short.Letter, words(short))))
		}
	}
	if !strings.Contains(strings.ToUpper(question), "PICK") {
		warnings = append(warnings, "the question never asks for a PICK line, and a reply without one does not count")
	}
	return warnings
}

// Template returns a question to fill in: one decision, or one for each label.
func Template(labels []string) string {
	const (
		facts = "<What the project is, and what a stranger must know. Define each term.>\n\n" +
			"Facts:\n\n- <A fact that bears on the decision.> (Source: <link, or the command and its output>)\n\n"
		options = "<The decision, as one question>?\n\n" +
			"A. <One option, with the best case for it and its cost.>\n" +
			"B. <Another, argued as well and at the same length.>\n\n"
		covers = "## What a good answer covers\n\n- <What must be weighed, such as the cost of being wrong.>\n\n## How to reply\n\n"
		form   = "PICK%[1]s: <a letter, or none, or new: and your own option; add \"if <condition>\" if it depends on one>\n" +
			"REASON%[1]s: <at most 20 words>\n"
	)
	var decisions, forms string
	for _, label := range labels {
		decisions += "## " + label + " <A short, neutral title>\n\n" + options
		forms += fmt.Sprintf(form, " "+label)
	}
	if len(labels) == 0 {
		decisions, forms = options, fmt.Sprintf(form, "")
	}
	return "# <A short, neutral title>\n\n" + facts + decisions + covers + "Use only this text and what you know. Open with these lines:\n\n" +
		forms + "\nThen argue in at most 300 words, and end with this line:\n\n" + Sentinel + "\n"
}
