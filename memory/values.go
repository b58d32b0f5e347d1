package memory

import (
	"github.com/dipper/dipper/internal/rules/fingerprint"
	"github.com/dipper/dipper/internal/rules/note"
)

// The kinds of note.
const (
	Observation = note.Observation
	Decision    = note.Decision
	Assumption  = note.Assumption
	DeadEnd     = note.DeadEnd
	Question    = note.Question
)

// The states of freshness. The zero one, Unknown, promises nothing.
const (
	Unknown    = fingerprint.Unknown
	Stale      = fingerprint.Stale
	Fresh      = fingerprint.Fresh
	Unanchored = fingerprint.Unanchored
)
