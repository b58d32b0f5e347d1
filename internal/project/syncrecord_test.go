package project

import (
	"testing"
	"time"

	"github.com/dipper/dipper/internal/store/remote"
)

func TestOnlyAPushEndsThePauseOnPushes(t *testing.T) {
	now := time.Now()
	var l SyncRecord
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
