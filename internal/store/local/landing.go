package local

import "github.com/dipper/dipper/internal/base/digest"

// Landing holds the outcome of the last search for a rewrite of a commit. It can be made again.
func (h Home) Landing(commit string) string { return h.Cache("landed", digest.Of(commit)+".json") }
