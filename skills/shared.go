package skills

import (
	"github.com/dipper/dipper/internal/outside/harness"
)

// Requests and results reach the types below, which Dipper defines further down.
// These are the names by which another module uses them.

// A Harness is a coding agent's client.
type Harness = harness.Name

// A Purpose is what a setting of a client is for.
type Purpose = harness.Purpose

// Homes is where the user's clients keep their files.
type Homes = harness.Homes
