// Package star holds finish lines: what makes one fit to drive a run, the
// prompt that hands it to an agent, and the rules by which a gate decides
// whether it is met.
package star

import (
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/base/digest"
	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/event"
)

// A Star is a finish line. Its JSON is the star file, whose keys are those of
// the north-star tool.
type Star struct {
	Goal         string   `json:"goal"`
	ForWhom      string   `json:"for_whom"`
	Requirements []string `json:"requirements"`
	// Checks says, for each requirement, how you would see that it holds.
	Checks      map[string]string `json:"checks"`
	OutOfScope  []string          `json:"out_of_scope"`
	StopRule    string            `json:"stop_rule"`
	FirstAction string            `json:"first_action"`
	// GroundTruth is literal values that a run must never work out again.
	GroundTruth []string `json:"ground_truth"`
	// Gates are commands that must exit 0.
	Gates []string `json:"gates"`
	// Proofs gives, for some requirements, a command that proves it.
	Proofs map[string]string `json:"proofs"`
	// Cards names the cards that must be done.
	Cards []string `json:"cards"`
}

// whole returns s with every optional part present, so that leaving one out
// and leaving it empty are the same star.
func (s Star) whole() Star {
	for _, list := range []*[]string{&s.GroundTruth, &s.Gates, &s.Cards} {
		if *list == nil {
			*list = []string{}
		}
	}
	if s.Proofs == nil {
		s.Proofs = map[string]string{}
	}
	return s
}

// Revision names the star's content.
func (s Star) Revision() string { return digest.Of(s.whole()) }

// Commands lists what a gate would run, in order and each once: the gates, then the proofs.
func (s Star) Commands() []string {
	commands := slices.Clone(s.Gates)
	for _, r := range s.Requirements {
		if proof, ok := s.Proofs[r]; ok {
			commands = append(commands, proof)
		}
	}
	return event.Distinct(commands)
}

// maxName is the most characters in a star's name.
const maxName = 64

// CheckName refuses a name that is not a lowercase slug. It may hold dots, as in v1.2.
func CheckName(name string) error {
	odd := func(r rune) bool {
		return !strings.ContainsRune("-_.", r) && (r < 'a' || r > 'z') && (r < '0' || r > '9')
	}
	if name != "" && len(name) <= maxName && !strings.ContainsFunc(name, odd) && strings.Trim(name, "-_.") == name {
		return nil
	}
	example := text.Slug(name)
	if example == "" || len(example) > maxName || strings.ContainsFunc(example, odd) {
		example = "rate-limit"
	}
	return fault.Usage(fault.CodeInvalidName, "%s is no name for a star", quote(name)).
		WithHint("use a lowercase slug of at most %d letters, digits, hyphens and dots, such as %s", maxName, example)
}

// Example returns a star that has no problem and draws no warning.
func Example() Star {
	const (
		refused = "A key's 101st request in one minute gets status 429"
		retry   = "Every 429 carries a Retry-After header"
		apart   = "One key's traffic never uses up another key's allowance"
	)
	return Star{
		Goal:         "The API limits each key to 100 requests a minute",
		ForWhom:      "The engineer on call, whom one noisy client wakes at night",
		Requirements: []string{refused, retry, apart},
		Checks: map[string]string{
			refused: "Run `scripts/burst.sh 101`: its last line shows 429",
			retry:   "`curl -i` on a limited key prints Retry-After with a number from 1 to 60",
			apart:   "The test TestKeysAreIndependent passes",
		},
		OutOfScope:  []string{"Limits by IP address", "Sharing counts between servers"},
		StopRule:    "Stop when the gate exits 0, or after three different attempts at one requirement have failed",
		FirstAction: "Write a failing test for the 101st request",
		GroundTruth: []string{"Work on the branch rate-limit", "The local server listens on port 8080"},
	}.whole()
}
