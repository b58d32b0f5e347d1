package card

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/event"
)

// A Status is how far a card has come.
type Status string

// The statuses, in the order that work passes through them.
const (
	Planned    Status = "planned"
	InProgress Status = "in-progress"
	Blocked    Status = "blocked"
	Review     Status = "review"
	Done       Status = "done"
)

// Choices lists the statuses.
func (Status) Choices() []string {
	return []string{string(Planned), string(InProgress), string(Blocked), string(Review), string(Done)}
}

func (s Status) known() bool { return slices.Contains(s.Choices(), string(s)) }

// Finishes reports whether s claims that the work is complete.
func (s Status) Finishes() bool { return s == Review || s == Done }

// Status returns the status that is shown.
func (c Card) Status() Status { return cmp.Or(c.State.Value(), Planned) }

// A Judgement names the content that someone called done, or accepted.
type Judgement struct {
	Revision string `json:"revision,omitempty"`
	Contract string `json:"contract,omitempty"`
}

func (c Card) judgement() Judgement {
	content := c.Content()
	return Judgement{content.Revision(), content.contract()}
}

// StatusChanged is the event that moves a card.
type StatusChanged struct {
	Status Status `json:"status"`
	Reason string `json:"reason,omitempty"`
	Judgement
	Proof Proof `json:"proof,omitzero"`
	// Imported marks a status that another tool reported: it is history, and
	// waits for nobody's acceptance.
	Imported bool `json:"imported,omitempty"`
	// Answered marks the change that frees a card whose last open question was answered.
	Answered bool `json:"answered,omitempty"`
}

// A StatusRecord is the latest change of status, and who made it.
type StatusRecord struct {
	StatusChanged
	event.Stamp
	// Work is the work session that made it, if any.
	Work string `json:"workId,omitempty"`
}

// EventType implements event.Payload.
func (StatusChanged) EventType() string { return typeStatus }

// Move returns the event that gives c a status. It does not ask whether the
// card may finish: Obstacles and Finish do.
func (c Card) Move(to Status, reason string) StatusChanged {
	p := StatusChanged{Status: to, Reason: reason}
	if to.Finishes() {
		p.Judgement = c.judgement()
	}
	return p
}

// Stands reports whether moving c to this status would tell nothing new.
func (c Card) Stands(at Status, reason string) bool {
	settled := !c.State.Conflicted() && !c.Drifted() && c.Overlap() != HandedOffTwice
	return c.Status() == at && settled && (reason == "" || reason == c.LastStatus.Reason)
}

func (p StatusChanged) apply(c *Card, e event.Event, saw event.Saw) {
	c.keepReply(p, e, saw)
	c.State.Set(e, saw, p.Status)
	c.LastStatus = StatusRecord{StatusChanged: p, Stamp: e.Stamp(), Work: e.Work}
	c.keepSetback(e, saw)
	if p.Status.Finishes() {
		c.hearReplies(saw)
	}
	// A session's own change of status acts on no handoff: the brief that it starts from must show them all.
	if e.Work == "" && !p.Answered {
		c.Delivered.Clear(saw)
		if p.Status.Finishes() && !p.Imported {
			c.deliver(e, saw)
		}
	}
	c.Begun = c.Begun || p.Status != Planned
	c.keepProof(p.Proof, e)
	if p.Status.Finishes() {
		c.LastDoubts = p.Proof.Doubts
	}
	if p.Status != Done {
		c.Accepted = nil
	}
	if p.Status != InProgress && p.Status != Blocked {
		c.Claim.Clear(saw)
	}
}

func (p StatusChanged) describe() string {
	status := string(p.Status)
	if p.Proof.Waiver != "" {
		status += " (checks waived: " + p.Proof.Waiver + ")"
	}
	return text.Join(": ", status, p.Reason)
}

// Drifted reports whether the contract is no longer the one that was last
// judged: the accepted one, or else the one called done.
func (c Card) Drifted() bool {
	judged := c.LastStatus.Judgement
	if c.Accepted != nil {
		judged = c.Accepted.Judgement
	}
	return c.Status().Finishes() && judged.Contract != "" && judged.Contract != c.Content().contract()
}

// Obstacles returns the refusal that lists why c may not go to review or be done,
// or nil. integration is the caller's account of how its children were brought together.
func (c Card) Obstacles(g Graph, to Status, integration string) *fault.Error {
	var reasons []string
	if c.IsRetired() {
		reasons = append(reasons, fmt.Sprintf("the card is retired; run `dipper card restore %s` first", c.Callsign()))
	}
	for _, d := range Unfinished(g, c.ID) {
		reasons = append(reasons, "dependency "+d.String())
	}
	for _, id := range g.Children(c.ID) {
		if child := g.Node(id); child.Open() {
			reasons = append(reasons, fmt.Sprintf("child %s is %s", Callsign(id), child.Status))
		}
	}
	for _, conflict := range c.Conflicts() {
		// A new status is itself what settles the status.
		if conflict.Field != "status" {
			reasons = append(reasons, fmt.Sprintf("%s is in conflict; settle it with `%s`", conflict.Field, c.Settle(conflict.Field)))
		}
	}
	// A card in review has given its account already.
	if wanted := c.Integration.Value(); wanted != "" && strings.TrimSpace(integration) == "" && (!c.Status().Finishes() || c.Drifted()) {
		reasons = append(reasons, fmt.Sprintf("integration is not addressed (%s); say how with --integration", text.Line(wanted, 200)))
	}
	if reasons == nil {
		return nil
	}
	return fault.No(fault.CodeRefused, "card %s cannot be marked %s yet", c.Callsign(), to).Because(reasons...)
}
