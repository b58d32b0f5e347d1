package event

import "slices"

// Saw reports whether the writer of the event being folded had seen an earlier
// event of the same subject.
type Saw func(id string) bool

// SawAll is the Saw of an event that follows everything before it.
func SawAll(string) bool { return true }

// Replay visits the events of one subject in order, telling each what its
// writer had seen. It sorts events in place, and returns the ids of those that
// no other follows: what the next event must name in After.
func Replay(events []Event, visit func(Event, Saw)) (heads []string) {
	slices.SortFunc(events, Compare)

	// The history is cut into chains, in each of which every event has seen the
	// one before. An event's reach is how far down each chain its writer saw.
	type place struct {
		chain, depth int
		reach        []int
	}
	places := make(map[string]place, len(events))
	followed := make(map[string]bool, len(events))
	var lengths []int

	for _, e := range events {
		reach := make([]int, len(lengths))
		for _, id := range e.After {
			if p, ok := places[id]; ok {
				followed[id] = true
				for chain, depth := range p.reach {
					reach[chain] = max(reach[chain], depth)
				}
			}
		}
		visit(e, func(id string) bool {
			p, ok := places[id]
			return ok && reach[p.chain] >= p.depth
		})

		chain := 0
		for chain < len(lengths) && reach[chain] < lengths[chain] {
			chain++
		}
		if chain == len(lengths) {
			lengths = append(lengths, 0)
			reach = append(reach, 0)
		}
		lengths[chain]++
		reach[chain] = lengths[chain]
		places[e.ID] = place{chain, lengths[chain], reach}
	}

	for _, e := range events {
		if !followed[e.ID] {
			heads = append(heads, e.ID)
		}
	}
	return heads
}
