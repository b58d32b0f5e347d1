package gate

import (
	"testing"

	"pgregory.net/rapid"
)

func TestNoRunOfChecksTrapsAnAgent(t *testing.T) {
	marks := rapid.SampledFrom([]Mark{"", "a", "b"})
	rapid.Check(t, func(t *rapid.T) {
		var tally Tally
		limit := rapid.IntRange(0, 8).Draw(t, "limit")
		blocks := 0
		idle := 0
		for range 40 {
			c := Check{
				Outcome: rapid.SampledFrom([]Outcome{Failed, Failed, Failed, Unchecked, Passed}).Draw(t, "outcome"),
				Before:  marks.Draw(t, "before"), After: marks.Draw(t, "after"),
			}
			if c.Before != "" && c.Before != tally.Mark {
				idle = 0
			}
			var r Ruling
			tally, r = tally.After(c, limit)
			if r.Block {
				blocks, idle = blocks+1, idle+1
			}
			switch {
			case blocks > limit || idle > Patience:
				t.Fatalf("%d blocks, %d of them in a row without progress", blocks, idle)
			case r.Block && c.Outcome != Failed:
				t.Fatal("blocked without a failure")
			case c.Outcome == Failed && !r.Block && r.GaveUp == "":
				t.Fatal("let a failure go in silence")
			case tally.Settled(c.After) != (c.Outcome == Passed && c.After != ""):
				t.Fatalf("%+v is settled wrongly after %+v", tally, c)
			case c.Outcome == Passed:
				blocks, idle = 0, 0
			}
		}
	})
}

func TestAPassOnMovingCodeIsNotKept(t *testing.T) {
	if tally, _ := (Tally{}).After(Check{Outcome: Passed, Before: "a", After: "b", Disturbed: true}, MaxBlocks); tally.Settled("b") {
		t.Error("the pass counts for code that it never saw")
	}
}

func TestAServerDoesNotTurnTheGateOff(t *testing.T) {
	var tally Tally
	for stop, want := range []struct {
		tasks int
		waits bool
	}{{1, true}, {1, true}, {1, false}, {2, false}, {0, false}, {1, true}} {
		var waits bool
		tally, waits = tally.WaitFor(want.tasks)
		if waits != want.waits {
			t.Errorf("stop %d, with %d tasks: waits is %t", stop, want.tasks, waits)
		}
		if !waits {
			tally, _ = tally.After(Check{Outcome: Passed}, MaxBlocks)
		}
	}
}
