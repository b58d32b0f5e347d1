package importers

import (
	"runtime"
	"sync"
)

// shares returns into how many parts n pieces of work are best split.
func shares(n int) int { return max(1, min(runtime.GOMAXPROCS(0), n/64)) }

// inShares calls do for each index below n, on every core. Each share is a run
// of indexes, done in order.
func inShares(n, shares int, do func(share, i int)) {
	var all sync.WaitGroup
	for share := range shares {
		all.Go(func() {
			for i := n * share / shares; i < n*(share+1)/shares; i++ {
				do(share, i)
			}
		})
	}
	all.Wait()
}

// inParallel calls do for each index below n, on every core.
func inParallel(n int, do func(i int)) { inShares(n, shares(n), func(_, i int) { do(i) }) }

// gather calls do for each index below n, on every core. What the calls add to
// their parts ends up in s, as if they had added it there one after another.
func (s *Source) gather(n int, do func(part *Source, i int)) {
	parts := make([]Source, shares(n))
	for i := range parts {
		parts[i].Format = s.Format
	}
	inShares(n, len(parts), func(share, i int) { do(&parts[share], i) })
	for _, part := range parts {
		s.records, s.Bad = append(s.records, part.records...), append(s.Bad, part.Bad...)
		s.skipped, s.warnings = append(s.skipped, part.skipped...), append(s.warnings, part.warnings...)
		s.saw(part.asOf)
	}
}
