package journey

import "cmp"

// precedes reports whether commit is tip or an ancestor of it. The same change
// made before a record's own base is an earlier act, not a rewrite.
func (s *Search) precedes(commit, tip string, depths map[string]int) bool {
	seen := map[string]bool{}
	for next := []string{tip}; len(next) > 0; {
		id := next[len(next)-1]
		next = next[:len(next)-1]
		if id == commit {
			return true
		}
		if !seen[id] && s.depth(id, depths) > s.depth(commit, depths) {
			seen[id] = true
			next = append(next, s.visited[id].Parents...)
		}
	}
	return false
}

// depth returns a number that is higher for a commit than for each of its
// visited ancestors. It remembers its answers in depths.
func (s *Search) depth(commit string, depths map[string]int) int {
	if _, known := depths[commit]; !known {
		depths[commit] = 0
		for _, parent := range s.visited[commit].Parents {
			depths[commit] = max(depths[commit], s.depth(parent, depths)+1)
		}
	}
	return depths[commit]
}

// lines is the history that only records remember: each missing commit, by id.
type lines map[string]*link

type link struct {
	parent  string
	records []string
	// fork is empty until it has been asked for.
	fork string
}

func (s *Search) lines() lines {
	l := lines{}
	for _, r := range s.Missing() {
		for _, v := range r.Versions {
			if l[v.Commit] == nil {
				l[v.Commit] = &link{parent: v.Parent}
			}
			l[v.Commit].records = append(l[v.Commit].records, r.ID)
		}
	}
	return l
}

// fork returns the first commit from tip downwards that is not a missing one.
// Where there is none, as under a root commit, it is the last missing one.
func (l lines) fork(tip string) string {
	at, missing := l[tip]
	if !missing {
		return tip
	}
	if at.fork == "" {
		at.fork = tip // Damaged records could form a loop.
		at.fork = cmp.Or(l.fork(at.parent), tip)
	}
	return at.fork
}

// between returns the records from tip down to base, or none unless they reach it.
func (l lines) between(base, tip string) []string {
	if base != "" && l.fork(tip) != l.fork(base) {
		return nil
	}
	var records []string
	for range len(l) + 1 {
		at, ok := l[tip]
		if tip == base {
			return records
		}
		if !ok {
			break
		}
		records = append(records, at.records...)
		tip = at.parent
	}
	return nil
}
