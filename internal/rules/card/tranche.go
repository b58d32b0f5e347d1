package card

import (
	"slices"

	"github.com/dipper/dipper/internal/base/scope"
	"github.com/dipper/dipper/internal/rules/event"
)

// TrancheKind is the kind of a tranche's subject.
const TrancheKind = "tranche"

// A Tranche is a set of cards that were planned together. Each card names it.
type Tranche struct {
	ID      string      `json:"id"`
	Created event.Stamp `json:"created"`
	TrancheCreated
}

// TrancheCreated is the event that makes a tranche.
type TrancheCreated struct {
	Title string `json:"title"`
	// Digest names the request and its actor, so that a retry can be recognised.
	Digest string `json:"digest,omitempty"`
}

// EventType implements event.Payload.
func (TrancheCreated) EventType() string { return "tranche-created" }

// Apply folds e into t.
func (t *Tranche) Apply(e event.Event, _ event.Saw) error {
	if e.Type != t.EventType() {
		return event.Unknown(e)
	}
	return event.With(e, func(p TrancheCreated) { *t = Tranche{e.Subject.ID(), e.Stamp(), p} })
}

// DescribeTranche says what an event of a tranche did.
func DescribeTranche(e event.Event) string {
	return event.Say(e, func(p TrancheCreated) string { return p.Title })
}

// Parallel sorts cards into groups whose members can be worked at the same
// time, because no two of them may touch one file. A card with no paths may
// touch any, so it is in no group; nor is one that would be alone in its group.
func Parallel(ready []Card) [][]string {
	type group struct {
		ids   []string
		taken *scope.Union
	}
	var groups []*group
	for _, c := range ready {
		paths := c.Paths.Values()
		if len(paths) == 0 {
			continue
		}
		// Past a few rounds, more groups tell a reader nothing.
		const most = 32
		i := slices.IndexFunc(groups, func(g *group) bool { return !g.taken.Overlaps(paths) })
		if i < 0 && len(groups) == most {
			continue
		}
		if i < 0 {
			i = len(groups)
			groups = append(groups, &group{taken: scope.NewUnion()})
		}
		groups[i].ids = append(groups[i].ids, c.ID)
		groups[i].taken.Add(paths)
	}
	parallel := [][]string{}
	for _, g := range groups {
		if len(g.ids) > 1 {
			parallel = append(parallel, g.ids)
		}
	}
	return parallel
}
