package star

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/dipper/dipper/internal/base/secret"
	"github.com/dipper/dipper/internal/base/text"
)

// mostRequirements keeps a star short enough to hold in mind.
const mostRequirements = 12

// Problems lists all that keeps s from driving a run. A star with none is drivable.
func (s Star) Problems() []string {
	problems := s.missing()
	if len(s.Requirements) > mostRequirements {
		problems = append(problems, fmt.Sprintf("there are %d requirements, over the limit of %d; split the star", len(s.Requirements), mostRequirements))
	}
	if word := mood(s.Goal); word != "" {
		problems = append(problems, moody("goal", word))
	}
	first := map[string]int{}
	for i, r := range s.Requirements {
		if earlier, repeated := first[plain(r)]; repeated && !blank(r) {
			problems = append(problems, fmt.Sprintf("%s repeats requirement %d", label(i, r), earlier+1))
		} else if !blank(r) {
			first[plain(r)] = i
			problems = append(problems, s.requirementProblems(i, r)...)
		}
	}
	return slices.Concat(problems, s.strays("check", s.Checks), s.strays("proof", s.Proofs))
}

func (s Star) missing() []string {
	var problems []string
	for _, part := range []struct {
		key, says string
		absent    bool
	}{
		{"goal", "the finished state, in a sentence", blank(s.Goal)},
		{"for_whom", "who it is for", blank(s.ForWhom)},
		{"requirements", "what must be true at the end", len(s.Requirements) == 0},
		{"checks", "how you would see each requirement", len(s.Checks) == 0},
		{"out_of_scope", "at least one thing that a run must leave alone", len(s.OutOfScope) == 0},
		{"stop_rule", "when a run stops", blank(s.StopRule)},
		{"first_action", "where a run begins", blank(s.FirstAction)},
	} {
		if part.absent {
			problems = append(problems, part.key+" is missing: say "+part.says)
		}
	}
	lists := map[string][]string{
		"requirements": s.Requirements, "out_of_scope": s.OutOfScope, "ground_truth": s.GroundTruth, "gates": s.Gates, "cards": s.Cards,
	}
	for _, key := range slices.Sorted(maps.Keys(lists)) {
		for i, item := range lists[key] {
			if blank(item) {
				problems = append(problems, fmt.Sprintf("%s[%d] is empty", key, i))
			}
		}
	}
	return problems
}

func (s Star) requirementProblems(i int, r string) []string {
	var problems []string
	if word := mood(r); word != "" {
		problems = append(problems, moody(label(i, r), word))
	}
	switch check := s.Checks[r]; {
	case blank(check):
		problems = append(problems, label(i, r)+" has no check")
	case restates(check, r):
		problems = append(problems, "the check of "+label(i, r)+" only repeats it: say what you would run or look at")
	}
	if proof, ok := s.Proofs[r]; ok && blank(proof) {
		problems = append(problems, "the proof of "+label(i, r)+" is empty")
	}
	return problems
}

// strays reports the entries of checks or proofs that belong to no requirement.
func (s Star) strays(noun string, entries map[string]string) []string {
	var problems []string
	known := map[string]bool{}
	for _, r := range s.Requirements {
		known[r] = true
	}
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		if !known[key] {
			problems = append(problems, fmt.Sprintf("the %s for %s is for no requirement: its key must be a requirement, letter for letter", noun, quote(key)))
		}
	}
	return problems
}

// Warnings lists what may make a run go badly, though it does not keep s from driving one.
func (s Star) Warnings() []string {
	var warnings []string
	for i, r := range s.Requirements {
		check := s.Checks[r]
		if !blank(check) && s.Proofs[r] == "" && !observable(check) {
			warnings = append(warnings, "the check of "+label(i, r)+" names nothing observable, such as a command, a file, an output or a number")
		}
		for _, step := range outwardSteps() {
			if step.in(r+"\n"+check) && !s.handsBack(step, r) {
				warnings = append(warnings, fmt.Sprintf("meeting %s would mean %s: hand that step back to the owner, in the requirement or the stop rule", label(i, r), step.means))
			}
		}
	}
	if len(s.GroundTruth) == 0 {
		warnings = append(warnings, "there is no ground_truth: list the branch, hosts and other values that a run must not work out again")
	}
	return warnings
}

// handsBack reports whether the star leaves a step of requirement r to the owner.
func (s Star) handsBack(step outwardStep, r string) bool {
	return leftToOwner(r+"\n"+s.Checks[r]) || step.named(s.StopRule) && leftToOwner(s.StopRule) || slices.ContainsFunc(s.OutOfScope, step.named)
}

func moody(what, word string) string {
	return fmt.Sprintf("%s is a mood, not a state (%q): say what someone would see when it holds", what, word)
}

func blank(s string) bool { return strings.TrimSpace(s) == "" }

func label(i int, requirement string) string {
	return fmt.Sprintf("requirement %d (%s)", i+1, quote(requirement))
}

// quote cites text that may not have been checked for credentials yet.
func quote(s string) string {
	s, _ = secret.Mask(s)
	return strconv.Quote(text.Line(s, 80))
}
