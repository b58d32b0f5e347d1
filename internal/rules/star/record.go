package star

import (
	"fmt"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/rules/event"
)

// SubjectKind is the kind of a star's subject. Its id is the star's name.
const SubjectKind = "star"

// A Record is the fold of one star's events.
type Record struct {
	Name string `json:"name"`
	// Versions is empty once the star is removed. A removal takes away only what
	// its writer had seen, so a version set at the same time stays.
	Versions event.Register[Star] `json:"versions"`
	Updated  event.Stamp          `json:"updated"`
}

// set is the event that writes a whole new version of a star.
type set struct {
	Star Star `json:"star"`
}

func (set) EventType() string { return "star-set" }

// removed is the event that hides a star.
type removed struct{}

func (removed) EventType() string { return "star-removed" }

// Live reports whether the star exists and has not been removed.
func (r Record) Live() bool { return len(r.Versions) > 0 }

// Star returns the version that every replica shows.
func (r Record) Star() Star { return r.Versions.Value() }

// Revision names the version that is shown. It is empty unless the star is live.
func (r Record) Revision() string {
	if !r.Live() {
		return ""
	}
	return r.Star().Revision()
}

// Conflicts lists the versions set side by side, if they differ.
func (r Record) Conflicts() []event.Conflict {
	return r.Versions.Conflict("star", func(s Star) string { return "revision " + s.Revision() + ": " + s.Goal })
}

// Set returns the event that makes s the star, or none if it is already. A
// non-empty expected must be the present revision.
func (r Record) Set(s Star, expected string) ([]event.Draft, error) {
	if r.Revision() == s.Revision() && !r.Versions.Conflicted() {
		return nil, nil
	}
	if expected != "" && !r.Live() {
		return nil, fault.Conflict(fault.CodeStaleRevision, "there is no star %s, so it is not at revision %s", r.Name, expected).
			WithHint("check the name with `dipper star list`, or leave out --expect to make it")
	}
	if expected != "" && expected != r.Revision() {
		return nil, fault.Conflict(fault.CodeStaleRevision, "star %s is not at revision %s", r.Name, expected).
			WithHint("run `dipper star show %s`, then send the edit again", r.Name)
	}
	return []event.Draft{{Subject: event.About(SubjectKind, r.Name), Payload: set{s.whole()}}}, nil
}

// Remove returns the event that hides the star, or none if it is hidden already.
func (r Record) Remove() []event.Draft {
	if !r.Live() {
		return nil
	}
	return []event.Draft{{Subject: event.About(SubjectKind, r.Name), Payload: removed{}}}
}

// Apply folds e into r.
func (r *Record) Apply(e event.Event, saw event.Saw) (err error) {
	switch e.Type {
	case set{}.EventType():
		err = event.With(e, func(p set) { r.Versions.Set(e, saw, p.Star.whole()) })
	case removed{}.EventType():
		r.Versions.Clear(saw)
	default:
		err = event.Unknown(e)
	}
	if err == nil {
		r.Name, r.Updated = e.Subject.ID(), e.Stamp()
	}
	return err
}

// Describe says what an event of a star did.
func Describe(e event.Event) string {
	if e.Type == (removed{}).EventType() {
		return "star " + e.Subject.ID() + " was removed"
	}
	return event.Say(e, func(p set) string {
		return fmt.Sprintf("star %s is at revision %s: %s", e.Subject.ID(), p.Star.Revision(), p.Star.Goal)
	})
}
