package packet

import (
	"slices"
	"time"

	"github.com/dipper/dipper/internal/rules/fingerprint"
)

// Scheme is the version of what a Basis holds.
const Scheme = 1

// A Basis is what a packet was made from, as hashes.
type Basis struct {
	Scheme   int       `json:"scheme"`
	Card     string    `json:"card"`
	Prepared time.Time `json:"prepared"`
	// Text is the digest of the packet itself.
	Text   string                  `json:"text"`
	Inputs Inputs                  `json:"inputs"`
	Code   fingerprint.Fingerprint `json:"code"`
}

// Inputs maps the name of each thing that a packet depends on, other than
// files, to a digest of it.
type Inputs map[string]string

// Changed names what was changed, added or dropped between two sets of inputs.
func (then Inputs) Changed(now Inputs) []string {
	var names []string
	for name, was := range then {
		if now[name] != was {
			names = append(names, name)
		}
	}
	for name := range now {
		if _, had := then[name]; !had {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}
