// Package card holds the rules of cards, tranches and the queue. A card is one
// outcome: what it is for, what it must not break, and how to tell it is done.
package card

import (
	"slices"
	"strconv"

	"github.com/dipper/dipper/internal/base/digest"
	"github.com/dipper/dipper/internal/rules/doubt"
	"github.com/dipper/dipper/internal/rules/event"
)

// SubjectKind is the kind of a card's subject.
const SubjectKind = "card"

// Priorities run from 0, the highest, to LowestPriority.
const (
	DefaultPriority = 2
	LowestPriority  = 4
)

// A Card is the fold of one card's events.
type Card struct {
	ID      string      `json:"id"`
	Created event.Stamp `json:"created"`
	Updated event.Stamp `json:"updated"`
	Tranche string      `json:"tranche,omitempty"`
	// Key is what the card's tranche called it.
	Key string `json:"key,omitempty"`

	Title            event.Register[string] `json:"title,omitempty"`
	Purpose          event.Register[string] `json:"purpose,omitempty"`
	WhyNow           event.Register[string] `json:"whyNow,omitempty"`
	Parent           event.Register[string] `json:"parent,omitempty"`
	Tier             event.Register[string] `json:"tier,omitempty"`
	Integration      event.Register[string] `json:"integration,omitempty"`
	ManifestRevision event.Register[string] `json:"manifestRevision,omitempty"`
	Priority         event.Register[int]    `json:"priority,omitempty"`

	Constraints event.List `json:"constraints,omitempty"`
	Acceptance  event.List `json:"acceptance,omitempty"`
	DependsOn   event.List `json:"dependsOn,omitempty"`
	Paths       event.List `json:"paths,omitempty"`
	Checks      event.List `json:"checks,omitempty"`
	Labels      event.List `json:"labels,omitempty"`
	Sources     event.List `json:"sources,omitempty"`
	Aliases     event.List `json:"aliases,omitempty"`

	SourceRoles map[string]event.Register[SourceRole] `json:"sourceRoles,omitempty"`
	Extra       map[string]event.Register[string]     `json:"extra,omitempty"`

	State      event.Register[Status]  `json:"state,omitempty"`
	LastStatus StatusRecord            `json:"lastStatus,omitzero"`
	Accepted   *AcceptanceRecord       `json:"accepted,omitempty"`
	Retirement event.Register[bool]    `json:"retirement,omitempty"`
	Retired    Retired                 `json:"retired,omitzero"`
	Claim      event.Register[Session] `json:"claim,omitempty"`
	// Sessions are those that have not handed off, displaced ones included.
	Sessions []Session `json:"sessions,omitempty"`

	Deferral event.Register[Deferral] `json:"deferral,omitempty"`
	Replies  []Reply                  `json:"replies,omitempty"`
	// Setbacks has the record behind each value of State that is blocked or planned.
	Setbacks event.Register[StatusRecord] `json:"setbacks,omitempty"`
	// Delivered holds the work sessions whose handoffs nobody has acted on. An
	// empty value stands for finishing the card with no session.
	Delivered event.Register[string] `json:"delivered,omitempty"`

	// Started is true once a work session has been opened on the card.
	Started bool `json:"started,omitempty"`
	// Begun is true once the card has been anything but planned.
	Begun         bool           `json:"begun,omitempty"`
	Waivers       []Waiver       `json:"waivers,omitempty"`
	DroppedChecks []DroppedCheck `json:"droppedChecks,omitempty"`
	// LastDoubts are those of the last time that the card was finished.
	LastDoubts []doubt.Doubt `json:"lastDoubts,omitempty"`
}

// Content is what people wrote on a card, as it is shown. Each of its keys has a line in forms.fields.
type Content struct {
	Title       string   `json:"title"`
	Purpose     string   `json:"purpose,omitempty"`
	WhyNow      string   `json:"whyNow,omitempty"`
	Constraints []string `json:"constraints,omitempty"`
	Acceptance  []string `json:"acceptance,omitempty"`
	Parent      string   `json:"parent,omitempty"`
	DependsOn   []string `json:"dependsOn,omitempty"`
	Paths       []string `json:"paths,omitempty"`
	Checks      []string `json:"checks,omitempty"`
	Tier        string   `json:"tier,omitempty"`
	Integration string   `json:"integration,omitempty"`
	Priority    int      `json:"priority"`
	Labels      []string `json:"labels,omitempty"`
	Sources     []string `json:"sources,omitempty"`
	// SourceRoles says, by document, whether a source is required reading.
	SourceRoles map[string]SourceRole `json:"sourceRoles,omitempty"`
	// Aliases are the ids that the card had in a manifest or another tool.
	Aliases          []string `json:"aliases,omitempty"`
	ManifestRevision string   `json:"manifestRevision,omitempty"`
	// Extra keeps what another tool knew of the card and no other key holds.
	Extra map[string]string `json:"extra,omitempty"`
}

// A Role says whether a source must be read.
type Role string

// The roles of a source. One with no role is required.
const (
	Required Role = "required"
	Optional Role = "optional"
)

// Choices lists the roles.
func (Role) Choices() []string { return []string{string(Required), string(Optional)} }

// A SourceRole is the part that a Library document plays for a card.
type SourceRole struct {
	Role Role   `json:"role,omitempty"`
	Why  string `json:"why,omitempty"`
}

// Callsign returns the card's name for people.
func (c Card) Callsign() string { return Callsign(c.ID) }

// Content returns the value of each authored field.
func (c Card) Content() Content {
	f := forms{card: &c}
	for _, field := range f.fields() {
		field.show()
	}
	return f.content
}

// Revision names the content. Status, claims and notes are no part of it.
func (c Content) Revision() string { return digest.Of(c) }

// Required returns the sources that must be read before work starts.
func (c Content) Required() []string {
	return slices.DeleteFunc(slices.Clone(c.Sources), func(name string) bool {
		return c.SourceRoles[name].Role == Optional
	})
}

// Revision names the card's present content.
func (c Card) Revision() string { return c.Content().Revision() }

// Draft returns an event of this card.
func (c Card) Draft(p event.Payload) event.Draft {
	return event.Draft{Subject: event.About(SubjectKind, c.ID), Card: c.ID, Payload: p}
}

// Conflicts lists the fields to which concurrent writers gave different values.
func (c Card) Conflicts() []event.Conflict {
	var conflicts []event.Conflict
	f := forms{card: &c}
	for _, field := range f.fields() {
		conflicts = append(conflicts, field.conflicts()...)
	}
	return slices.Concat(conflicts,
		c.State.Conflict("status", event.Verbatim),
		c.Retirement.Conflict("retired", strconv.FormatBool),
		c.Claim.Conflict("claim", func(s Session) string { return s.Work }),
	)
}

// Settle returns the command that ends a conflict in one of the card's fields.
func (c Card) Settle(field string) string {
	card := c.Callsign()
	switch field {
	case "status":
		return "dipper card status " + card + " STATUS"
	case "retired":
		return "dipper card restore " + card
	case "claim":
		return "dipper start " + card + " --take-over"
	case "manifestRevision":
		return "dipper card edit " + card
	case "whyNow":
		return "dipper card edit " + card + " --why-now VALUE"
	case "title", "purpose", "parent", "tier", "integration", "priority":
		return "dipper card edit " + card + " --" + field + " VALUE"
	}
	return "dipper card edit " + card + " --from patch.json"
}
