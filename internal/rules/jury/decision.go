package jury

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/base/text"
)

// A Basis is what a ruling rests on.
type Basis string

// The bases of a ruling.
const (
	ByMajority Basis = "majority"
	ByLead     Basis = "lead"
	ByUndo     Basis = "reversibility"
	ByPerson   Basis = "person"
)

// A Ruling is the answer to one decision.
type Ruling struct {
	Pick string `json:"pick"`
	// Text is the option's.
	Text        string `json:"text"`
	Provisional bool   `json:"provisional"`
	Basis       Basis  `json:"basis"`
	Note        string `json:"note,omitempty"`
	// By is the person who ruled or the convener who broke a tie, and Actor who wrote it down.
	By    string `json:"by,omitempty"`
	Actor string `json:"actor,omitempty"`
}

// Grounds says who or what made the ruling, and why.
func (r Ruling) Grounds() string {
	grounds := "ruled by " + r.By
	switch r.Basis {
	case ByMajority:
		grounds = "provisional, by majority"
	case ByLead:
		grounds = "provisional, most votes but no majority"
	case ByUndo:
		grounds = "provisional, a tie broken as easiest to reverse"
	case ByPerson:
		if r.Actor != r.By {
			grounds += " through " + r.Actor
		}
	}
	return text.Join(": ", grounds, r.Note)
}

// String gives the pick and its grounds.
func (r Ruling) String() string { return r.Pick + " (" + r.Grounds() + ")" }

// A Decision is how one matter of a run stands. It follows from the run's
// events alone, so every replica reaches the same one.
type Decision struct {
	// Matter's options include those that jurors proposed.
	Matter
	Docket
	Votes []Vote
	Tally []Count
	// Leaders are the options with the most votes. If there are none, Obstacle says why.
	Leaders  []string
	Obstacle string
	// Provisional is the panel's ruling in a delegated run.
	Provisional *Ruling
	// Rulings are those of people, the one shown first. Several mean that they
	// ruled without seeing each other.
	Rulings []Ruling
	// Ruling is the one that stands: a person's, or else the provisional one.
	Ruling *Ruling
	// NeedsReview is true while a person should look at the ruling.
	NeedsReview bool

	run       string
	delegated bool
}

// Decisions returns how each matter of r stands.
func (r Run) Decisions() []Decision {
	decisions := make([]Decision, len(r.Matters))
	for i, m := range r.Matters {
		d := Decision{Matter: m, Docket: r.Dockets[i], run: r.ID, delegated: r.Delegated}
		d.Votes, d.Options = r.votes(m, d.Docket)
		d.Tally = tally(d.Votes)
		d.Leaders, d.Obstacle = leaders(d.Votes, d.Tally)
		if len(r.Panel) == 0 {
			d.Obstacle = "the panel was not dispatched, as " + strings.Join(r.Objections(), "; ")
		} else if len(r.Replies) == 0 {
			d.Obstacle = "the panel is still out, or the run was killed"
		}
		if r.Delegated {
			d.Provisional = r.provisional(m, d)
		}
		for _, w := range slices.Backward(d.Ruled) {
			d.Rulings = append(d.Rulings, *d.ruling(w.Value.Pick, Ruling{Basis: ByPerson, Note: w.Value.Note, By: w.Value.By, Actor: w.Actor}))
		}
		if len(d.Rulings) > 0 {
			d.Ruling = &d.Rulings[0]
			d.NeedsReview = d.Conflicted()
		} else if d.Provisional != nil {
			d.Ruling = d.Provisional
			d.NeedsReview = len(r.Objections()) > 0 || slices.ContainsFunc(d.Votes, func(v Vote) bool {
				return v.State.Replied() && (v.Pick != d.Ruling.Pick || v.Condition != "")
			})
		}
		decisions[i] = d
	}
	return decisions
}

func (r Run) provisional(asked Matter, d Decision) *Ruling {
	if len(d.Leaders) == 1 {
		basis := ByLead
		if 2*d.Tally[0].Votes > d.Replies() {
			basis = ByMajority
		}
		return d.ruling(d.Leaders[0], Ruling{Basis: basis})
	}
	if last := d.TieBreak.Last(); slices.Contains(d.Leaders, last.Value.Pick) {
		return d.ruling(last.Value.Pick, Ruling{Basis: ByUndo, Note: last.Value.Note, By: last.Actor, Actor: last.Actor})
	}
	if pick := easiest(r.UndoOrder[d.Label], d.Leaders, asked.Options); pick != "" {
		return d.ruling(pick, Ruling{Basis: ByUndo, Note: r.Why, By: r.Opened.Actor, Actor: r.Opened.Actor})
	}
	return nil
}

func (d Decision) ruling(pick string, r Ruling) *Ruling {
	r.Pick, r.Text, r.Provisional = pick, "none of the options", r.Basis != ByPerson
	if at := slices.IndexFunc(d.Options, func(o Option) bool { return o.Letter == pick }); at >= 0 {
		r.Text = d.Options[at].Text
	}
	return &r
}

// Replies counts the jurors who replied, usably or not.
func (d Decision) Replies() (n int) {
	for _, v := range d.Votes {
		if v.State.Replied() {
			n++
		}
	}
	return n
}

// Conflicted reports whether people who had not seen each other ruled differently.
func (d Decision) Conflicted() bool {
	return slices.ContainsFunc(d.Rulings, func(r Ruling) bool { return r.Pick != d.Rulings[0].Pick })
}

// Pick returns that of the ruling that stands, or "".
func (d Decision) Pick() string {
	if d.Ruling == nil {
		return ""
	}
	return d.Ruling.Pick
}

// Failed reports whether the panel came to nothing: no ruling stands, and an
// advisory run has no advice either.
func (d Decision) Failed() bool { return d.Ruling == nil && (d.delegated || d.Obstacle != "") }

// Name is what commands and notes call the decision: its run and its label.
func (d Decision) Name() string { return text.Join(" ", Short(d.run), d.Label) }

// Command returns the start of a jury command on this decision.
func (d Decision) Command(verb string) string {
	return text.Join(" --label ", "dipper jury "+verb+" "+Short(d.run), d.Label)
}

// Standing says in a line what the ruling is, or why there is none.
func (d Decision) Standing() string {
	switch {
	case d.Conflicted():
		sides := make([]string, len(d.Rulings))
		for i, r := range d.Rulings {
			sides[i] = r.String()
		}
		return "conflicting rulings: " + strings.Join(sides, " against ")
	case d.Ruling != nil:
		return "ruling: " + d.Ruling.String()
	case d.Obstacle != "":
		return "no ruling: " + d.Obstacle
	case d.delegated:
		return "no ruling: a tie between " + strings.Join(d.Leaders, " and ")
	}
	return "advisory: the ruling is left to a person"
}

// Line states the decision for a brief. The outcome comes first, so that it
// outlasts any shortening.
func (d Decision) Line() string {
	title := text.Line(d.Title, 100)
	if d.Ruling == nil || d.Conflicted() {
		return fmt.Sprintf("Jury %s on %q (%s)", d.Name(), title, text.Line(d.Standing(), 400))
	}
	return fmt.Sprintf("Jury %s chose %s, %q, on %q (%s)", d.Name(), d.Pick(), text.Line(d.Ruling.Text, 200), title, text.Line(d.Ruling.Grounds(), 300))
}

// Overturned returns the uses that rest on another pick than the one that
// stands, and have not been told so.
func (d Decision) Overturned() []Use {
	return slices.DeleteFunc(slices.Clone(d.Uses), func(u Use) bool { return u.Pick == d.Pick() || u.Told == d.Pick() })
}

// Awaits says what a person has to do about the decision, and with which
// command. Both are empty if there is nothing.
func (d Decision) Awaits() (what, command string) {
	about := fmt.Sprintf("jury %s on %q", d.Name(), text.Line(d.Title, 100))
	rule := d.Command("rule") + " --pick "
	switch {
	case d.Conflicted():
		return about + " has " + d.Standing(), rule + "X --replace"
	case d.Ruling != nil && slices.ContainsFunc(d.Uses, func(u Use) bool { return u.Told != d.Pick() }):
		return about + " now stands at " + d.Pick() + ", which work built on it on another machine has not been told", rule + d.Pick()
	case d.NeedsReview:
		return "review " + about + ": " + d.Ruling.String(), rule + d.Pick()
	case d.Ruling == nil && (len(d.Leaders) > 0 || len(d.Uses) > 0):
		return "rule on " + about + " (" + d.Standing() + ")", rule + "X"
	}
	return "", ""
}

// Next returns the command that moves the decision on, if one does.
func (d Decision) Next() string {
	_, command := d.Awaits()
	open := slices.IndexFunc(d.Votes, func(v Vote) bool { return v.Confirmed == Unconfirmed || v.Confirmed == Disputed })
	switch {
	case len(d.Rulings) > 0:
	case open >= 0:
		name := d.Votes[open].Name
		if text.Slug(name) != strings.ToLower(name) {
			name = "NAME"
		}
		return d.Command("confirm") + " --juror " + name + " --holds|--fails"
	case d.delegated && d.Ruling == nil && len(d.Leaders) > 1:
		return d.Command("rule") + " --provisional --pick " + strings.Join(d.Leaders, "|") + " --note WHY"
	}
	return command
}
