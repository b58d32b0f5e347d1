package card

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/event"
)

// A Proof is what lets a card with checks finish: a pass for each, or a waiver.
type Proof struct {
	// Passes maps each check to the id of the evidence that it passed.
	Passes map[string]string `json:"passes,omitempty"`
	// Paths are those that held still while the checks ran.
	Paths []string `json:"paths,omitempty"`
	// Waiver is the reason why the checks in Waived were not run.
	Waiver string   `json:"waiver,omitempty"`
	Waived []string `json:"waived,omitempty"`
	// Dropped lists checks that had been run for the card and are no longer its own.
	Dropped []string `json:"dropped,omitempty"`
	Worth
	// Site is where the checks passed.
	Site Site `json:"site,omitzero"`
	// Sample tells the committed work in a clone that never had its commits.
	Sample Sample `json:"sample,omitzero"`
}

// A Sample names what a few of the files that some work changed became.
type Sample struct {
	// Base is the commit on which the work began.
	Base string `json:"base"`
	// Blobs are git's ids of the files' content.
	Blobs []string `json:"blobs,omitempty"`
}

// A Site is the state of the worktree in which work was finished.
type Site struct {
	// Place stands for the worktree, as in a Session.
	Place string `json:"place,omitempty"`
	// Branch is empty on a detached HEAD, and Head before the first commit.
	Branch string `json:"branch,omitempty"`
	Head   string `json:"head,omitempty"`
	// Dirty counts the changed and untracked files.
	Dirty int `json:"dirty,omitempty"`
}

func (p Proof) passes(checks []string) bool {
	return !slices.ContainsFunc(checks, func(check string) bool { return p.Passes[check] == "" })
}

// Covers reports whether p has a pass for each check that c has now, on the paths that it has now.
func (p Proof) Covers(c Card) bool {
	return p.passes(c.Checks.Values()) && slices.Equal(p.Paths, c.Paths.Values())
}

// An UnprovenError is a card that lacks nothing to finish but passes of its checks.
type UnprovenError struct {
	Card Card
	To   Status
}

func (e *UnprovenError) Error() string {
	return fmt.Sprintf("the checks of card %s have not passed", e.Card.Callsign())
}

// Finish returns the event that puts c in review or makes it done. Unless proof
// answers for the checks and paths that c has now, the error is an
// UnprovenError. What else may stand in the way, Obstacles says.
func (c Card) Finish(to Status, reason string, proof Proof) (StatusChanged, error) {
	checks := c.Checks.Values()
	switch {
	case len(checks) == 0:
		proof = Proof{Dropped: proof.Dropped}
	case proof.Waiver != "":
		proof = Proof{Waiver: proof.Waiver, Waived: checks, Dropped: proof.Dropped}
	case !proof.Covers(c):
		return StatusChanged{}, &UnprovenError{c, to}
	}
	moved := c.Move(to, reason)
	moved.Proof = proof
	return moved, nil
}

// A Backing says what stands behind a finished card.
type Backing string

// The backings. A card that is not finished has none.
const (
	Unproven Backing = "unproven"
	Waived   Backing = "waived"
	Proven   Backing = "proven"
)

// Backing says whether the checks that c has now had passed when it was finished.
func (c Card) Backing() Backing {
	switch last := c.LastStatus; {
	case !c.Status().Finishes():
		return ""
	case last.Status != c.Status():
		return Unproven
	case last.Proof.Waiver != "":
		return Waived
	case len(c.Checks) > 0 && last.Proof.passes(c.Checks.Values()):
		return Proven
	}
	return Unproven
}

// A Waiver is one time that a card was finished without its checks.
type Waiver struct {
	Reason string   `json:"reason"`
	Checks []string `json:"checks"`
	event.Stamp
}

// String says who waived what, and why.
func (w Waiver) String() string {
	return fmt.Sprintf("%s waived %s: %s", text.Line(w.Actor, 40), commands(w.Checks), w.Reason)
}

// A DroppedCheck is a check that was removed or changed after work had begun.
type DroppedCheck struct {
	Check string `json:"check"`
	// For holds the checks that the same edit added.
	For []string `json:"for,omitempty"`
	// Accepted is true once a person has accepted the card without it.
	Accepted bool `json:"accepted,omitempty"`
}

// String says what became of the check.
func (d DroppedCheck) String() string {
	what := "removed"
	if len(d.For) > 0 {
		what = "changed to " + commands(d.For)
	}
	return fmt.Sprintf("check %s was %s while the card was being worked", commands([]string{d.Check}), what)
}

func commands(list []string) string {
	return strings.Join(text.Few(list, 3, func(command string) string { return "`" + text.Line(command, 100) + "`" }), ", ")
}

// keepProof remembers what must outlast the status that it came with.
func (c *Card) keepProof(p Proof, e event.Event) {
	repeated := slices.ContainsFunc(c.Waivers, func(w Waiver) bool { return w.Reason == p.Waiver && slices.Equal(w.Checks, p.Waived) })
	if p.Waiver != "" && !repeated {
		c.Waivers = append(c.Waivers, Waiver{p.Waiver, p.Waived, e.Stamp()})
	}
	c.drop(p.Dropped, nil)
}

// drop notes that the card has lost some checks, and forgets those it has again.
func (c *Card) drop(checks, added []string) {
	for _, check := range checks {
		if !slices.ContainsFunc(c.DroppedChecks, func(d DroppedCheck) bool { return d.Check == check }) {
			c.DroppedChecks = append(c.DroppedChecks, DroppedCheck{Check: check, For: added})
		}
	}
	c.DroppedChecks = slices.DeleteFunc(c.DroppedChecks, func(d DroppedCheck) bool { return slices.Contains(c.Checks.Values(), d.Check) })
}
