package jury

import (
	"fmt"
	"testing"

	"github.com/dipper/dipper/internal/rules/event"
)

// A history builds the events of one run, as several machines might write them.
type history struct {
	t      *testing.T
	events []event.Event
}

// add appends an event whose writer had seen after, and returns its id.
func (h *history) add(p event.Payload, after ...string) string {
	h.t.Helper()
	data, err := event.Marshal(p)
	if err != nil {
		h.t.Fatal(err)
	}
	id := fmt.Sprint("e", len(h.events))
	h.events = append(h.events, event.Event{
		ID: id, Type: p.EventType(), Subject: event.About(SubjectKind, "run"), Clock: int64(len(h.events) + 1), After: after, Data: data,
	})
	return id
}

// held starts a history with a delegated run whose jurors, of two families, made these picks.
func held(t *testing.T, picks ...string) (h *history, head string) {
	t.Helper()
	h = &history{t: t}
	c := Convened{Matters: []Matter{stores}, Delegated: true}
	for i := range picks {
		c.Panel = append(c.Panel, Seat{fmt.Sprint("j", i), fmt.Sprint("family", i%2)})
	}
	head = h.add(Read{Outcomes: []Finding{{Outcome: Neutral}}}, h.add(c))
	for i, pick := range picks {
		head = h.add(Replied{Juror: c.Panel[i].Name, Ballots: ParseReply("PICK: "+pick+"\n"+Sentinel, Sentinel, c.Matters)}, head)
	}
	return h, head
}

func (h *history) fold() (r Run, problems int) {
	event.Replay(h.events, func(e event.Event, saw event.Saw) {
		if r.Apply(e, saw) != nil {
			problems++
		}
	})
	return r, problems
}

func (h *history) decision() Decision {
	r, _ := h.fold()
	return r.Decisions()[0]
}

func TestProvisionalRuling(t *testing.T) {
	for _, c := range []struct {
		picks  []string
		pick   string
		basis  Basis
		review bool
	}{
		{[]string{"A", "A"}, "A", ByMajority, false},
		{[]string{"A", "A", "?"}, "A", ByMajority, true},
		{[]string{"A", "A", "none", "none"}, "A", ByLead, true},
		{[]string{"A", "B if so", "B if so"}, "A", ByLead, true},
		{[]string{"new: The gateway.", "new: the  gateway", "A"}, "D", ByMajority, true},
		{[]string{"new: memory", "A"}, "A", ByMajority, false},
		{[]string{"A", "none", "none"}, "", "", false},
		{[]string{"A", "?", "A"}, "", "", false},
	} {
		h, _ := held(t, c.picks...)
		if d := h.decision(); d.Pick() != c.pick || d.Ruling != nil && d.Ruling.Basis != c.basis || d.NeedsReview != c.review {
			t.Errorf("%q: %s, review %t", c.picks, d.Standing(), d.NeedsReview)
		}
	}
}

func TestDisputedConditionDoesNotCountUntilItIsSettled(t *testing.T) {
	h, head := held(t, "A", "B", "B if so")
	no := h.add(Confirmed{Juror: "j2"}, head)
	yes := h.add(Confirmed{Juror: "j2", Holds: true}, head)
	if d := h.decision(); d.Votes[2].Confirmed != Disputed || d.Ruling != nil {
		t.Fatalf("%+v gives %s", d.Votes[2], d.Standing())
	}
	h.add(Confirmed{Juror: "j2", Holds: true}, no, yes)
	if d := h.decision(); d.Pick() != "B" {
		t.Fatal(d.Standing())
	}
}

func TestRulingsThatAgreeAreNoConflict(t *testing.T) {
	h, head := held(t, "A", "B")
	h.add(Ruled{Pick: "B", By: "one", Note: "cheap"}, head)
	h.add(Ruled{Pick: "B", By: "another"}, head)
	d := h.decision()
	if what, _ := d.Awaits(); what != "" || d.NeedsReview || len(d.Rulings) != 2 {
		t.Fatalf("%s; awaits %q", d.Standing(), what)
	}
}

func TestForeignEventsAreProblemsAndChangeNothing(t *testing.T) {
	h, head := held(t, "A", "A")
	h.add(Ruled{Label: "Q9", Pick: "B"}, head)
	h.add(Ruled{Pick: "B"}, head)
	h.events[len(h.events)-1].Data = []byte(`{"pick":7}`)
	h.add(Ruled{Pick: "B"}, head)
	h.events[len(h.events)-1].Type = "jury-adjourned"
	if r, problems := h.fold(); problems != 3 || r.Decisions()[0].Pick() != "A" {
		t.Fatalf("%d problems, and %s", problems, r.Decisions()[0].Standing())
	}
	h.events = h.events[1:]
	if r, problems := h.fold(); problems != len(h.events) || r.ID != "" {
		t.Fatalf("without its first event: %d problems, and %+v", problems, r)
	}
}
