package index

import "github.com/dipper/dipper/internal/rules/event"

// A roster spares a large write a query for each subject that it creates.
type roster struct {
	asked int64
	// all is nil until reading every subject's name costs less than the
	// questions that have been asked.
	all map[event.Subject]bool
}

// mayHold reports false only of a subject that the index does not have.
func (v *View) mayHold(s event.Subject) bool {
	r := &v.roster
	if r.all == nil {
		r.asked++
		if r.asked < 16+v.meta.subjects/8 {
			return true
		}
		r.all = map[event.Subject]bool{}
		for _, name := range column[event.Subject](v, "SELECT kind || ':' || id FROM subjects") {
			r.all[name] = true
		}
	}
	return r.all[s]
}

func (r *roster) add(s event.Subject) {
	if r.all != nil {
		r.all[s] = true
	}
}
