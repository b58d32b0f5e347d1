package card

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/doubt"
)

// Worth says how far a card's passing checks can be believed.
type Worth struct {
	// Doubts are the reasons why they may have passed with the work not done.
	Doubts []doubt.Doubt `json:"doubts,omitzero"`
	// FailedFirst lists the checks that Dipper saw fail on earlier code of this
	// card, and that nothing casts doubt on. No proof is stronger.
	FailedFirst []string `json:"failedFirst,omitempty"`
	// Reused is true if an earlier pass was taken in place of a run.
	Reused bool `json:"reused,omitempty"`
}

// mostDoubts is how many doubts are shown for one card. The last counts any more.
const mostDoubts = 6

// Worth returns what the proof of a finished card is worth, cut to a bounded
// size. Its Doubts are nil only if the card is not finished.
func (c Card) Worth() Worth {
	if !c.Status().Finishes() {
		return Worth{}
	}
	shown := Worth{Doubts: []doubt.Doubt{}}
	if c.Backing() != Proven {
		return shown
	}
	recorded := c.LastStatus.Proof.Worth
	shown.Reused = recorded.Reused
	for i, d := range recorded.Doubts {
		if more := len(recorded.Doubts) - i; i == mostDoubts-1 && more > 1 {
			d.Text = fmt.Sprintf("There are %d more doubts, in lastStatus of `dipper card show %s --json`.", more, c.Callsign())
			shown.Doubts = append(shown.Doubts, d)
			break
		}
		shown.Doubts = append(shown.Doubts, doubt.Doubt{Kind: d.Kind, Text: text.Line(d.Text, 400)})
	}
	shown.FailedFirst = text.Few(recorded.FailedFirst, 3, func(check string) string { return text.Line(check, 100) })
	return shown
}

// ProofSummary says what stands behind a finished card, to follow its title: a few
// words in brackets, and then any doubts.
func (c Card) ProofSummary() string {
	worth := c.Worth()
	switch {
	case len(worth.Doubts) > 0:
		sentences := strings.Join(lists.Map(worth.Doubts, doubt.Doubt.String), " ")
		return fmt.Sprintf("(%s, with %s): %s", c.Backing(), text.Count(len(worth.Doubts), "doubt"), sentences)
	case len(worth.FailedFirst) > 0:
		return fmt.Sprintf("(%s, seen to fail first)", c.Backing())
	}
	return fmt.Sprintf("(%s)", c.Backing())
}

// A CheckHistory is a pass, with the runs of the same check that came before it.
type CheckHistory struct {
	Pass Evidence
	// Earlier is newest first.
	Earlier []Evidence
}

// failures returns the earlier runs in which the check itself said no. The
// codes 126 and 127 are the shell's, for a program that it could not run.
func (h CheckHistory) failures() []Evidence {
	return slices.DeleteFunc(slices.Clone(h.Earlier), func(e Evidence) bool {
		return e.Run == nil || e.Ending != Exited || *e.ExitCode <= 0 || *e.ExitCode == 126 || *e.ExitCode == 127
	})
}

// FailedFirst reports whether the check failed on other code than it passed on.
// One that does both on the same code is only unsteady.
func (h CheckHistory) FailedFirst() bool {
	failures := h.failures()
	onSameCode := func(e Evidence) bool { return e.Checkout.Same(h.Pass.Checkout) }
	return len(failures) > 0 && !slices.ContainsFunc(failures, onSameCode)
}

// ChangedAfterFailing reports whether a script of the check is no longer the
// one with which the check last failed.
func (h CheckHistory) ChangedAfterFailing(script doubt.Script) bool {
	failures := h.failures()
	if len(failures) == 0 {
		return false
	}
	then := failures[0].Scripts[script.String()]
	return then != "" && then != h.Pass.Scripts[script.String()]
}
