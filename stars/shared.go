package stars

import (
	"github.com/dipper/dipper/internal/outside/jev"
	"github.com/dipper/dipper/internal/project/starview"
	"github.com/dipper/dipper/internal/rules/star"
)

// Requests and results reach the types below, which Dipper defines further down.
// These are the names by which another module uses them.

// A Star is a finish line.
type Star = star.Star

// A Snapshot is a drivable star as it stood at one time.
type Snapshot = starview.Snapshot

// A View is a star, with what its gate last found.
type View = starview.View

// A Verdict is a recorded verdict, and whether it still applies.
type Verdict = starview.Verdict

// An Outcome is where a gate came to rest.
type Outcome = star.Outcome

// A Standing is one requirement, with what a gate found of it.
type Standing = star.Standing

// A Status is what a gate found of one requirement.
type Status = star.Status

// A Run is what became of one of a star's commands.
type Run = star.Run

// JevSettings are the user's variables, as they were written.
type JevSettings = jev.Settings

// A JevReport is what was sent to Jev, and all that it answered.
type JevReport = jev.Report

// A JevAnswer is Jev's reply to the one request.
type JevAnswer = jev.Answer

// JevOdds is the probability that one requirement holds.
type JevOdds = jev.Odds
