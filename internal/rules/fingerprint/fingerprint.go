// Package fingerprint names the content of files, so that a later change to them
// can be told. Package worktree takes and compares fingerprints.
//
// A [Fingerprint] is a BLAKE3 hash over the paths, modes and bytes of the
// tracked and the unignored untracked files in a scope. It depends on nothing
// else, so it survives commits, rebases and clones. Only hashes are ever
// stored, and what cannot be read is never called fresh.
package fingerprint

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/dipper/dipper/internal/base/text"
)

// Scheme is the version of the way in which a digest is computed.
const Scheme = 1

// digestLength is how many hex digits a digest has.
const digestLength = 32

// A Fingerprint names the content of a scope. It is small enough to store in an
// event. The zero Fingerprint compares as unknown.
type Fingerprint struct {
	Scheme int `json:"scheme"`
	// Paths is the scope: files, folders and globs. None means the whole checkout.
	Paths []string `json:"paths,omitempty"`
	// Digest is empty if the content could not be read, and Reason then says why.
	Digest string `json:"digest,omitempty"`
	Reason string `json:"reason,omitempty"`
	// LineEndings and Sparse are the checkout's settings. Fingerprints taken
	// under different ones cannot be compared.
	LineEndings string `json:"lineEndings,omitempty"`
	Sparse      string `json:"sparse,omitempty"`
	// Files holds the mode and hash of each file of a small scope, so that any
	// machine can name what changed.
	Files map[string]string `json:"files,omitempty"`
}

// Same reports whether f and g are known to name equal content.
func (f Fingerprint) Same(g Fingerprint) bool {
	return f.Flaw() == "" && f.Scheme == g.Scheme && f.Digest == g.Digest && f.LineEndings == g.LineEndings && f.Sparse == g.Sparse
}

// Flaw says why f can be compared with nothing, or "" if it can.
func (f Fingerprint) Flaw() string {
	switch {
	case f.Reason != "":
		return "when it was recorded, " + f.Reason
	case f.Scheme == 0:
		return "no fingerprint was recorded"
	case f.Scheme != Scheme:
		return fmt.Sprintf("its fingerprint has scheme %d, and this Dipper knows scheme %d", f.Scheme, Scheme)
	case len(f.Digest) != digestLength || strings.Trim(f.Digest, "0123456789abcdef") != "":
		return "its fingerprint is malformed"
	}
	return ""
}

// A State says whether content is still what a fingerprint names.
type State int

// The zero State is the one that promises nothing.
const (
	Unknown State = iota
	Stale
	Fresh
	// Unanchored is for what rests on no content. No comparison gives it.
	Unanchored
)

// String returns unknown, stale, fresh or unanchored.
func (s State) String() string {
	switch s {
	case Fresh:
		return "fresh"
	case Stale:
		return "stale"
	case Unanchored:
		return "unanchored"
	default:
		return "unknown"
	}
}

// MarshalText writes s as String does.
func (s State) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// MostChanged is how many files a Result names.
const MostChanged = 50

// Names are those of what has changed.
type Names []string

// MarshalJSON writes none as [].
func (n Names) MarshalJSON() ([]byte, error) { return json.Marshal(append([]string{}, n...)) }

// A Result is the answer to a comparison. Whatever can go stale shows it under these keys.
type Result struct {
	State State `json:"freshness"`
	// Changed names the first files that make it stale, and More counts the
	// rest. A large scope fingerprinted on another machine may name none.
	Changed Names `json:"changed"`
	More    int   `json:"moreChanged"`
	// Reason says why it is unknown.
	Reason string `json:"reason,omitempty"`
}

// String writes r in one short line, such as "stale: a.go, b.go and 3 more changed".
func (r Result) String() string {
	if len(r.Changed) == 0 {
		return text.Join(": ", r.State.String(), text.Line(r.Reason, 160))
	}
	names := make([]string, min(len(r.Changed), 2))
	for i := range names {
		names[i] = text.Line(r.Changed[i], 100)
	}
	list := strings.Join(names, ", ")
	if more := len(r.Changed) - len(names) + r.More; more > 0 {
		list += fmt.Sprintf(" and %d more", more)
	}
	return fmt.Sprintf("%s: %s changed", r.State, list)
}
