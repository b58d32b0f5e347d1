// Package parallel spreads many small pieces of work over the cores.
package parallel

import (
	"runtime"
	"sync"
)

// Shares returns into how many parts n pieces of work are best split.
func Shares(n int) int { return max(1, min(runtime.GOMAXPROCS(0), n/64)) }

// InShares calls do for each index below n. Each share is a run of indexes, done
// in order, and the first is done by the caller.
func InShares(n, shares int, do func(share, i int)) {
	work := func(share int) {
		for i := n * share / shares; i < n*(share+1)/shares; i++ {
			do(share, i)
		}
	}
	var others sync.WaitGroup
	for share := 1; share < shares; share++ {
		others.Go(func() { work(share) })
	}
	work(0)
	others.Wait()
}

// Each calls do for each index below n, on every core if there are enough.
func Each(n int, do func(i int)) { InShares(n, Shares(n), func(_, i int) { do(i) }) }
