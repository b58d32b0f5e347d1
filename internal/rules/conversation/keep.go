package conversation

import (
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/base/secret"
	"github.com/dipper/dipper/internal/base/text"
)

// The most bytes that are kept of each text.
const (
	mostSaid    = 16 << 10
	mostCommand = 2 << 10
	mostOutput  = 1200
	mostKey     = 200
	// maskMargin is how far past a cut credentials are looked for, so that a cut
	// cannot leave half of one unrecognised.
	maskMargin = 8 << 10
)

// Keep returns what may be stored of a record that a reader made: bounded, with
// its credentials masked. It reports false if that is nothing.
func Keep(r Record) (Record, bool) {
	limit := mostSaid
	if r.Kind == Command || r.Kind == Read || r.Kind == Edit {
		limit = mostCommand
	}
	if r.Kind == Command && (onlyDipper(r.Text) || mayErase(r.Text)) {
		return Record{}, false
	}
	if r.Outcome != Failed {
		r.Output = ""
	}
	r.Key = text.Clip(r.Key, mostKey)
	r.Text = maskedStart(r.Text, limit)
	r.Output = maskedEnd(r.Output, mostOutput)
	switch r.Kind {
	case Prompt, Reply, Command, Read, Edit, Plan:
		return r, r.Text != ""
	case Usage:
		return r, r.Tokens != Tokens{}
	}
	return r, true
}

// maskedStart returns the start of s. Like maskedEnd it returns a copy, so that
// a huge text can be freed.
func maskedStart(s string, size int) string {
	masked, _ := secret.Mask(text.Clip(strings.TrimSpace(s), size+maskMargin))
	return strings.Clone(strings.ToValidUTF8(text.Clip(masked, size), "\ufffd"))
}

func maskedEnd(s string, size int) string {
	masked, _ := secret.Mask(end(strings.TrimSpace(s), size+maskMargin))
	return strings.Clone(end(masked, size))
}

// end returns the last size bytes of s, from the start of a line if one is near,
// and marks the cut.
func end(s string, size int) string {
	if len(s) <= size {
		return strings.ToValidUTF8(s, "\ufffd")
	}
	s = s[len(s)-size+len(text.Ellipsis):]
	if i := strings.IndexByte(s[:len(s)/2], '\n'); i >= 0 {
		s = s[i:]
	}
	return text.Ellipsis + strings.ToValidUTF8(s, "")
}

// Erase returns c with replace applied to each of its texts, and whether that changed any.
func (c Conversation) Erase(replace func(string) string) (after Conversation, changed bool) {
	after = Conversation{Head: c.Head, Records: slices.Clone(c.Records)}
	after.Branch = replace(c.Branch)
	changed = after.Branch != c.Branch
	for i, r := range c.Records {
		r.Text = replace(r.Text)
		r.Output = replace(r.Output)
		if r != c.Records[i] {
			r.Erased = true
			after.Records[i] = r
			changed = true
		}
	}
	after.BranchErased = c.BranchErased || after.Branch != c.Branch
	after.Head = after.With(after.Records)
	return after, changed
}
