package scenario

import (
	"testing"
	"time"

	"github.com/dipper/dipper/cards"
	"github.com/dipper/dipper/internal/rules/card"
)

func TestADeferredCardWakesWithNoWrite(t *testing.T) {
	f, ctx := newLoopFixture(t), t.Context()
	parent := f.create(card.Patch{Title: new("Parent")})
	f.create(card.Patch{Title: new("Child"), Parent: &parent})
	other := f.create(card.Patch{Title: new("Other")})
	for id, until := range map[string]string{parent: "48h", other: "96h"} {
		_, err := cards.Defer(ctx, f.Memory, cards.DeferRequest{Target: cards.Target{Card: id}, Until: until})
		f.must(err)
	}

	start := f.clock
	// The last steps put the clock back, as mending a wrong one does.
	for _, step := range []struct{ hours, ready int }{{0, 0}, {47, 0}, {48, 1}, {95, 1}, {200, 2}, {50, 1}, {1, 0}} {
		f.clock = start.Add(time.Duration(step.hours) * time.Hour)
		list, err := cards.List(ctx, f.Memory, cards.ListRequest{Ready: true})
		f.must(err)
		if list.Total != step.ready || len(list.Cards) != step.ready {
			t.Errorf("after %d hours %d of %d cards are ready, not %d", step.hours, len(list.Cards), list.Total, step.ready)
		}
	}
}
