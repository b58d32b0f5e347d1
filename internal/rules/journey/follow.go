package journey

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// A Proof is the reason why one commit is taken for a rewrite of another.
type Proof string

// The proofs. All but Stated are found by Search, in this order of strength.
const (
	SamePatch Proof = "patch-id"
	Squashed  Proof = "range"
	SameLines Proof = "lines"
	Contained Proof = "contained"
	SameTree  Proof = "tree"
	Stated    Proof = "stated"
)

// Explain puts the proof into words.
func (p Proof) Explain() string {
	return map[Proof]string{
		SamePatch: "the same patch", Squashed: "a squash of its range", SameLines: "the same changed lines",
		Contained: "it holds the same patch, and more", SameTree: "the same content", Stated: "stated, not proven",
	}[p]
}

// Whole reports whether the rewrite is the record's commit and nothing more.
func (p Proof) Whole() bool { return p == "" || p == SamePatch || p == SameLines || p == Stated }

// telling is the number of changed lines from which they name a change without
// their context. Fewer, such as one "return nil", could be anywhere in the file.
const telling = 8

// A Search looks for records in a history. Show it the commits, newest first,
// with Visit; then Follow finds the rewrites of what was not among them.
type Search struct {
	// Ranges are tried besides those that the records keep.
	Ranges []Range

	records []Record
	// missing holds the ids of the records of which no version was visited.
	missing    map[string]bool
	ofCommit   map[string][]string
	notBefore  time.Time
	stragglers int
	history    []Commit
	// ofOrigin holds the newest visited commit of each origin.
	ofOrigin map[string]string
	visited  map[string]Commit
}

// NewSearch starts a search for records.
func NewSearch(records []Record) *Search {
	s := &Search{
		records: records, missing: map[string]bool{}, ofCommit: map[string][]string{},
		ofOrigin: map[string]string{}, visited: map[string]Commit{},
	}
	var times []time.Time
	for _, r := range records {
		s.missing[r.ID] = true
		for _, v := range r.Versions {
			s.ofCommit[v.Commit] = append(s.ofCommit[v.Commit], r.ID)
			times = append(times, v.notBefore())
		}
	}
	if len(times) > 0 {
		s.notBefore = slices.MinFunc(times, time.Time.Compare)
	}
	return s
}

// Patience is how many commits in a row must be too old before a walk ends. One
// is not enough: a rebase can put old dates on top of new ones.
const Patience = 500

// Visit takes the next commit, and reports whether older ones could still matter.
func (s *Search) Visit(c Commit) bool {
	s.history = append(s.history, c)
	s.visited[c.ID] = c
	s.ofOrigin[c.Origin] = cmp.Or(s.ofOrigin[c.Origin], c.ID)
	for _, id := range s.ofCommit[c.ID] {
		delete(s.missing, id)
	}
	s.stragglers++
	if !c.Committed.Before(s.notBefore) {
		s.stragglers = 0
	}
	return len(s.missing) > 0 && s.stragglers < Patience
}

// Present returns the versions of r that were visited.
func (s *Search) Present(r Record) []Version {
	return slices.DeleteFunc(slices.Clone(r.Versions), func(v Version) bool { return s.visited[v.Commit].ID == "" })
}

// Missing returns the records of which no version was visited.
func (s *Search) Missing() []Record {
	return slices.DeleteFunc(slices.Clone(s.records), func(r Record) bool { return !s.missing[r.ID] })
}

// Candidates returns the visited commits that could be rewrites of missing
// records. A merge is none: its change is that of the commits it brought in.
func (s *Search) Candidates() []Commit {
	oldest := NewSearch(s.Missing()).notBefore
	return slices.DeleteFunc(slices.Clone(s.history), func(c Commit) bool {
		return len(s.missing) == 0 || len(c.Parents) > 1 || c.Committed.Before(oldest)
	})
}

// Worth returns a test of whether a candidate that changed the given files
// could prove anything, so that the rest need not be diffed.
func (s *Search) Worth() func(c Commit, files []string) bool {
	trees, lists, uses := map[string]bool{}, map[string][]string{}, map[string]int{}
	for _, l := range s.leads() {
		trees[l.tree] = true
		if len(l.Files) > 0 {
			lists[strings.Join(l.Files, "\x00")] = l.Files
		}
		for _, f := range l.Files {
			uses[f]++
		}
	}
	byRarest := map[string][][]string{}
	for _, list := range lists {
		f := rarest(list, func(f string) int { return uses[f] })
		byRarest[f] = append(byRarest[f], list)
	}
	return func(c Commit, files []string) bool {
		has := make(map[string]bool, len(files))
		for _, f := range files {
			has[f] = true
		}
		return trees[c.Tree] || slices.ContainsFunc(files, func(file string) bool {
			return slices.ContainsFunc(byRarest[file], func(want []string) bool {
				return !slices.ContainsFunc(want, func(f string) bool { return !has[f] })
			})
		})
	}
}

// A lead is a change to look for, and the missing records that it would account for.
type lead struct {
	Change
	records            []string
	base, tree, origin string
	notBefore          time.Time
	isRange            bool
}

func (s *Search) leads() []lead {
	var leads []lead
	missing := map[string][]string{}
	for _, r := range s.Missing() {
		for _, v := range r.Versions {
			missing[abbreviate(v.Commit)] = append(missing[abbreviate(v.Commit)], r.ID)
			if v.PatchID != "" {
				leads = append(leads, lead{v.Change, []string{r.ID}, v.Parent, v.Tree, v.Origin, v.notBefore(), false})
			}
		}
	}
	addRanges := func(ranges []Range, notBefore time.Time) {
		for _, run := range ranges {
			l := lead{Change: run.Change, base: run.Base, notBefore: notBefore, isRange: true}
			for _, commit := range run.Commits {
				l.records = append(l.records, missing[commit]...)
			}
			if len(l.records) > 0 && l.PatchID != "" {
				leads = append(leads, l)
			}
		}
	}
	for _, r := range s.records {
		addRanges(r.Ranges, r.Versions[0].notBefore())
	}
	addRanges(s.Ranges, s.notBefore)
	return leads
}
