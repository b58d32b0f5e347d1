package index

import (
	"math"
	"time"
)

// A deferred card wakes with no write to the store, so the index is keyed by a
// stretch of time as well as by a head. Within the stretch no deferral ends, and
// every card's stage stays true. A read outside it first updates the index.
type stretch struct {
	// from and to are Unix times. from belongs to the stretch, and to does not.
	from, to int64
}

func (s stretch) holds(t time.Time) bool { return s.from <= t.Unix() && t.Unix() < s.to }

// wake moves the update to its own time, and returns the cards whose deferrals
// have ended since the last one, or hold again because the clock was put back.
func (u *update) wake() []string {
	was, now := u.meta.awake, u.now.Unix()
	u.meta.awake.from = now
	if was.holds(u.now) {
		return nil
	}
	return column[string](u.View, "SELECT id FROM cards WHERE wakes > ? AND wakes <= ? AND wakes != 0", min(was.from, now), max(was.from, now))
}

// findStretch sets the stretch around the update's time, once every row is written.
func (u *update) findStretch() {
	// The last half of each condition lets SQLite use the partial index.
	u.row(`SELECT coalesce((SELECT max(wakes) FROM cards WHERE wakes <= ?1 AND wakes != 0), ?2),
		coalesce((SELECT min(wakes) FROM cards WHERE wakes > ?1 AND wakes != 0), ?3)`,
		u.now.Unix(), int64(math.MinInt64), int64(math.MaxInt64))(&u.meta.awake.from, &u.meta.awake.to)
}
