package conversationlog

import (
	"context"
	"testing"
	"time"
)

func TestAGlanceLeavesAHookTimeToAnswer(t *testing.T) {
	now := time.Now()
	for left, want := range map[time.Duration]time.Duration{2 * time.Second: time.Second / 2, 27 * time.Second: glanceTime} {
		ctx, cancel := context.WithDeadline(t.Context(), now.Add(left))
		if got := timeToGlance(ctx, now); got != want {
			t.Errorf("with %s left, it reads for %s, want %s", left, got, want)
		}
		cancel()
	}
}
