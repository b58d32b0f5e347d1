// Package journey holds the rules of semantic git history: the record that gives
// a commit its meaning, and the proofs by which it is followed through a rewrite.
// It runs no git.
package journey

import (
	"slices"
	"time"

	"github.com/dipper/dipper/internal/base/digest"
)

// A Commit is what git says of a commit without looking at its files.
type Commit struct {
	ID      string
	Parents []string
	Tree    string
	Subject string
	// Origin is a digest of the author, the author's date and the subject, which
	// a rebase, a cherry-pick and most amends keep.
	Origin              string
	Authored, Committed time.Time
}

// Parent returns the first parent, or "" for a root commit.
func (c Commit) Parent() string {
	if len(c.Parents) == 0 {
		return ""
	}
	return c.Parents[0]
}

// Short returns as much of a commit's id as people are shown.
func Short(id string) string { return id[:min(len(id), 8)] }

// A FileDiff is the change to one file, as hashes.
type FileDiff struct {
	Path string
	// Patch covers the modes and the changed lines with their context, and Lines
	// the same without context. Neither covers line numbers.
	Patch, Lines string
	// Size counts the added and removed lines.
	Size int
}

// A Diff is the change between two commits, in git's order of paths.
type Diff []FileDiff

// mostFiles is how many of its files a Change names.
const mostFiles = 64

// A Change is what is stored of a Diff: enough to know it again, and no source.
type Change struct {
	PatchID string   `json:"patchId,omitempty"`
	LinesID string   `json:"linesId,omitempty"`
	Size    int      `json:"size,omitempty"`
	Files   []string `json:"files,omitempty"`
	// MoreFiles counts the files that Files leaves out.
	MoreFiles int `json:"moreFiles,omitempty"`
}

// Change sums d up. An empty diff has no ids, so it matches nothing.
func (d Diff) Change() Change {
	if len(d) == 0 {
		return Change{}
	}
	c := Change{MoreFiles: max(0, len(d)-mostFiles)}
	var patch, lines []string
	for i, f := range d {
		patch = append(patch, f.Path, f.Patch)
		lines = append(lines, f.Path, f.Lines)
		c.Size += f.Size
		if i < mostFiles {
			c.Files = append(c.Files, f.Path)
		}
	}
	c.PatchID = digest.Of(patch)
	c.LinesID = digest.Of(lines)
	return c
}

// only returns the part of d that is in files.
func (d Diff) only(files []string) Diff {
	return slices.DeleteFunc(slices.Clone(d), func(f FileDiff) bool { return !slices.Contains(files, f.Path) })
}

// A Version is one commit that carries a record's change: the one that was
// recorded, or a rewrite of it.
type Version struct {
	Commit    string    `json:"commit"`
	Parent    string    `json:"parent,omitempty"`
	Tree      string    `json:"tree,omitempty"`
	Subject   string    `json:"subject,omitempty"`
	Origin    string    `json:"origin,omitempty"`
	Authored  time.Time `json:"authored,omitzero"`
	Committed time.Time `json:"committed,omitzero"`
	Branch    string    `json:"branch,omitempty"`
	Change
	// Proof is empty for the commit that was recorded.
	Proof Proof `json:"proof,omitempty"`
}

// VersionOf describes c, whose change is d.
func VersionOf(c Commit, d Diff) Version {
	return Version{
		Commit: c.ID, Parent: c.Parent(), Tree: c.Tree, Subject: c.Subject, Origin: c.Origin,
		Authored: c.Authored, Committed: c.Committed, Change: d.Change(),
	}
}

// clockSlack is how far the clocks of two committers may disagree.
const clockSlack = 24 * time.Hour

// notBefore returns a time before which neither v nor a rewrite of it was committed.
func (v Version) notBefore() time.Time {
	return slices.MinFunc([]time.Time{v.Authored, v.Committed}, time.Time.Compare).Add(-clockSlack)
}

// MostInRange is the most commits in a Range.
const MostInRange = 100

// A Range is a run of commits with their net change, which is what a squash of
// them leaves.
type Range struct {
	Base string `json:"base"`
	// Commits are abbreviated.
	Commits []string `json:"commits"`
	Change
}

// RangeOf returns the range of commits on base, without its change.
func RangeOf(base string, commits []string) Range {
	r := Range{Base: base}
	for _, id := range commits {
		r.Commits = append(r.Commits, abbreviate(id))
	}
	return r
}

func abbreviate(id string) string { return id[:min(len(id), 12)] }

// Run returns the longest line of first parents in history that starts and
// ends with one of named, newest first. It is empty if no two of them are in line.
func Run(history []Commit, named []string) []Commit {
	byID := make(map[string]Commit, len(history))
	for _, c := range history {
		byID[c.ID] = c
	}
	var longest []Commit
	for _, tip := range named {
		var line []Commit
		for c, ok := byID[tip]; ok && len(line) < MostInRange; c, ok = byID[c.Parent()] {
			line = append(line, c)
			if len(line) > max(1, len(longest)) && slices.Contains(named, c.ID) {
				longest = line
			}
		}
	}
	return longest
}
