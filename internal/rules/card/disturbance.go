package card

import (
	"slices"

	"github.com/dipper/dipper/internal/base/scope"
)

// A FileChange is a file that was written, added or removed while a command ran.
type FileChange struct {
	Path string
	// Tracked is true if git tracks it, and Added if it was not there before.
	Tracked, Added bool
	// KnownOutput is true if a check has been seen to write it.
	KnownOutput bool
	// LikeSource is true if git tracks other files with its extension.
	LikeSource bool
}

// An Effect is what a FileChange means for the run during which it happened.
type Effect int

// The effects. The zero Effect is the one that proves nothing.
const (
	// Spoils is a change to the card's code, so that it is unknown what the run tested.
	Spoils Effect = iota
	// Suspect may be the command's output, or source that somebody saved. The
	// run proves nothing, and a second one tells which.
	Suspect
	// Meanwhile is a change to other work, which leaves the run standing.
	Meanwhile
	// Output is what the command wrote.
	Output
)

// A Watch holds what is known of a run before its changes are judged.
type Watch struct {
	// Paths are the card's. With none, the whole checkout is its code.
	Paths []string
	// IsCheck is true if the run can finish the card.
	IsCheck bool
	// Suspects are those of the first run, if this is the second.
	Suspects []string
}

// EffectOf judges one change.
func (w Watch) EffectOf(c FileChange) Effect {
	inPaths := slices.ContainsFunc(w.Paths, func(pattern string) bool { return scope.Covers(pattern, c.Path) })
	pathless := len(w.Paths) == 0
	switch {
	case c.Tracked && (inPaths || pathless):
		return Spoils
	case c.Tracked:
		return Meanwhile
	case c.KnownOutput || slices.Contains(w.Suspects, c.Path):
		return Output
	case !inPaths && (!pathless || !c.LikeSource):
		return Output
	case c.Added && (!w.IsCheck || len(w.Suspects) > 0):
		// A check that gives each run's output a new name must be able to pass.
		return Output
	}
	return Suspect
}
