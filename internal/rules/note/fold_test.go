package note

import (
	"slices"
	"testing"

	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/rules/event/eventtest"
	"github.com/dipper/dipper/internal/rules/fingerprint"
)

func foldOf(t *testing.T, payloads ...event.Payload) Note {
	t.Helper()
	return eventtest.Fold(t, eventtest.Log{}.Write(t, "agent", "note:n", payloads...), (*Note).Apply)
}

func TestAQuestionIsOpenUntilItIsAnsweredOrWithdrawn(t *testing.T) {
	asked := Added{Kind: Question, Text: "Which?"}
	if !foldOf(t, asked).Open() {
		t.Error("a new question is not open")
	}
	for _, end := range []event.Payload{Answered{Text: "This"}, Retracted{}, Superseded{By: "m"}} {
		if foldOf(t, asked, end).Open() {
			t.Errorf("it is open after %s", end.EventType())
		}
	}
}

func TestTheSameAnswerTwiceIsKeptOnce(t *testing.T) {
	n := foldOf(t, Added{Kind: Question, Text: "Which?"}, Answered{Text: "This"}, Answered{Text: "This"}, Answered{Text: "That"})
	if len(n.Answers) != 2 || !n.Live() {
		t.Errorf("got %+v", n)
	}
}

func TestConfirmingMovesANoteToItsNewPaths(t *testing.T) {
	n := foldOf(t, Added{Kind: Decision, Text: "T", Paths: []string{"old.go"}}, Confirmed{Anchor: fingerprint.Fingerprint{Paths: []string{"new.go"}}})
	if !slices.Equal(n.Paths, []string{"new.go"}) || n.Confirmed.Actor != "agent" {
		t.Errorf("got %+v", n)
	}
}

func TestAnEventOfALaterVersionIsReportedAndChangesNothing(t *testing.T) {
	n := foldOf(t, Added{Kind: Decision, Text: "T"})
	if err := n.Apply(event.Event{Type: "note-sung", Subject: "note:n"}, event.SawAll); err == nil || n.Text != "T" {
		t.Errorf("got %v and %+v", err, n)
	}
}
