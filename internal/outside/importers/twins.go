package importers

import (
	"cmp"
	"fmt"
	"slices"
	"time"
)

// name gives each record a name of its own, and removes those that repeat another.
func (s *Source) name() {
	byKey := make(map[string][]*record, len(s.records))
	for _, r := range s.records {
		byKey[r.key] = append(byKey[r.key], r)
	}
	for _, r := range s.records {
		switch twins := byKey[r.key]; {
		case r.name != "":
		case len(twins) == 1:
			r.name = r.key
		case r == twins[0]:
			s.tellApart(slices.Clone(twins))
		}
	}
	s.records = slices.DeleteFunc(s.records, func(r *record) bool { return r.name == "" })
}

// plainLast orders a file that has front matter before one that has none.
func plainLast(a, b *record) int {
	switch {
	case a.plain == b.plain:
		return 0
	case a.plain:
		return 1
	}
	return -1
}

// tellApart deals with records that share an id. A copy is skipped, and so is an
// older line of one Beads issue. Different records all arrive: the oldest keeps
// the name that it had before there was a twin, and the liveliest the id.
func (s *Source) tellApart(twins []*record) {
	slices.Reverse(twins)
	slices.SortStableFunc(twins, func(a, b *record) int { return b.changed.Compare(a.changed) })
	first := map[string]*record{}
	twins = slices.DeleteFunc(twins, func(r *record) bool {
		identity := r.version
		if s.Format == Beads && (!r.created.Time.IsZero() || r.shape == asNote || r.decision != nil) {
			identity = r.created.Time.Format(time.RFC3339)
		}
		kept, repeated := first[identity]
		if !repeated {
			first[identity] = r
			return false
		}
		reason := "the same record, in the same or a later version, is at " + kept.place
		s.skipped = append(s.skipped, Skipped{said(r.id), said(r.place), said(reason)})
		s.warn(r, warnTwin, "%s", reason)
		return true
	})

	slices.SortStableFunc(twins, func(a, b *record) int {
		return cmp.Or(plainLast(a, b), a.created.Time.Compare(b.created.Time), a.order-b.order)
	})
	for i, r := range twins {
		r.name = r.key
		if i > 0 {
			r.name = fmt.Sprintf("%s~%d", r.key, i+1)
		}
	}
	slices.SortStableFunc(twins, func(a, b *record) int { return cmp.Or(plainLast(a, b), a.rank-b.rank) })
	for i, r := range twins[1:] {
		suffix := fmt.Sprintf("~%d", i+2)
		r.key += suffix
		for j := range r.content.Aliases {
			r.content.Aliases[j] += suffix
		}
		r.version = derive(r.version, suffix)[:16] // Its aliases have changed.
		fate := "both are imported"
		if r.shape == asCard {
			fate = "this one answers to " + r.content.Aliases[0]
		}
		s.warn(r, warnTwin, "its id is also that of %s; %s", twins[0].place, fate)
	}
}
