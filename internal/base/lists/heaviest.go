package lists

import (
	"cmp"
	"slices"
)

// Heaviest returns the n keys with the greatest weights, and of equal ones the highest.
func Heaviest[K cmp.Ordered](weights map[K]float64, n int) []K {
	type weighed struct {
		key    K
		weight float64
	}
	order := func(a, b weighed) int { return cmp.Or(cmp.Compare(b.weight, a.weight), cmp.Compare(b.key, a.key)) }
	best := make([]weighed, 0, n+1)
	for key, weight := range weights {
		w := weighed{key, weight}
		if len(best) == n && order(w, best[n-1]) > 0 {
			continue
		}
		at, _ := slices.BinarySearchFunc(best, w, order)
		best = slices.Insert(best, at, w)
		best = best[:min(len(best), n)]
	}
	keys := make([]K, len(best))
	for i, w := range best {
		keys[i] = w.key
	}
	return keys
}
