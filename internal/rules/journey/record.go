package journey

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/dipper/dipper/internal/base/scope"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/event"
)

// SubjectKind is the kind of a record's subject. Its id is that of the commit,
// so two machines that record one commit write to one record.
const SubjectKind = "commit"

// MostHandoff is how many bytes of a handoff's summary a record keeps.
const MostHandoff = 400

// A Record is what a commit means: the fold of its events.
type Record struct {
	ID       string      `json:"id"`
	Recorded event.Stamp `json:"recorded"`
	Clock    int64       `json:"clock"`
	// Versions holds the recorded commit, then each rewrite that it was followed to.
	Versions []Version              `json:"versions"`
	Ranges   []Range                `json:"ranges,omitempty"`
	Cards    event.List             `json:"cards,omitempty"`
	Summary  event.Register[string] `json:"summary,omitempty"`
	Why      event.Register[string] `json:"why,omitempty"`
	// Handoff is the start of the summary of the last handoff that named the commit.
	Handoff   string `json:"handoff,omitempty"`
	Retracted bool   `json:"retracted,omitempty"`
}

// Recorded is the event that makes a record or adds to it.
type Recorded struct {
	// Version is given by the first event, and by one that knows more of it.
	Version Version           `json:"version,omitzero"`
	Ranges  []Range           `json:"ranges,omitempty"`
	Cards   *event.ListChange `json:"cards,omitempty"`
	Summary string            `json:"summary,omitempty"`
	Why     string            `json:"why,omitempty"`
	Handoff string            `json:"handoff,omitempty"`
}

// Followed is the event that ties a record to a rewrite of its commit.
type Followed struct {
	Version
}

// Retracted is the event that withdraws a record, until it is recorded again.
type Retracted struct{}

const (
	typeRecorded  = "commit-recorded"
	typeFollowed  = "commit-followed"
	typeRetracted = "commit-retracted"
)

// EventType implements event.Payload.
func (Recorded) EventType() string { return typeRecorded }

// EventType implements event.Payload.
func (Followed) EventType() string { return typeFollowed }

// EventType implements event.Payload.
func (Retracted) EventType() string { return typeRetracted }

// Times implements event.Timed.
func (r Recorded) Times() []time.Time { return []time.Time{r.Version.Authored, r.Version.Committed} }

// Times implements event.Timed.
func (f Followed) Times() []time.Time { return []time.Time{f.Authored, f.Committed} }

// Apply folds e into r.
func (r *Record) Apply(e event.Event, saw event.Saw) error {
	if r.ID == "" {
		r.Recorded, r.Clock = e.Stamp(), e.Clock
	}
	var err error
	switch e.Type {
	case typeRecorded:
		err = event.With(e, func(p Recorded) { r.add(e, saw, p) })
	case typeFollowed:
		err = event.With(e, func(p Followed) { r.learn(p.Version) })
	case typeRetracted:
		r.Retracted = true
	default:
		return event.Unknown(e)
	}
	if err == nil && len(r.Versions) == 0 {
		*r = Record{}
		err = errors.New("damaged " + e.Type + " event: its record names no commit")
	}
	if err == nil {
		r.ID = e.Subject.ID()
	}
	return err
}

func (r *Record) add(e event.Event, saw event.Saw, p Recorded) {
	r.learn(p.Version)
	r.Ranges = append(r.Ranges, r.unknown(p.Ranges)...)
	r.Cards.Apply(e, saw, p.Cards)
	if p.Summary != "" {
		r.Summary.Set(e, saw, p.Summary)
	}
	if p.Why != "" {
		r.Why.Set(e, saw, p.Why)
	}
	r.Handoff = cmp.Or(p.Handoff, r.Handoff)
	r.Retracted = false
}

// learn adds a version, or completes one whose change could not be read.
func (r *Record) learn(v Version) {
	switch i := slices.IndexFunc(r.Versions, func(w Version) bool { return w.Commit == v.Commit }); {
	case v.Commit == "":
	case i < 0:
		r.Versions = append(r.Versions, v)
	case r.Versions[i].PatchID == "":
		r.Versions[i] = v
	}
}

func (r Record) unknown(ranges []Range) []Range {
	return slices.DeleteFunc(slices.Clone(ranges), func(n Range) bool {
		return slices.ContainsFunc(r.Ranges, func(old Range) bool { return old.PatchID == n.PatchID && slices.Equal(old.Commits, n.Commits) })
	})
}

// Update returns the event that gives r whatever it lacks of p, or none.
func (r Record) Update(p Recorded) []event.Draft {
	r.ID = cmp.Or(r.ID, p.Version.Commit)
	if known, ok := r.Version(p.Version.Commit); ok && (known.PatchID != "" || p.Version.PatchID == "") {
		p.Version = Version{}
	}
	if p.Summary == r.Summary.Value() && !r.Summary.Conflicted() {
		p.Summary = ""
	}
	if p.Why == r.Why.Value() && !r.Why.Conflicted() {
		p.Why = ""
	}
	if p.Handoff == r.Handoff {
		p.Handoff = ""
	}
	p.Ranges = r.unknown(p.Ranges)
	if p.Version.Commit+p.Summary+p.Why+p.Handoff == "" && p.Cards == nil && len(p.Ranges) == 0 && !r.Retracted {
		return nil
	}
	draft := r.Draft(p)
	if p.Cards != nil && len(p.Cards.Add) > 0 {
		draft.Card = p.Cards.Add[0]
	}
	return []event.Draft{draft}
}

// Draft returns an event of this record.
func (r Record) Draft(p event.Payload) event.Draft {
	return event.Draft{Subject: event.About(SubjectKind, r.ID), Card: r.Card(), Payload: p}
}

// Card returns the first card that the commit was made for, or "".
func (r Record) Card() string {
	if len(r.Cards) == 0 {
		return ""
	}
	return r.Cards[0].Value
}

// Version returns the version that is the given commit.
func (r Record) Version(commit string) (Version, bool) {
	for _, v := range r.Versions {
		if v.Commit == commit {
			return v, true
		}
	}
	return Version{}, false
}

// Latest returns the version that the record was last followed to.
func (r Record) Latest() Version { return r.Versions[len(r.Versions)-1] }

// Gist says what the commit did, in the best words there are.
func (r Record) Gist() string { return cmp.Or(r.Summary.Value(), r.Handoff, r.Versions[0].Subject) }

// Conflicts lists the fields to which concurrent writers gave different values.
func (r Record) Conflicts() []event.Conflict {
	return append(r.Summary.Conflict("summary", event.Verbatim), r.Why.Conflict("why", event.Verbatim)...)
}

// Changed reports whether the record's own change is known to lie partly within
// paths. What a squash put beside it is not its own.
func (r Record) Changed(paths []string) bool {
	return slices.ContainsFunc(r.Versions, func(v Version) bool {
		return v.Proof.Whole() && slices.ContainsFunc(v.Files, func(file string) bool {
			return slices.ContainsFunc(paths, func(path string) bool { return scope.Covers(path, file) })
		})
	})
}

// MayHaveChanged is Changed, but says yes if the record does not name all its files.
func (r Record) MayHaveChanged(paths []string) bool {
	return r.Versions[0].MoreFiles > 0 || r.Changed(paths)
}

// Describe says what an event of a record did.
func Describe(e event.Event) string {
	commit := Short(e.Subject.ID())
	switch e.Type {
	case typeRecorded:
		return event.Say(e, func(p Recorded) string {
			return text.Join(": ", commit, text.Join("; why: ", cmp.Or(p.Summary, p.Version.Subject), p.Why))
		})
	case typeFollowed:
		return event.Say(e, func(p Followed) string {
			return strings.TrimSpace(commit + " is now " + Short(p.Commit) + ": " + p.Proof.Explain())
		})
	case typeRetracted:
		return "retracted the record of " + commit
	}
	return ""
}
