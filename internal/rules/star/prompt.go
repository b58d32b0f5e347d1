package star

import (
	"fmt"
	"strings"
)

// Prompt returns the text that sets an agent to work on the star saved under
// name. Every part of the star is quoted as it is, so the prompt asks for
// exactly what the gate checks.
func (s Star) Prompt(name string) string {
	var b strings.Builder
	// Quoted text is indented throughout, so none of it can pass for a heading.
	line := func(lead, quoted string) {
		b.WriteString("  " + lead + strings.ReplaceAll(quoted, "\n", "\n      ") + "\n")
	}
	list := func(heading string, items []string) {
		if len(items) > 0 {
			b.WriteString("\n" + heading + "\n")
		}
		for _, item := range items {
			line("- ", item)
		}
	}

	b.WriteString("GOAL\n")
	line("", s.Goal)
	line("For: ", s.ForWhom)

	b.WriteString("\nWHAT MUST BE TRUE\n")
	for i, r := range s.Requirements {
		line(fmt.Sprintf("%d. ", i+1), r)
		line("   Check: ", s.Checks[r])
		if proof, ok := s.Proofs[r]; ok {
			line("   Proof, which the gate runs: ", proof)
		}
	}
	list("COMMANDS THAT MUST EXIT 0", s.Gates)
	list("CARDS THAT MUST BE DONE", s.Cards)
	list("GROUND TRUTH (use these as they stand; never work them out again)", s.GroundTruth)
	list("OUT OF SCOPE", s.OutOfScope)

	b.WriteString("\nFIRST ACTION\n")
	line("", s.FirstAction)

	fmt.Fprintf(&b, `
EVIDENCE
  Each time you see a result, record it before you go on:
    dipper star evidence %[1]s --add "what you ran and what it showed" --requirement N
  Record what happened, failures too. A plan, or a request that was only accepted, is no result.

GATE
  Whenever you think you have finished, run:
    dipper star gate %[1]s
  Exit 0: the star is met. Exit 1: do what the end of its output says, then run it again.
  Exit 2: it could not run; tell the owner. Never edit the star or choose a judge to get a pass.
  This text is revision %[2]s of the star.

STOP
`, name, s.Revision())
	line("", s.StopRule)
	return b.String()
}
