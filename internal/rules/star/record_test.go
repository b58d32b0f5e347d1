package star

import (
	"testing"

	"github.com/dipper/dipper/internal/rules/event"
)

func eventOf(t *testing.T, id string, clock int64, p event.Payload, after ...string) event.Event {
	t.Helper()
	data, err := event.Marshal(p)
	if err != nil {
		t.Fatal(err)
	}
	return event.Event{ID: id, Type: p.EventType(), Subject: event.About(SubjectKind, "x"), Clock: clock, After: after, Data: data}
}

func fold(t *testing.T, events ...event.Event) (r Record) {
	t.Helper()
	event.Replay(events, func(e event.Event, saw event.Saw) {
		if err := r.Apply(e, saw); err != nil {
			t.Fatal(err)
		}
	})
	return r
}

func TestConcurrentSetsConflictUntilOneIsSetAgain(t *testing.T) {
	one := with("One is true", "run 1")
	two := with("Two is true", "run 2")
	a := eventOf(t, "a", 1, set{one})
	b := eventOf(t, "b", 1, set{two})
	r := fold(t, b, a)
	if len(r.Conflicts()) != 1 || r.Revision() != two.Revision() {
		t.Fatalf("got %+v", r)
	}
	drafts, err := r.Set(two, "")
	if err != nil || len(drafts) != 1 {
		t.Fatalf("setting the shown version gave %v, %v", drafts, err)
	}
	r = fold(t, a, b, eventOf(t, "c", 2, drafts[0].Payload, "a", "b"))
	if len(r.Conflicts()) > 0 {
		t.Error("the conflict outlived a later set")
	}
}

func TestRemovalSparesAVersionItHadNotSeen(t *testing.T) {
	first := eventOf(t, "a", 1, set{Example()})
	gone := eventOf(t, "z", 2, removed{}, "a")
	if fold(t, first, gone).Live() {
		t.Error("a removed star is live")
	}
	edited := with("One is true", "run 1")
	if r := fold(t, first, gone, eventOf(t, "b", 2, set{edited}, "a")); r.Revision() != edited.Revision() {
		t.Errorf("got %+v", r)
	}
}

func TestAnAbsentPartIsAnEmptyOne(t *testing.T) {
	bare := Example()
	bare.Gates, bare.Proofs, bare.Cards = nil, nil, nil
	if bare.Revision() != Example().Revision() {
		t.Error("the revisions differ")
	}
}
