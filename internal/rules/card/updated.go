package card

import (
	"maps"
	"reflect"
	"slices"
	"strconv"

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

	// Reason says why, for the card's history.
	Reason string `json:"reason,omitempty"`
}

// EventType implements event.Payload.
func (Updated) EventType() string { return typeUpdated }

// Empty reports whether u changes nothing.
func (u Updated) Empty() bool { return reflect.ValueOf(u).IsZero() }

// ChangeTo returns the least edit that gives c the content want.
func (c Card) ChangeTo(want Content) Updated {
	return Updated{
		Title:            differing(c.Title, want.Title),
		Purpose:          differing(c.Purpose, want.Purpose),
		WhyNow:           differing(c.WhyNow, want.WhyNow),
		Parent:           differing(c.Parent, want.Parent),
		Tier:             differing(c.Tier, want.Tier),
		Integration:      differing(c.Integration, want.Integration),
		ManifestRevision: differing(c.ManifestRevision, want.ManifestRevision),
		Priority:         differing(c.Priority, want.Priority),
		Constraints:      c.Constraints.ChangeTo(want.Constraints),
		Acceptance:       c.Acceptance.ChangeTo(want.Acceptance),
		DependsOn:        c.DependsOn.ChangeTo(want.DependsOn),
		Paths:            c.Paths.ChangeTo(want.Paths),
		Checks:           c.Checks.ChangeTo(want.Checks),
		Labels:           c.Labels.ChangeTo(want.Labels),
		Sources:          c.Sources.ChangeTo(want.Sources),
		Aliases:          c.Aliases.ChangeTo(want.Aliases),
		SourceRoles:      differingKeys(shown(c.SourceRoles), want.SourceRoles),
		Extra:            differingKeys(shown(c.Extra), want.Extra),
	}
}

func differing[T comparable](r event.Register[T], want T) *T {
	if r.Value() == want {
		return nil
	}
	return &want
}

func differingKeys[T comparable](have, want map[string]T) map[string]T {
	changes := map[string]T{}
	for _, keys := range []map[string]T{have, want} {
		for key := range keys {
			if have[key] != want[key] {
				changes[key] = want[key]
			}
		}
	}
	if len(changes) == 0 {
		return nil
	}
	return changes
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
	write(&c.Title, e, saw, u.Title)
	write(&c.Purpose, e, saw, u.Purpose)
	write(&c.WhyNow, e, saw, u.WhyNow)
	write(&c.Parent, e, saw, u.Parent)
	write(&c.Tier, e, saw, u.Tier)
	write(&c.Integration, e, saw, u.Integration)
	write(&c.ManifestRevision, e, saw, u.ManifestRevision)
	write(&c.Priority, e, saw, u.Priority)
	c.Constraints.Apply(e, saw, u.Constraints)
	c.Acceptance.Apply(e, saw, u.Acceptance)
	c.DependsOn.Apply(e, saw, u.DependsOn)
	c.Paths.Apply(e, saw, u.Paths)
	c.Checks.Apply(e, saw, u.Checks)
	if u.Checks != nil && c.Begun {
		c.drop(u.Checks.Remove, u.Checks.Add)
	}
	c.Labels.Apply(e, saw, u.Labels)
	c.Sources.Apply(e, saw, u.Sources)
	c.Aliases.Apply(e, saw, u.Aliases)
	writeKeys(&c.SourceRoles, e, saw, u.SourceRoles)
	writeKeys(&c.Extra, e, saw, u.Extra)
}

func write[T any](r *event.Register[T], e event.Event, saw event.Saw, v *T) {
	if v != nil {
		r.Set(e, saw, *v)
	}
}

func writeKeys[T any](registers *map[string]event.Register[T], e event.Event, saw event.Saw, values map[string]T) {
	for key, v := range values {
		if *registers == nil {
			*registers = map[string]event.Register[T]{}
		}
		r := (*registers)[key]
		r.Set(e, saw, v)
		(*registers)[key] = r
	}
}

func (u Updated) describe() string {
	var parts []string
	single := func(field string, v *string, show func(string) string) {
		switch {
		case v == nil:
		case *v == "":
			parts = append(parts, field+" cleared")
		default:
			parts = append(parts, field+": "+show(*v))
		}
	}
	list := func(field string, c *event.ListChange, show func(string) string) {
		if c == nil {
			return
		}
		for _, v := range c.Add {
			field += " +" + show(v)
		}
		for _, v := range c.Remove {
			field += " -" + show(v)
		}
		if len(c.Order) > 0 {
			field += " reordered"
		}
		parts = append(parts, field)
	}
	quoted := func(s string) string { return `"` + text.Line(s, 200) + `"` }

	single("title", u.Title, quoted)
	list("acceptance", u.Acceptance, quoted)
	list("constraints", u.Constraints, quoted)
	single("purpose", u.Purpose, quoted)
	single("whyNow", u.WhyNow, quoted)
	single("parent", u.Parent, Callsign)
	list("dependsOn", u.DependsOn, Callsign)
	list("paths", u.Paths, quoted)
	list("checks", u.Checks, quoted)
	single("tier", u.Tier, quoted)
	single("integration", u.Integration, quoted)
	if u.Priority != nil {
		parts = append(parts, "priority: "+strconv.Itoa(*u.Priority))
	}
	list("labels", u.Labels, quoted)
	list("sources", u.Sources, quoted)
	list("aliases", u.Aliases, quoted)
	single("manifestRevision", u.ManifestRevision, quoted)
	for _, name := range slices.Sorted(maps.Keys(u.SourceRoles)) {
		parts = append(parts, "role of "+name)
	}
	return text.Join("; ", slices.Concat(parts, slices.Sorted(maps.Keys(u.Extra)), []string{u.Reason})...)
}
