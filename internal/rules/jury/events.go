package jury

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/event"
)

// SubjectKind is the kind of a run's subject.
const SubjectKind = "jury"

const (
	typeConvened  = "jury-convened"
	typeRead      = "jury-read"
	typeReplied   = "jury-replied"
	typeConfirmed = "jury-confirmed"
	typeTieBroken = "jury-tie-broken"
	typeRuled     = "jury-ruled"
	typeAnnotated = "jury-annotated"
	typeUsed      = "jury-used"
	typeRelayed   = "jury-relayed"
)

// A Seat is all that memory knows of a juror or a reader.
type Seat struct {
	Name   string `json:"name"`
	Family string `json:"family"`
}

// Convened is the first event of a run.
type Convened struct {
	// Question is exactly what each juror is sent.
	Question     string   `json:"question"`
	Sentinel     string   `json:"sentinel"`
	Matters      []Matter `json:"decisions"`
	AuthorFamily string   `json:"authorFamily"`
	Delegated    bool     `json:"delegated,omitempty"`
	// Panel is empty if the neutrality check let nobody be dispatched.
	Panel []Seat `json:"panel,omitempty"`
	// UndoOrder gives, by label, options from the easiest to reverse, and Why the reason.
	UndoOrder map[string][]string `json:"undoOrder,omitempty"`
	Why       string              `json:"why,omitempty"`
}

// Read is the event that keeps one try at the neutrality check.
type Read struct {
	// Check is the id of the record that the read came in, if it came in one.
	Check string `json:"check,omitempty"`
	Seat
	Reply    string    `json:"reply"`
	Outcomes []Finding `json:"outcomes,omitempty"`
	// Problem says why there are no outcomes.
	Problem string `json:"problem,omitempty"`
}

// Replied is the event that keeps what came of one juror.
type Replied struct {
	Juror   string   `json:"juror"`
	Text    string   `json:"text,omitempty"`
	Ballots []Ballot `json:"ballots"`
}

// Confirmed is the event that says whether a juror's condition holds.
type Confirmed struct {
	Label string `json:"label,omitempty"`
	Juror string `json:"juror"`
	Holds bool   `json:"holds"`
}

// TieBroken is the event in which the convener names the easiest of the tied options to reverse.
type TieBroken struct {
	Label string `json:"label,omitempty"`
	Pick  string `json:"pick"`
	Note  string `json:"note"`
}

// Ruled is the event in which a person rules.
type Ruled struct {
	Label string `json:"label,omitempty"`
	Pick  string `json:"pick"`
	Note  string `json:"note,omitempty"`
	By    string `json:"by"`
}

// Annotated is the event that sets the convener's lines. A nil line stays as it is.
type Annotated struct {
	Label  string  `json:"label,omitempty"`
	Agreed *string `json:"agreed,omitempty"`
	Mine   *string `json:"mine,omitempty"`
}

// Used is the event that says a card or a commit was built on a ruling.
type Used struct {
	Label  string `json:"label,omitempty"`
	Card   string `json:"card,omitempty"`
	Commit string `json:"commit,omitempty"`
	Pick   string `json:"pick"`
}

// Relayed is the event that says the work built on a decision, as far as its
// writer knew of it, has been told how the decision now stands.
type Relayed struct {
	Label string `json:"label,omitempty"`
	// Pick is empty if no ruling stands.
	Pick string `json:"pick,omitempty"`
	// Notes are the ids of the notes that were written to tell it.
	Notes []string `json:"notes,omitempty"`
}

// EventType implements event.Payload.
func (Convened) EventType() string { return typeConvened }

// EventType implements event.Payload.
func (Read) EventType() string { return typeRead }

// EventType implements event.Payload.
func (Replied) EventType() string { return typeReplied }

// EventType implements event.Payload.
func (Confirmed) EventType() string { return typeConfirmed }

// EventType implements event.Payload.
func (TieBroken) EventType() string { return typeTieBroken }

// EventType implements event.Payload.
func (Ruled) EventType() string { return typeRuled }

// EventType implements event.Payload.
func (Annotated) EventType() string { return typeAnnotated }

// EventType implements event.Payload.
func (Used) EventType() string { return typeUsed }

// EventType implements event.Payload.
func (Relayed) EventType() string { return typeRelayed }

// Describe says what an event of a run did.
func Describe(e event.Event) string {
	run := "jury " + Short(e.Subject.ID())
	on := func(label, did string) string { return text.Join(" ", run, label) + ": " + did }
	switch e.Type {
	case typeConvened:
		return event.Say(e, func(c Convened) string { return on("", c.Title()) })
	case typeRead:
		return event.Say(e, func(r Read) string {
			return on("", "neutrality check: "+cmp.Or(strings.Join(r.Objections(), "; "), "passed"))
		})
	case typeReplied:
		return event.Say(e, func(r Replied) string {
			var said []string
			for _, b := range r.Ballots {
				said = append(said, text.Join(" ", b.Label, string(b.State), b.Said))
			}
			return on("", r.Juror+": "+strings.Join(said, "; "))
		})
	case typeConfirmed:
		return event.Say(e, func(c Confirmed) string {
			return on(c.Label, fmt.Sprintf("the condition of %s %s", c.Juror, verdictOn(c.Holds)))
		})
	case typeTieBroken:
		return event.Say(e, func(t TieBroken) string { return on(t.Label, "tie broken for "+t.Pick+": "+t.Note) })
	case typeRuled:
		return event.Say(e, func(r Ruled) string { return on(r.Label, text.Join(": ", r.By+" ruled "+r.Pick, r.Note)) })
	case typeAnnotated:
		return event.Say(e, func(a Annotated) string { return on(a.Label, "annotated") })
	case typeUsed:
		return event.Say(e, func(u Used) string { return on(u.Label, "work was built on "+u.Pick) })
	case typeRelayed:
		return event.Say(e, func(r Relayed) string { return on(r.Label, "the work built on it was told of the ruling") })
	}
	return ""
}

// Short returns as much of a run's id as people are shown and need to type.
func Short(id string) string { return id[:min(len(id), 8)] }
