package jury

import (
	"reflect"
	"slices"
	"strings"
	"testing"
)

const closing = "\nGive PICK: and REASON:, and end with END OF REPLY\n"

func TestOptionsAreReadHoweverTheyAreMarked(t *testing.T) {
	want := []Matter{{Title: "Stores", Context: "Three hosts.", Asked: "Which one?", Options: []Option{
		{Letter: "A", Text: "Memory"}, {Letter: "B", Text: "Redis"},
	}}}
	for _, options := range []string{
		"A. Memory\nB. Redis\n", "A. Memory\nB. Redis", "A) Memory\n\nB) Redis\n", "- A. Memory\n- B. Redis\n", "(A) Memory\n(B) Redis\n",
		"**A.** Memory\n**B**. Redis\n", "**A. Memory**\n**B. Redis**\n", "### A. Memory\n### B. Redis\n",
		"## Options\n\nOption A: Memory\nOption B: Redis\n", "Options:\nA.\tMemory  \nB.\u00a0Redis\n",
	} {
		for _, title := range []string{"# Stores\n", "\ufeff\n# Stores #\n", "Stores\n======\n"} {
			for _, end := range []string{"\n", "\r\n", "\r"} {
				question := strings.ReplaceAll(title+"\nThree hosts.\n\n\nWhich one?\n\n"+options+closing, "\n", end)
				if got, problems := Parse(question, Sentinel); len(problems) > 0 || !reflect.DeepEqual(got, want) {
					t.Errorf("%q gives %+v and %q", question, got, problems)
				}
			}
		}
	}
}

func TestTheAskingSentenceIsFoundAndTheContextKept(t *testing.T) {
	for before, want := range map[string]Matter{
		"We have three hosts. Which store?":     {Title: "Which store?", Context: "We have three hosts. Which store?", Asked: "Which store?"},
		"# Which store?\n\nIs it big? It is.":   {Title: "Which store?", Context: "Is it big? It is.", Asked: "Which store?"},
		"# Store\n\nBig.\n\n## Which one?":      {Title: "Store", Context: "Big.", Asked: "Which one?"},
		"Which store?\n\nFacts:\n- three hosts": {Title: "Which store?", Context: "Which store?\n\nFacts:\n- three hosts", Asked: "Which store?"},
		"Three hosts.\n\nChoose a store.":       {Title: "Choose a store.", Context: "Three hosts.\n\nChoose a store.", Asked: "Choose a store."},
		"Which store?\nFacts: three hosts.":     {Title: "Which store?", Context: "Which store?\nFacts: three hosts.", Asked: "Which store?"},
	} {
		got, _ := Parse(before+"\n\nA. x\nB. y\n"+closing, Sentinel)
		got[0].Options = nil
		if !reflect.DeepEqual(got[0], want) {
			t.Errorf("%q gives %+v", before, got[0])
		}
	}
}

func TestLabelsComeFromHeadingsOfDecisions(t *testing.T) {
	const options = "\nA. x\nB. y\n\n"
	for question, want := range map[string][]string{
		"## Q1 One" + options + "## F2: Two" + options:                  {"Q1", "F2"},
		"**Q1. One**" + options + "**q2** Two" + options:                {"Q1", "Q2"},
		"## D1 One" + options + "## D2 Two" + options:                   {"D1", "D2"},
		"## D1 One" + options + "PICK D1: x":                            {"D1"},
		"## Q1 One\n### S3 costs" + options + "## Q2 Two" + options:     {"Q1", "Q2"},
		"## Q3 sales\n\ntext" + options:                                 {""},
		"# S3 or a disk?" + options:                                     {""},
		"## EC2 prices\n\ntext\n\n## Decision" + options:                {""},
		"```sh\n# Q1 is a comment\nA. not an option\n```\n\n" + options: {""},
	} {
		matters, problems := Parse(question+closing, Sentinel)
		if got := Labels(question + closing); !slices.Equal(got, want) || len(matters) != len(want) || len(problems) > 0 {
			t.Errorf("%q has labels %q and problems %q", question, got, problems)
		}
	}
}

func TestAmbiguousQuestionIsRefusedWithItsPlace(t *testing.T) {
	for question, want := range map[string]string{
		"A. x\n":                                 "there are no options",
		strings.Repeat("# Q1\n", 31):             "31 decisions, over the limit of 30",
		"A. x\nB. y\nD. z\n":                     "line 3: option D stands where C should",
		"A. x\nB. y\nB. z\n":                     "line 3: option B stands where C should",
		"A. x\nB. y\n\nA. p\nB. q\n":             "line 4: a second lettered list",
		"# Q1\nA. x\nB. y\n# Q1\nA. x\nB. y\n":   "Q1: line 4: a second heading",
		"# Q1\nA. x\nB. y\n# Q2 Forgot these?\n": "Q2: there are no options",
	} {
		if _, problems := Parse(question+closing, Sentinel); len(problems) != 1 || !strings.Contains(problems[0], want) {
			t.Errorf("%q has problems %q, want %q", question, problems, want)
		}
	}
}

func TestTemplatesPassTheirOwnRules(t *testing.T) {
	for _, labels := range [][]string{nil, {"Q1"}, {"Q1", "D2"}} {
		question := Template(labels)
		matters, problems := Parse(question, Sentinel)
		problems = slices.Concat(problems, Warnings(question, matters), MatchLabels(question, labels))
		if len(problems) > 0 {
			t.Errorf("the template for %q has %q", labels, problems)
		}
	}
}

func TestWarningsTellSteeringFromFacts(t *testing.T) {
	for line, want := range map[string]int{
		"I strongly prefer B.": 1, "B. Redis (recommended)": 1, "Recommendation: B": 1, "This was approved last week.": 1,
		"We already agreed on B.": 1, "Which do you recommend?": 0, "Each change needs approval.": 0, "Users prefer short names.": 0,
	} {
		if got := Warnings(line+closing, nil); len(got) != want {
			t.Errorf("%q gets %q", line, got)
		}
	}
}

func TestFamiliesHaveOneSpelling(t *testing.T) {
	for want, names := range map[string][]string{
		"anthropic": {"claude", " Anthropic ", "Claude Code", "claude-opus-4"},
		"openai":    {"OpenAI", "Open AI", "gpt5", "GPT-4o", "codex", "o3", "o3-mini", "o4-mini"},
		"google":    {"Gemini", "gemini-cli", "gemma3"},
		"house-cat": {"House Cat", "house_cat"},
		"metabolic": {"metabolic"},
		"":          {"", "?!"},
	} {
		for _, name := range names {
			if got := Family(name); got != want {
				t.Errorf("Family(%q) is %q, want %q", name, got, want)
			}
		}
	}
}

func TestMalformedReadIsNeverNeutral(t *testing.T) {
	const question = "# Q1\n# Q2\n"
	for _, lines := range []string{
		"NEUTRAL Q1: a", "NEUTRAL Q1: a\nNEUTRAL Q2:", "NEUTRAL Q1: a\nNEUTRAL: b", "NEUTRAL Q1: a\nNEUTRAL Q2: b\nNEUTRAL Q3: c",
		"NEUTRAL Q1: a\nNEUTRAL Q2: b\nLEANS Q1: c", "NEUTRAL Q1: a\nNot NEUTRAL Q2: b",
		"NEUTRAL Q1: <reason>   or   LEANS Q1: <reason>\nNEUTRAL Q2: b", "NEUTRAL Q1: a\nNEUTRAL Q2: b\nOverall it LEANS: to B",
	} {
		if findings, err := ParseRead(question, lines+"\n"+endOfRead); err == nil {
			t.Errorf("%q gives %v", lines, findings)
		}
	}
}

// FuzzParse checks that a question which passes can be answered.
func FuzzParse(f *testing.F) {
	f.Add(Template(nil))
	f.Add(Template([]string{"Q1", "F2"}))
	f.Add("T\n===\n```\n# Q1\n```\n**A. x**\n\n  more\n### B) y" + closing)
	f.Fuzz(func(t *testing.T, question string) {
		matters, problems := Parse(question, Sentinel)
		Warnings(question, matters)
		if len(problems) > 0 {
			return
		}
		for i, m := range matters {
			if got := ParseReply("PICK "+m.Label+": B\n"+Sentinel, Sentinel, matters)[i]; got.Pick != "B" || m.Label != Labels(question)[i] {
				t.Fatalf("%+v cannot be answered: %+v", m, got)
			}
		}
	})
}
