package card

import (
	"reflect"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/event"
)

// Updated is the event that edits a card. It holds only what changed, so that
// concurrent edits of different fields, or of one list, merge. An empty value
// clears its field.
type Updated struct {
	Title            *string `json:"title,omitempty"`
	Purpose          *string `json:"purpose,omitempty"`
	WhyNow           *string `json:"whyNow,omitempty"`
	Parent           *string `json:"parent,omitempty"`
	Tier             *string `json:"tier,omitempty"`
	Integration      *string `json:"integration,omitempty"`
	ManifestRevision *string `json:"manifestRevision,omitempty"`
	Priority         *int    `json:"priority,omitempty"`

	Constraints *event.ListChange `json:"constraints,omitempty"`
	Acceptance  *event.ListChange `json:"acceptance,omitempty"`
	DependsOn   *event.ListChange `json:"dependsOn,omitempty"`
	Paths       *event.ListChange `json:"paths,omitempty"`
	Checks      *event.ListChange `json:"checks,omitempty"`
	Labels      *event.ListChange `json:"labels,omitempty"`
	Sources     *event.ListChange `json:"sources,omitempty"`
	Aliases     *event.ListChange `json:"aliases,omitempty"`

	SourceRoles map[string]SourceRole `json:"sourceRoles,omitempty"`
	Extra       map[string]string     `json:"extra,omitempty"`

	// Deferral is no field of the content: only Card.Defer sets it.
	Deferral *Deferral `json:"deferral,omitempty"`

	// Reason says why, for the card's history.
	Reason string `json:"reason,omitempty"`
}

// EventType implements event.Payload.
func (Updated) EventType() string { return typeUpdated }

// Empty reports whether u changes nothing.
func (u Updated) Empty() bool { return reflect.ValueOf(u).IsZero() }

// ChangeTo returns the least edit that gives c the content want.
func (c Card) ChangeTo(want Content) Updated {
	return c.compare(Patch{}, want)
}

func (c Card) compare(p Patch, want Content) Updated {
	f := forms{card: &c, content: want, patch: p}
	for _, field := range f.fields() {
		field.compare()
	}
	return f.change
}

// Expect refuses if the caller read the card at another revision than its
// present one. An empty revision expects nothing.
func (c Card) Expect(revision string) error {
	if revision == "" || revision == c.Revision() {
		return nil
	}
	return fault.Conflict(fault.CodeStaleRevision, "card %s changed after you read it", c.Callsign()).
		WithHint("run `dipper card show %s`, then send the edit again", c.Callsign())
}

func (u Updated) apply(c *Card, e event.Event, saw event.Saw) {
	f := forms{card: c, change: u}
	for _, field := range f.fields() {
		field.apply(e, saw)
	}
	if u.Deferral != nil {
		c.Deferral.Set(e, saw, *u.Deferral)
	}
	if u.Checks != nil && c.Begun {
		c.drop(u.Checks.Remove, u.Checks.Add)
	}
}

func (u Updated) describe() string {
	var parts []string
	f := forms{card: &Card{}, change: u}
	for _, field := range f.fields() {
		parts = append(parts, field.describe())
	}
	return text.Join("; ", append(parts, u.Reason)...)
}
