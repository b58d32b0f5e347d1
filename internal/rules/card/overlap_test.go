package card

import (
	"testing"

	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/rules/event/eventtest"
)

func TestConcurrentWorkShowsWhicheverSideFoldsFirst(t *testing.T) {
	c := Card{ID: "card"}
	alone := func(payloads ...event.Payload) (drafts []event.Draft) {
		for _, p := range payloads {
			drafts = append(drafts, c.Draft(p))
		}
		return drafts
	}
	session := func(work string, last ...event.Payload) []event.Draft {
		drafts := alone(append([]event.Payload{WorkStarted{Place: work}, c.Move(InProgress, "")}, append(last, WorkEnded{})...)...)
		for i := range drafts {
			drafts[i].Work = work
		}
		return drafts
	}
	// delay raises a side's clocks, so that it folds last.
	delay := alone(Updated{}, Updated{}, Updated{}, Updated{}, Updated{})
	base := eventtest.Log{}.WriteDrafts(t, "owner", alone(Created{Content: Content{Title: "A card"}})...)

	for name, test := range map[string]struct {
		ours, theirs, settle []event.Draft
		overlap              Overlap
		status               Status
	}{
		"retired":                     {alone(Retired{Reason: "no"}), session("b", c.Move(Review, "")), alone(Retired{Reason: "no"}), RetiredUnaware, Review},
		"handed off":                  {session("a"), session("b"), session("c"), HandedOffTwice, InProgress},
		"invalidated":                 {alone(Invalidated{}), alone(c.Move(Done, "")), alone(c.Move(Done, "")), NoOverlap, Blocked},
		"invalidated while worked on": {alone(Invalidated{}), session("b", c.Move(Done, "")), alone(c.Move(Done, "")), NoOverlap, Blocked},
	} {
		for _, sides := range [][2][]event.Draft{{test.ours, test.theirs}, {test.theirs, test.ours}} {
			late := base.WriteDrafts(t, "b", delay...).WriteDrafts(t, "b", sides[1]...)
			merged := base.WriteDrafts(t, "a", sides[0]...).Merge(late)
			got := eventtest.Fold(t, merged, (*Card).Apply)
			if got.Overlap() != test.overlap || got.Status() != test.status || got.LastStatus.Status != test.status {
				t.Errorf("%s: the overlap is %q, and the status %s (last %s)", name, got.Overlap(), got.Status(), got.LastStatus.Status)
			}
			got = eventtest.Fold(t, merged.WriteDrafts(t, "owner", test.settle...), (*Card).Apply)
			if got.Overlap() != NoOverlap || got.State.Conflicted() {
				t.Errorf("%s: once settled, the overlap is %q and the statuses are %v", name, got.Overlap(), got.State)
			}
		}
	}
}
