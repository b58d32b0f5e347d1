package retry

import (
	"testing"
	"time"
)

func TestThePauseAfterFailuresGrowsAndEnds(t *testing.T) {
	now := time.Now()
	for failures, want := range []time.Duration{30 * time.Second, time.Minute, 2 * time.Minute, 4 * time.Minute, 5 * time.Minute, 5 * time.Minute} {
		at := At(now, failures, time.Time{})
		if !Pausing(now.Add(want-time.Second), now, at) || Pausing(now.Add(want), now, at) || Pausing(now.Add(-time.Hour), now, at) {
			t.Errorf("after %d failures the pause is %v, want %v", failures, at.Sub(now), want)
		}
	}
}

func TestAHostMayAskForALongerPauseOfUpToAnHour(t *testing.T) {
	now := time.Now()
	for asked, want := range map[time.Duration]time.Duration{time.Second: 30 * time.Second, 20 * time.Minute: 20 * time.Minute, 48 * time.Hour: time.Hour} {
		if got := At(now, 0, now.Add(asked)).Sub(now); got != want {
			t.Errorf("asked for %v, the pause is %v, want %v", asked, got, want)
		}
	}
}
