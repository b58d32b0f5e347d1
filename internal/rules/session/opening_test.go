package session

import (
	"testing"
	"time"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/event/eventtest"
)

// heldCard returns a card on which holder has started.
func heldCard(t *testing.T, holder card.Session) card.Card {
	t.Helper()
	log := eventtest.Log{}.Write(t, "owner", "card:c", card.Created{Content: card.Content{Title: "T"}})
	opening, err := Start(eventtest.Fold(t, log, (*card.Card).Apply), nil, holder, false)
	if err != nil {
		t.Fatal(err)
	}
	return eventtest.Fold(t, log.WriteDrafts(t, holder.Actor, opening.Events...), (*card.Card).Apply)
}

func TestALiveClaimKeepsOthersOffUntilItLapsesOrIsTakenOver(t *testing.T) {
	first := card.Session{Work: "w1", Actor: "first", Place: "here"}
	second := card.Session{Work: "w2", Actor: "second", Place: "here"}
	c := heldCard(t, first)
	live := []Claim{{Session: first, Idle: lapse - time.Second}}

	if _, err := Start(c, live, second, false); !fault.Is(err, fault.CodeHeld) {
		t.Errorf("against a live claim: %v", err)
	}
	if o, err := Start(c, live, second, true); err != nil || !o.Started.TakeOver || o.Started.Displaced != "first" {
		t.Errorf("taking over gave %+v and %v", o, err)
	}
	if o, err := Start(c, []Claim{{Session: first, Idle: lapse}}, second, false); err != nil || o.Started.TakeOver {
		t.Errorf("after the lapse: %+v and %v", o, err)
	}
}

func TestTheHolderResumesAndWritesOnlyAfterAPause(t *testing.T) {
	holder := card.Session{Work: "w1", Actor: "first", Place: "here"}
	again := card.Session{Work: "w2", Actor: "first", Place: "here"}
	for idle, events := range map[time.Duration]int{0: 0, renewal: 1} {
		o, err := Start(heldCard(t, holder), []Claim{{Session: holder, Idle: idle}}, again, false)
		if err != nil || !o.Resumed || o.Work != "w1" || len(o.Events) != events {
			t.Errorf("after %v: %+v and %v", idle, o, err)
		}
	}
}

func TestADisplacedSessionEndsAndChangesNoStatus(t *testing.T) {
	c := heldCard(t, card.Session{Work: "w1", Actor: "first", Place: "here"})
	drafts, err := Close(nil, c, "w0", Handoff{Status: Outcome(card.Done)}, card.Proof{})
	if !fault.Is(err, fault.CodeDisplaced) || len(drafts) != 1 || drafts[0].Payload != (card.WorkEnded{}) {
		t.Errorf("got %+v and %v", drafts, err)
	}
}
