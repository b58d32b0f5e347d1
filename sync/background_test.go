package sync

import (
	"testing"
	"time"
)

func TestBackgroundPushesAreAtMostSixAMinute(t *testing.T) {
	start := time.Now()
	var last time.Time
	pushes := 0
	// Two projects ask again as soon as each has had its turn.
	for asks := []time.Time{start, start}; ; pushes++ {
		last = nextTurn(last, asks[0])
		if last.Sub(start) > time.Minute {
			break
		}
		asks = []time.Time{asks[1], last}
	}
	if pushes != 6 {
		t.Errorf("%d pushes in a minute", pushes)
	}
	if wait := nextTurn(start.Add(24*time.Hour), start).Sub(start); wait != time.Second {
		t.Errorf("after the clock is set back, a push waits %v", wait)
	}
}
