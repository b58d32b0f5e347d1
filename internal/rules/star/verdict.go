package star

import (
	"slices"

	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/rules/fingerprint"
)

// An Outcome is where a gate came to rest. Only Met is a yes.
type Outcome string

// The outcomes of a gate.
const (
	Met            Outcome = "met"
	Failed         Outcome = "failed" // A gate or a proof exited with an error.
	CardsOpen      Outcome = "cards-open"
	NothingToJudge Outcome = "nothing-to-judge"
	NoJudge        Outcome = "no-judge"
	NotMet         Outcome = "not-met" // The judge said no.
	Untrusted      Outcome = "untrusted"
	NotLaunched    Outcome = "not-launched"
	TimedOut       Outcome = "timed-out"
	Unreachable    Outcome = "unreachable" // The judge gave no verdict.
)

// Stuck reports whether the gate could not check, as against checked and said no.
func (o Outcome) Stuck() bool {
	return o == Untrusted || o == NotLaunched || o == TimedOut || o == Unreachable
}

// A Status is what a gate found of one requirement.
type Status string

// The statuses of a requirement.
const (
	Unchecked Status = "unchecked" // The gate ended before it came to it.
	Unproven  Status = "unproven"
	Refuted   Status = "failed"   // Its proof failed.
	Disputed  Status = "disputed" // The judge said both yes and no.
	Holds     Status = "holds"    // The judge said yes.
	Proven    Status = "proven"   // Its proof passed.
)

// A Standing is one requirement, with what a gate found of it.
type Standing struct {
	// Number counts from 1.
	Number      int    `json:"number"`
	Requirement string `json:"requirement"`
	Check       string `json:"check"`
	Status      Status `json:"status"`
}

// Standings returns each requirement as v left it. A verdict on another
// revision says nothing of any of them.
func (s Star) Standings(v Verdict) []Standing {
	applies := len(v.Statuses) == len(s.Requirements) && v.Revision == s.Revision()
	standings := make([]Standing, len(s.Requirements))
	for i, r := range s.Requirements {
		standings[i] = (Standing{i + 1, r, s.Checks[r], Unchecked})
		if applies {
			standings[i].Status = v.Statuses[i]
		}
	}
	return standings
}

// VerdictKind is the kind of the subject of a verdict.
const VerdictKind = "star-verdict"

// A Verdict is the event that records what a gate decided, and on what.
type Verdict struct {
	Star     string  `json:"star"`
	Revision string  `json:"revision"`
	Outcome  Outcome `json:"outcome"`
	Summary  string  `json:"summary"`
	// Statuses has one entry for each requirement.
	Statuses []Status `json:"statuses"`
	// Weakest is the number of the requirement to work on, if there is one.
	Weakest int `json:"weakest,omitempty"`
	// Judge is jev or the judge's command, if one was asked.
	Judge string `json:"judge,omitempty"`
	Tally
	Fingerprint fingerprint.Fingerprint `json:"fingerprint"`
}

// A Tally is what a gate depended on besides the star and the code.
type Tally struct {
	// Ran counts the commands that were run; if one did not pass, it was the last.
	Ran       int `json:"ran,omitempty"`
	OpenCards int `json:"openCards,omitempty"`
	Evidence  int `json:"evidence,omitempty"`
	// State is a digest of the caller's account, if there was one.
	State string `json:"state,omitempty"`
}

// Judged reports whether more evidence could change v.
func (v Verdict) Judged() bool { return v.Judge != "" || v.Outcome == NothingToJudge }

// EventType implements event.Payload.
func (Verdict) EventType() string { return "star-gated" }

// Repeats reports whether v adds nothing to an earlier verdict. Summaries are
// left out: they hold times and probabilities, which differ from run to run.
func (v Verdict) Repeats(earlier Verdict) bool {
	unreadable := v.Fingerprint.Digest == "" && earlier.Fingerprint.Digest == ""
	return v.Revision == earlier.Revision && v.Outcome == earlier.Outcome && slices.Equal(v.Statuses, earlier.Statuses) &&
		v.Weakest == earlier.Weakest && v.Judge == earlier.Judge && v.Tally == earlier.Tally &&
		(unreadable || v.Fingerprint.Same(earlier.Fingerprint))
}

// A Recorded is the fold of one verdict.
type Recorded struct {
	event.Stamp
	Clock int64 `json:"clock"`
	Verdict
}

// Apply folds e into r.
func (r *Recorded) Apply(e event.Event, _ event.Saw) error {
	if e.Type != r.EventType() {
		return event.Unknown(e)
	}
	return event.With(e, func(v Verdict) { *r = Recorded{e.Stamp(), e.Clock, v} })
}

// DescribeVerdict says what a gate decided.
func DescribeVerdict(e event.Event) string {
	return event.Say(e, func(v Verdict) string {
		is, judge := "not met", ""
		if v.Outcome == Met {
			is = "met"
		}
		if v.Judge != "" {
			judge = " (judge: " + text.Line(v.Judge, 120) + ")"
		}
		return "star " + v.Star + " is " + is + judge + ": " + v.Summary
	})
}
