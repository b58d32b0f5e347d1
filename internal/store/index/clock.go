package index

import "github.com/dipper/dipper/internal/rules/event"

// Ticker returns a function that gives each new event its clock, by its subject.
//
// That is one past the highest so far, unless a remote has sent one so high
// that counting on from it could leave the range that events may have. Such
// clocks then bind only their own subjects.
func (v *View) Ticker() func(event.Subject) int64 {
	const last, absurd = 1<<53 - 1, 1 << 52
	clock := v.meta.clock
	if clock <= absurd {
		return func(event.Subject) int64 {
			clock++
			return clock
		}
	}
	v.row("SELECT coalesce(max(clock), 0) FROM events WHERE clock <= ?", int64(absurd))(&clock)
	latest := map[event.Subject]int64{}
	return func(s event.Subject) int64 {
		own, known := latest[s]
		if !known {
			v.row("SELECT coalesce(max(clock), 0) FROM events "+ofSubject, s.Kind(), s.ID())(&own)
		}
		clock++
		latest[s] = min(last, max(clock, own+1))
		return latest[s]
	}
}
