package conversation

import (
	"slices"
	"strings"
	"unicode"

	"github.com/dipper/dipper/internal/base/text"
)

// A Remedy is what was done between a command's failure and its passing.
type Remedy struct {
	// Place is where the command that passed stands among its conversation's records.
	// Nth tells apart the failures that one pass ends.
	Place int `json:"-"`
	Nth   int `json:"-"`
	// Symptom is that of the failure.
	Symptom string `json:"symptom"`
	Failed  string `json:"failed"`
	// Ran and Edited are the commands that passed, and the files changed, in between.
	Ran    []string `json:"ran,omitempty"`
	Edited []string `json:"edited,omitempty"`
	// Passed is the command line that then worked.
	Passed string `json:"passed"`
}

// reach is how many commands before a pass its failure may lie. With more
// between them, nobody can tell which one helped.
const reach = 6

// Remedies finds the failures that were overcome by a command at or after from.
func Remedies(records []Record, from int) []Remedy {
	var found []Remedy
	parsed := purposes{}
	for place := from; place < len(records); place++ {
		if r := records[place]; r.Kind == Command && r.Outcome == Worked {
			found = append(found, remediesAt(records, place, parsed)...)
		}
	}
	return found
}

// remediesAt looks back from a command that passed for its earlier failures.
func remediesAt(records []Record, place int, parsed purposes) []Remedy {
	// Looking back costs little as long as no line has to be parsed.
	const mostRecords = 80
	passed := records[place]
	before := records[max(0, place-mostRecords):place]
	if !slices.ContainsFunc(before, func(r Record) bool { return r.Output != "" }) {
		return nil
	}
	achieved := parsed.of(passed.Text)
	if achieved.hidden() {
		return nil
	}
	var found []Remedy
	var ran, edited []string
	commands := 0
	for _, r := range slices.Backward(before) {
		if r.ChangedFile() && !slices.Contains(edited, r.Text) {
			edited = slices.Concat([]string{r.Text}, edited)
		}
		if r.Kind != Command {
			continue
		}
		goal := parsed.of(r.Text)
		if goal == nil {
			continue
		}
		same := covers(achieved.String(), goal.String())
		commands++
		if commands > reach || same && r.Outcome == Worked && !goal.hidden() {
			break
		}
		// The same line passing with nothing done in between is luck, and no remedy.
		changed := r.Text != passed.Text || len(ran)+len(edited) > 0
		symptom := Symptom(r.Output)
		if same && changed && symptom != "" {
			found = append(found, Remedy{Place: place, Nth: len(found), Symptom: symptom, Failed: r.Text, Ran: ran, Edited: edited, Passed: passed.Text})
		}
		if r.Outcome == Worked && !same {
			ran = slices.Concat([]string{r.Text}, ran)
		}
	}
	return found
}

// covers reports whether one purpose has all the words of another, in their
// order: `make setup; make test -j1` covers `make test`.
func covers(wider, goal string) bool {
	split := func(r rune) bool { return r == ' ' || r == ';' }
	wanted := strings.FieldsFunc(goal, split)
	for word := range strings.FieldsFuncSeq(wider, split) {
		if len(wanted) > 0 && wanted[0] == word {
			wanted = wanted[1:]
		}
	}
	return len(wanted) == 0
}

// Symptom reduces what a failed command printed to the lines that tell of the
// failure, without the numbers that differ from run to run. Two failures of one
// kind have the same symptom. It is empty if the output says too little.
func Symptom(output string) string {
	const mostLines, leastLetters = 3, 12
	var telling []string
	last := ""
	for line := range strings.Lines(end(strings.TrimSpace(output), mostOutput)) {
		line = steadyWords(strings.TrimPrefix(line, "Output: "))
		if line == "" || isWrapping(line) {
			continue
		}
		last = line
		if tellsOfFailure(line) && !slices.Contains(telling, line) {
			telling = append(telling, line)
		}
	}
	if telling == nil {
		telling = []string{last}
	}
	symptom := strings.Join(telling[max(0, len(telling)-mostLines):], "\n")
	if len(symptom) < leastLetters {
		return ""
	}
	return symptom
}

// steadyWords returns the words of a line in lower case, without those that hold a digit.
func steadyWords(line string) string {
	words := strings.FieldsFunc(strings.ToLower(line), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	words = slices.DeleteFunc(words, func(word string) bool { return strings.ContainsFunc(word, unicode.IsDigit) })
	return text.Clip(strings.Join(words, " "), 200)
}

// isWrapping knows the lines in which clients wrap a command's output.
func isWrapping(line string) bool {
	return line == "untrusted context" || strings.Contains(line, "exit code") || strings.HasPrefix(line, "exit status") || strings.HasPrefix(line, "process group")
}

func tellsOfFailure(line string) bool {
	return slices.ContainsFunc([]string{
		"error", "fail", "fatal", "panic", "exception", "cannot", "could not", "not found", "no such", "denied", "refused",
		"undefined", "missing", "unable", "not set", "timed out",
	}, func(cue string) bool { return strings.Contains(line, cue) })
}

// String says what worked.
func (r Remedy) String() string {
	quote := func(line string) string { return "`" + text.Line(line, 100) + "`" }
	var steps []string
	if len(r.Edited) > 0 {
		steps = append(steps, "edited "+strings.Join(text.Few(r.Edited, 4, func(file string) string { return text.Line(file, 80) }), ", "))
	}
	if len(r.Ran) > 0 {
		steps = append(steps, "ran "+strings.Join(text.Few(r.Ran, 3, quote), ", "))
	}
	if steps == nil {
		return quote(r.Passed) + " worked"
	}
	return "the agent " + strings.Join(steps, " and ") + ", and then " + quote(r.Passed) + " worked"
}
