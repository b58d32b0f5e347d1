// Package gate holds the rules of the stop gate: when an agent that wants to
// stop is sent back to work, and when it is let go with its goal unmet.
package gate

import "fmt"

const (
	// Patience is how many blocks in a row may bring no progress.
	Patience = 3
	// MostWaits is how many stops in a row go unchecked for background tasks.
	MostWaits = 2
	// MaxBlocks is how many blocks a goal gets in all, unless the caller says otherwise.
	MaxBlocks = 25
)

// An Outcome is what a check of the goal found.
type Outcome int

// The zero Outcome neither holds an agent nor says that it is done.
const (
	Unchecked Outcome = iota
	Failed
	Passed
)

// A Mark stands for the code and the evidence at one moment. The zero Mark is
// unknown: it shows no progress, and keeps no pass.
type Mark string

// A Check is one check of the goal. It has two marks because a check may itself
// write files and evidence, and that is not the agent's progress.
type Check struct {
	Outcome       Outcome
	Before, After Mark
	// Disturbed is true if the code changed while it ran.
	Disturbed bool
}

// A Tally is what the gate remembers of one goal in one conversation.
type Tally struct {
	// Blocks counts the blocks since the goal last passed, and Idle those since the last progress.
	Blocks int `json:"blocks"`
	Idle   int `json:"idle"`
	// Waits counts the stops that went unchecked since the agent last had nothing running.
	Waits int `json:"waits,omitempty"`
	// Mark is how things stood after the last check, and Passed whether that pass still counts.
	Mark   Mark `json:"mark"`
	Passed bool `json:"passed"`
}

// Settled reports whether the goal has passed on what is there now.
func (t Tally) Settled(now Mark) bool { return t.Passed && now != "" && now == t.Mark }

// WaitFor reports whether a stop goes unchecked, because the agent has background
// tasks whose end will wake it. A server never ends, so the gate waits only a few times.
func (t Tally) WaitFor(backgroundTasks int) (Tally, bool) {
	switch {
	case backgroundTasks == 0:
		t.Waits = 0
	case t.Waits < MostWaits:
		t.Waits++
		return t, true
	}
	return t, false
}

// A Ruling is the gate's answer to a check.
type Ruling struct {
	Block bool
	// GaveUp says why a goal that failed no longer holds the agent.
	GaveUp string
}

// After returns the tally and the ruling that follow a check. Once it has given
// up for lack of progress, only progress makes it block again.
func (t Tally) After(c Check, maxBlocks int) (Tally, Ruling) {
	if c.Outcome == Passed {
		return Tally{Waits: t.Waits, Mark: c.After, Passed: !c.Disturbed}, Ruling{}
	}
	if c.Before != "" && c.Before != t.Mark {
		t.Idle = 0
	}
	t.Mark, t.Passed = c.After, false
	switch {
	case c.Outcome == Unchecked:
		return t, Ruling{}
	case t.Blocks >= maxBlocks:
		return t, Ruling{GaveUp: fmt.Sprintf("it has reached its limit of blocks (%d)", maxBlocks)}
	case t.Idle >= Patience:
		return t, Ruling{GaveUp: fmt.Sprintf("%d blocks in a row brought no progress", Patience)}
	}
	t.Blocks++
	t.Idle++
	return t, Ruling{Block: true}
}
