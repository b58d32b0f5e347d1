package card

import (
	"fmt"
	"time"

	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/rules/fingerprint"
)

// An Ending is how a command that Dipper ran came to stop.
type Ending string

// The endings. Only a command that Exited can have passed.
const (
	Exited      Ending = "exited"
	TimedOut    Ending = "timed-out"
	Interrupted Ending = "interrupted"
	NotLaunched Ending = "not-launched"
)

// A Run is what Dipper knows of a command because it ran it.
type Run struct {
	// Check is true if the command was one of the card's checks.
	Check bool `json:"check,omitempty"`
	// Dir is where it ran, if not at the top of the checkout.
	Dir        string `json:"dir,omitempty"`
	Ending     Ending `json:"ending"`
	DurationMs int64  `json:"durationMs"`
	// Masked counts the credentials that were taken out of its output.
	Masked int `json:"masked,omitempty"`
	// Void says why the run proves nothing, whatever its exit code.
	Void string `json:"void,omitempty"`
	// Disturbed, Meanwhile and Wrote name the first files that changed while it
	// ran: those that make it void, other tracked ones, and untracked ones.
	Disturbed []string `json:"disturbed,omitzero"`
	Meanwhile []string `json:"meanwhile,omitzero"`
	Wrote     []string `json:"wrote,omitzero"`
	// NoTests is true if it exited 0 and its output said that no test ran.
	NoTests bool `json:"noTests,omitempty"`
	// Scripts holds a digest of each script that gave a check its verdict, by name.
	Scripts map[string]string `json:"scripts,omitempty"`
	// Checkout names the whole checkout that it ran on.
	Checkout fingerprint.Fingerprint `json:"checkout"`
}

// Ran is the event that records a command that Dipper ran itself.
type Ran struct {
	Command string `json:"command"`
	// ExitCode is -1 unless the command exited by itself.
	ExitCode int    `json:"exitCode"`
	Output   string `json:"output,omitempty"`
	// Fingerprint names the content of the card's paths.
	Fingerprint fingerprint.Fingerprint `json:"fingerprint"`
	Run
}

// EventType implements event.Payload.
func (Ran) EventType() string { return typeRan }

// Draft returns the event that stores r under id.
func (r Ran) Draft(id, card string) event.Draft {
	return event.Draft{Subject: event.About(EvidenceKind, id), Card: card, Payload: r}
}

// Evidence returns r as it is once stored.
func (r Ran) Evidence(id, card string, stamp event.Stamp) Evidence {
	told := Reported{Command: r.Command, ExitCode: &r.ExitCode, Output: r.Output}
	return Evidence{ID: id, Card: card, Stamp: stamp, Reported: told, Fingerprint: r.Fingerprint, Run: &r.Run}
}

// Passed reports whether Dipper saw the command succeed on code that held still.
func (v Evidence) Passed() bool { return v.succeeded() && v.Void == "" }

func (v Evidence) succeeded() bool {
	return v.Run != nil && v.Ending == Exited && v.ExitCode != nil && *v.ExitCode == 0
}

// Outcome says in a few words what came of the command.
func (v Evidence) Outcome() string {
	switch {
	case v.Run == nil:
		return "reported, not proven"
	case v.Passed():
		return "passed"
	case v.succeeded():
		return "proves nothing: " + v.Void
	case v.Ending == TimedOut:
		return "timed out after " + v.Duration().String()
	case v.Ending == NotLaunched:
		return "could not be launched"
	case v.Ending != Exited:
		return text.Line(string(v.Ending), 40)
	case v.ExitCode == nil || *v.ExitCode < 0:
		return "failed (killed by a signal)"
	}
	return fmt.Sprintf("failed (exit %d)", *v.ExitCode)
}

// Duration returns how long the command took, as exactly as a reader wants it.
func (r Run) Duration() time.Duration {
	d := time.Duration(r.DurationMs) * time.Millisecond
	if d < time.Second {
		return d
	}
	return d.Round(100 * time.Millisecond)
}
