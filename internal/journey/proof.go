package journey

import (
	"slices"
)

// A Finding is what Follow made of a missing record.
type Finding struct {
	// Rewrite is zero unless exactly one commit is proven to be it.
	Rewrite Version
	// Rivals are commits that are proven equally, so that none is chosen.
	Rivals []string
}

// A candidate is a commit that may be a rewrite.
type candidate struct {
	Version
	diff Diff
}

// Follow looks among commits for rewrites of the missing records. A commit that
// is not in diffs can be known by its tree alone.
func (s *Search) Follow(commits []Commit, diffs map[string]Diff) map[string]Finding {
	byFile, byTree := map[string][]*candidate{}, map[string][]*candidate{}
	for _, commit := range commits {
		c := &candidate{VersionOf(commit, diffs[commit.ID]), diffs[commit.ID]}
		// An empty commit has its parent's tree, and is no rewrite of anything.
		if s.visited[c.Parent].Tree != c.Tree {
			byTree[c.Tree] = append(byTree[c.Tree], c)
		}
		for _, f := range c.diff {
			byFile[f.Path] = append(byFile[f.Path], c)
		}
	}

	lines := s.lines()
	best := map[string][]Version{}
	offer := func(records []string, v Version, proof Proof) {
		v.Proof = proof
		for _, id := range records {
			best[id] = stronger(best[id], v)
		}
	}
	for _, l := range s.leads() {
		pool := byTree[l.tree]
		if len(l.Files) > 0 {
			pool = slices.Concat(pool, byFile[l.Files[0]])
		}
		for _, c := range pool {
			proof := l.prove(c)
			if proof == "" || c.Committed.Before(l.notBefore) || s.precedes(c.Commit, lines.fork(l.base)) {
				continue
			}
			offer(l.records, c.Version, proof)
			if c.Tree == l.tree {
				offer(lines.between(c.Parent, l.base), c.Version, SameTree)
			}
		}
	}

	findings := map[string]Finding{}
	for _, r := range s.Missing() {
		if versions := best[r.ID]; len(versions) > 0 {
			findings[r.ID] = choose(r, versions)
		}
	}
	return findings
}

// prove returns the strongest proof that c carries the change, or none.
func (l lead) prove(c *candidate) Proof {
	sameLines := func(d Change) bool {
		return d.LinesID == l.LinesID && (l.Size >= telling || l.origin != "" && l.origin == c.Origin)
	}
	switch {
	case l.isRange && (c.PatchID == l.PatchID || sameLines(c.Change)):
		return Squashed
	case c.PatchID == l.PatchID:
		return SamePatch
	case sameLines(c.Change):
		return SameLines
	}
	if part := c.diff.only(l.Files).Change(); l.MoreFiles == 0 && (part.PatchID == l.PatchID || sameLines(part)) {
		return Contained
	}
	if l.tree != "" && c.Tree == l.tree {
		return SameTree
	}
	return ""
}

// stronger returns those of held and v that have the strongest proof.
func stronger(held []Version, v Version) []Version {
	rank := func(v Version) int {
		return slices.Index([]Proof{SamePatch, Squashed, SameLines, Contained, SameTree}, v.Proof)
	}
	switch {
	case len(held) == 0 || rank(v) < rank(held[0]):
		return []Version{v}
	case rank(v) == rank(held[0]) && !slices.ContainsFunc(held, func(h Version) bool { return h.Commit == v.Commit }):
		return append(held, v)
	}
	return held
}

// choose settles a tie by authorship, or not at all.
func choose(r Record, proven []Version) Finding {
	if own := slices.DeleteFunc(slices.Clone(proven), func(v Version) bool { return v.Origin != r.Versions[0].Origin }); len(own) > 0 {
		proven = own
	}
	if len(proven) == 1 {
		return Finding{Rewrite: proven[0]}
	}
	var f Finding
	for _, v := range proven {
		f.Rivals = append(f.Rivals, v.Commit)
	}
	return f
}

// precedes reports whether commit is tip or an ancestor of it. The same change
// made before a record's own base is an earlier act, not a rewrite.
func (s *Search) precedes(commit, tip string) bool {
	seen := map[string]bool{}
	for next := []string{tip}; len(next) > 0; {
		id := next[len(next)-1]
		if next = next[:len(next)-1]; id == commit {
			return true
		}
		if !seen[id] {
			seen[id], next = true, append(next, s.visited[id].Parents...)
		}
	}
	return false
}

// Resembling returns a visited commit with the author, date and subject of one
// of r's versions. That is a hint for a person, and no proof.
func (s *Search) Resembling(r Record) (Commit, bool) {
	for _, c := range s.history {
		if slices.ContainsFunc(r.Versions, func(v Version) bool { return v.Origin == c.Origin }) {
			return c, true
		}
	}
	return Commit{}, false
}

// lines is the history that only records remember: each missing commit, by id.
type lines map[string]link

type link struct {
	parent  string
	records []string
}

func (s *Search) lines() lines {
	l := lines{}
	for _, r := range s.Missing() {
		for _, v := range r.Versions {
			l[v.Commit] = link{v.Parent, append(l[v.Commit].records, r.ID)}
		}
	}
	return l
}

// fork returns the first commit from tip downwards that is not a missing one.
func (l lines) fork(tip string) string {
	for range len(l) { // Damaged records could form a loop.
		if at, ok := l[tip]; ok {
			tip = at.parent
		} else {
			break
		}
	}
	return tip
}

// between returns the records from tip down to base, or none unless they reach it.
func (l lines) between(base, tip string) []string {
	var records []string
	for range len(l) + 1 {
		at, ok := l[tip]
		if tip == base {
			return records
		}
		if !ok {
			break
		}
		records, tip = append(records, at.records...), at.parent
	}
	return nil
}
