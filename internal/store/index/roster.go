package index

import (
	"hash/maphash"

	"github.com/dipper/dipper/internal/rules/event"
)

// A roster spares a large write a query for each subject that it creates.
type roster struct {
	asked int64
	// hashes is nil until reading every subject's name costs less than the
	// questions that have been asked. Hashes take a tenth of the memory of the
	// names, and two that collide only cost a query.
	hashes map[uint64]struct{}
	seed   maphash.Seed
}

// mayHold reports false only of a subject that the index does not have.
func (v *View) mayHold(s event.Subject) bool {
	r := &v.roster
	if r.hashes == nil {
		r.asked++
		if r.asked < 16+v.meta.subjects/8 {
			return true
		}
		r.hashes = map[uint64]struct{}{}
		r.seed = maphash.MakeSeed()
		for _, name := range column[event.Subject](v, "SELECT kind || ':' || id FROM subjects") {
			r.add(name)
		}
	}
	_, held := r.hashes[maphash.String(r.seed, string(s))]
	return held
}

func (r *roster) add(s event.Subject) {
	if r.hashes != nil {
		r.hashes[maphash.String(r.seed, string(s))] = struct{}{}
	}
}
