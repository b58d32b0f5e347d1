package journey

import "slices"

// A Finding is what Follow made of a missing record.
type Finding struct {
	// Rewrite is zero unless exactly one commit is proven to be it.
	Rewrite Version
	// Rivals are commits that are proven equally, so that none is chosen.
	Rivals []string
}

// Follow looks among commits for rewrites of the missing records. A commit that
// is not in diffs can be known by its tree alone.
func (s *Search) Follow(commits []Commit, diffs map[string]Diff) map[string]Finding {
	pool := s.pool(commits, diffs)
	lines := s.lines()
	depths := map[string]int{}
	best := map[string][]Version{}
	offer := func(records []string, v Version, proof Proof) {
		v.Proof = proof
		for _, id := range records {
			best[id] = stronger(best[id], v)
		}
	}
	for _, l := range s.leads() {
		for _, c := range pool.matching(l) {
			proof := l.prove(c)
			if proof == "" || c.Committed.Before(l.notBefore) || s.precedes(c.Commit, lines.fork(l.base), depths) {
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

// Resembling returns a visited commit with the author, date and subject of one
// of r's versions. That is a hint for a person, and no proof.
func (s *Search) Resembling(r Record) (Commit, bool) {
	for _, v := range slices.Backward(r.Versions) {
		if id, ok := s.ofOrigin[v.Origin]; ok {
			return s.visited[id], true
		}
	}
	return Commit{}, false
}
