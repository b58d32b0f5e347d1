package conversation

import (
	"slices"
	"strings"
	"time"
)

// A Summary is what somebody who takes over needs of a conversation.
type Summary struct {
	// Requests are the owner's, in order.
	Requests []string
	// Plan is the latest, with one line for each step.
	Plan string
	// Files are those that were edited, the latest first.
	Files []string
	// Commands are the last few that did more than look around, in order.
	Commands []Record
	// Worked holds the distinct command lines whose last run passed, the latest first.
	Worked []string
	// Failure is the last command that failed and was not run again with success.
	Failure *Record
	// Retried is true if Failure was run again, in a line that hid its exit code.
	Retried   bool
	LastWords string
	// AskedSince is true if the owner's last request came after LastWords.
	AskedSince bool
	// LastEdit is zero if nothing was edited.
	LastEdit time.Time
}

// lastCommands is how many commands a summary lists, and how far back a failure counts.
const lastCommands = 8

// Summarize sums up records, which are in order of time.
func Summarize(records []Record) Summary {
	s := Summary{Plan: planOf(records)}
	files := map[string]bool{}
	later := laterRuns{finished: map[string]bool{}, passed: map[string]bool{}, tried: map[string]bool{}}
	for _, r := range slices.Backward(records) {
		switch {
		case r.Kind == Prompt:
			s.Requests = append(s.Requests, r.Text)
		case r.Kind == Reply && s.LastWords == "":
			s.LastWords = r.Text
			s.AskedSince = s.Task() != ""
		case r.ChangedFile() && !files[r.Text]:
			if len(files) == 0 {
				s.LastEdit = r.Time()
			}
			files[r.Text] = true
			s.Files = append(s.Files, r.Text)
		case r.Kind == Command:
			s.addCommand(r, later)
		}
	}
	slices.Reverse(s.Requests)
	slices.Reverse(s.Commands)
	return s
}

// ChangedFile reports whether r is an edit that was not turned down.
func (r Record) ChangedFile() bool {
	return r.Kind == Edit && r.Outcome != Failed && r.Outcome != Refused
}

// laterRuns is what is known of the commands after a record.
type laterRuns struct {
	// finished holds the purposes whose last outcome is known.
	finished map[string]bool
	// tried holds the steps of the lines that succeeded, and passed those of them
	// whose failure would have shown.
	tried, passed map[string]bool
}

func (l laterRuns) addSuccess(does purpose) {
	for _, s := range does {
		l.tried[s.words] = true
		l.passed[s.words] = l.passed[s.words] || !s.hidden
	}
}

// allIn reports whether steps holds every step that can have made a line fail.
func (p purpose) allIn(steps map[string]bool) bool {
	return steps[p[len(p)-1].words] && !slices.ContainsFunc(p, func(s step) bool { return !s.hidden && !steps[s.words] })
}

// addCommand takes in commands from the last to the first.
func (s *Summary) addCommand(r Record, later laterRuns) {
	does := purposeOf(r.Text)
	if does == nil || r.Outcome == Refused {
		return
	}
	recent := len(s.Commands) < lastCommands
	if recent {
		s.Commands = append(s.Commands, r)
	}
	if r.Outcome == Pending {
		return
	}
	isLastRun := !later.finished[does.String()]
	later.finished[does.String()] = true
	if r.Outcome == Worked {
		later.addSuccess(does)
		if isLastRun {
			s.Worked = append(s.Worked, r.Text)
		}
	} else if recent && s.Failure == nil && !does.allIn(later.passed) {
		s.Failure = &r
		s.Retried = does.allIn(later.tried)
	}
}

// PlanLine writes one step of a plan.
func PlanLine(step string, done bool) string {
	if done {
		return "[x] " + step + "\n"
	}
	return "[ ] " + step + "\n"
}

// planOf returns the latest whole plan, or the steps if they came later.
func planOf(records []Record) string {
	var plan string
	var steps strings.Builder
	for _, r := range records {
		if r.Kind == Plan {
			plan = r.Text
			steps.Reset()
		}
		if r.Kind == Step && r.Text != "" && r.Outcome != Refused {
			steps.WriteString(PlanLine(r.Text, r.Outcome == Worked))
		}
	}
	if steps.Len() > 0 {
		return strings.TrimSpace(steps.String())
	}
	return plan
}

// LeftWork reports whether a conversation may have left something to take up: it
// edited files, or its last turn did not end in an answer.
func (s Summary) LeftWork(h Head) bool {
	return len(s.Files) > 0 || h.TurnEnd != Answered && len(s.Requests) > 0
}

// Idle reports whether the agent did and said nothing at all.
func (s Summary) Idle() bool { return len(s.Files)+len(s.Commands) == 0 && s.LastWords == "" }

// LastWork returns the time that a handoff must follow to cover the conversation:
// that of its last edit, or of a later request that it did not get to answer.
func LastWork(h Head, records []Record) time.Time {
	for _, r := range slices.Backward(records) {
		if r.ChangedFile() || r.Kind == Prompt && h.TurnEnd != Answered {
			return r.Time()
		}
	}
	return h.Started
}
