// Package eventtest gives the tests of rules the events of one subject, as
// replicas write and merge them, with no store.
package eventtest

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/dipper/dipper/internal/rules/event"
)

// A Log is the events of one subject that one replica has.
type Log []event.Event

// Write returns the log with one more event for each payload. Each has seen all before it.
// Writing twice to one log makes two replicas that have not seen each other.
func (l Log) Write(t *testing.T, actor string, subject event.Subject, payloads ...event.Payload) Log {
	t.Helper()
	for _, p := range payloads {
		l = l.WriteDrafts(t, actor, event.Draft{Subject: subject, Payload: p})
	}
	return l
}

// WriteDrafts is Write for the drafts that a rule has returned.
func (l Log) WriteDrafts(t *testing.T, actor string, drafts ...event.Draft) Log {
	t.Helper()
	l = slices.Clone(l)
	for _, d := range drafts {
		data, err := event.Marshal(d.Payload)
		if err != nil {
			t.Fatal(err)
		}
		clock := int64(len(l) + 1)
		heads := event.Replay(l, func(event.Event, event.Saw) {})
		l = append(l, event.Event{
			ID: fmt.Sprint(actor, clock), Type: d.Payload.EventType(), Subject: d.Subject, Card: d.Card, Work: d.Work,
			Actor: actor, Time: time.Unix(clock, 0).UTC(), Clock: clock, After: heads, Data: data,
		})
	}
	return l
}

// Merge returns the events of both logs, as a sync leaves them.
func (l Log) Merge(other Log) Log {
	merged := slices.Clone(l)
	for _, e := range other {
		if !slices.ContainsFunc(l, func(have event.Event) bool { return have.ID == e.ID }) {
			merged = append(merged, e)
		}
	}
	return merged
}

// Fold returns the state that the log comes to. An event that apply refuses fails the test.
func Fold[S any](t *testing.T, l Log, apply func(*S, event.Event, event.Saw) error) S {
	t.Helper()
	var state S
	event.Replay(slices.Clone(l), func(e event.Event, saw event.Saw) {
		if err := apply(&state, e, saw); err != nil {
			t.Fatal(err)
		}
	})
	return state
}
