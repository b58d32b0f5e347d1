package event

import "time"

// Behalf says whose agent, or whose CI run, an actor is. It is zero for a person.
type Behalf struct {
	// For is the person.
	For string `json:"for,omitempty"`
	// Via is the CI service.
	Via string `json:"via,omitempty"`
}

// UnknownActor is the actor of an event whose writer had no name.
const UnknownActor = "unknown"

// Qualify tells an actor apart from others of its name: "codex for Ada".
func (b Behalf) Qualify(actor string) string {
	name, via := actor, b.Via
	if actor == UnknownActor && via != "" {
		name, via = via, ""
	}
	if b.For != "" {
		name += " for " + b.For
	}
	if via != "" {
		name += " in " + via
	}
	return name
}

// A Stamp says who did something, and when.
type Stamp struct {
	Actor string `json:"actor"`
	Behalf
	Time time.Time `json:"time"`
}

// Stamp returns the event's author and time.
func (e Event) Stamp() Stamp { return Stamp{Actor: e.Actor, Behalf: e.Behalf, Time: e.Time} }

// Who names the author, with whose agent it is.
func (s Stamp) Who() string { return s.Qualify(s.Actor) }
