package journey

import (
	"slices"
	"strings"
)

// A candidate is a commit that may be a rewrite.
type candidate struct {
	Version
	diff Diff
	// order is its place in the history, newest first.
	order int
}

// A pool files candidates by what a proof needs, so that a file which every
// commit changes does not have each record tried against each commit.
type pool struct {
	byFile, byTree map[string][]*candidate
	// byHash holds, for each list of files asked about, the candidates by the
	// hashes of their change, whole and within those files.
	byHash map[string]map[string][]*candidate
}

func (s *Search) pool(commits []Commit, diffs map[string]Diff) pool {
	p := pool{map[string][]*candidate{}, map[string][]*candidate{}, map[string]map[string][]*candidate{}}
	for i, commit := range commits {
		c := &candidate{VersionOf(commit, diffs[commit.ID]), diffs[commit.ID], i}
		// An empty commit has its parent's tree, and is no rewrite of anything.
		if s.visited[c.Parent].Tree != c.Tree {
			p.byTree[c.Tree] = append(p.byTree[c.Tree], c)
		}
		for _, f := range c.diff {
			p.byFile[f.Path] = append(p.byFile[f.Path], c)
		}
	}
	return p
}

// matching returns the candidates that share a hash or their tree with l, newest first.
func (p pool) matching(l lead) []*candidate {
	hashed := p.hashed(l.Files)
	found := slices.Concat(p.byTree[l.tree], hashed[l.PatchID], hashed[l.LinesID])
	slices.SortFunc(found, func(a, b *candidate) int { return a.order - b.order })
	return slices.Compact(found)
}

func (p pool) hashed(files []string) map[string][]*candidate {
	key := strings.Join(files, "\x00")
	if known, ok := p.byHash[key]; ok || len(files) == 0 {
		return known
	}
	hashed := map[string][]*candidate{}
	for _, c := range p.byFile[rarest(files, func(f string) int { return len(p.byFile[f]) })] {
		part := c.diff.only(files).Change()
		for _, hash := range []string{c.PatchID, c.LinesID, part.PatchID, part.LinesID} {
			hashed[hash] = append(hashed[hash], c)
		}
	}
	p.byHash[key] = hashed
	return hashed
}

// rarest returns the one of files, which are not none, that has the lowest count.
func rarest(files []string, count func(file string) int) string {
	return slices.MinFunc(files, func(a, b string) int { return count(a) - count(b) })
}
