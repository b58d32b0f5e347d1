package project

import (
	"errors"
	"testing"
	"time"

	"github.com/dipper/dipper/internal/store/remote"
)

func TestThePauseAfterFailuresGrowsAndEnds(t *testing.T) {
	now := time.Now()
	var l SyncRecord
	for _, want := range []time.Duration{30 * time.Second, time.Minute, 2 * time.Minute, 4 * time.Minute, 5 * time.Minute, 5 * time.Minute} {
		l.enter(now, now, true, remote.Outcome{}, errors.New("down"))
		if !l.Pausing(now.Add(want-time.Second)) || l.Pausing(now.Add(want)) || l.Pausing(now.Add(-time.Hour)) {
			t.Errorf("the pause is %v, want %v", l.RetryAt.Sub(now), want)
		}
	}
	l.enter(now, now, true, remote.Outcome{Current: true}, remote.RateLimit{Until: now.Add(20 * time.Minute)})
	l.enter(now, now, false, remote.Outcome{Current: true}, nil)
	if !l.Pausing(now.Add(19 * time.Minute)) {
		t.Error("a fetch that worked ended the pause that a rate limit had put on pushes")
	}
	l.enter(now, now, true, remote.Outcome{Current: true}, nil)
	if l.Pausing(now) || l.Failure != nil {
		t.Error("a push that worked did not end the pause")
	}
}
