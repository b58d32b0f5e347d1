package event

import (
	"fmt"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// history draws events of one subject, each following some earlier ones, with
// all that each one's writer had seen.
func history(t *rapid.T) ([]Event, map[string]map[string]bool) {
	var events []Event
	seen := map[string]map[string]bool{}
	for i := range rapid.IntRange(1, 30).Draw(t, "events") {
		e := Event{ID: fmt.Sprintf("%d-%d", rapid.IntRange(0, 9).Draw(t, "id"), i), Clock: 1}
		seen[e.ID] = map[string]bool{}
		for range rapid.IntRange(0, min(i, 3)).Draw(t, "parents") {
			parent := rapid.SampledFrom(events).Draw(t, "parent")
			e.After = append(e.After, parent.ID)
			e.Clock = max(e.Clock, parent.Clock+1)
			seen[e.ID][parent.ID] = true
			for id := range seen[parent.ID] {
				seen[e.ID][id] = true
			}
		}
		events = append(events, e)
	}
	return events, seen
}

func TestReplayTellsExactlyWhatEachWriterHadSeen(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		events, seen := history(t)
		heads := Replay(rapid.Permutation(events).Draw(t, "arrival"), func(e Event, saw Saw) {
			for _, other := range events {
				if saw(other.ID) != seen[e.ID][other.ID] {
					t.Fatalf("%s saw %s: %v", e.ID, other.ID, saw(other.ID))
				}
			}
		})
		for _, e := range events {
			followed := slices.ContainsFunc(events, func(later Event) bool { return seen[later.ID][e.ID] })
			if slices.Contains(heads, e.ID) == followed {
				t.Fatalf("heads are %v, and %s is followed: %v", heads, e.ID, followed)
			}
		}
	})
}

func TestARegisterKeepsExactlyTheWritesThatNobodyReplaced(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		events, _ := history(t)
		var r Register[string]
		heads := Replay(rapid.Permutation(events).Draw(t, "arrival"), func(e Event, saw Saw) { r.Set(e, saw, e.ID) })
		var kept []string
		for _, w := range r {
			kept = append(kept, w.Value)
		}
		if !slices.Equal(kept, heads) || r.Conflicted() != (len(heads) > 1) {
			t.Fatalf("kept %v of the heads %v", kept, heads)
		}
	})
}

func TestAConcurrentAdditionOutlastsARemoval(t *testing.T) {
	changes := map[string]*ListChange{
		"base":   {Add: []string{"a", "b"}},
		"remove": {Remove: []string{"a", "b"}},
		"add":    {Add: []string{"a", "c"}},
	}
	var l List
	Replay([]Event{
		{ID: "remove", Clock: 2, After: []string{"base"}}, {ID: "add", Clock: 2, After: []string{"base"}}, {ID: "base", Clock: 1},
	}, func(e Event, saw Saw) { l.Apply(e, saw, changes[e.ID]) })
	if got := l.Values(); !slices.Equal(got, []string{"a", "c"}) {
		t.Fatalf("the list is %v", got)
	}
}

func TestChangeToReachesAnyList(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var l List
		for i := range 4 {
			want := rapid.SliceOf(rapid.SampledFrom([]string{"a", "b", "c", "d", "e"})).Draw(t, "list")
			l.Apply(Event{ID: fmt.Sprint(i)}, SawAll, l.ChangeTo(want))
			if !slices.Equal(l.Values(), Distinct(want)) {
				t.Fatalf("the list is %v, not %v", l.Values(), want)
			}
		}
	})
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(`{"id":"a","type":"t","subject":"card:b","actor":"x","time":"2026-01-02T03:04:05Z","clock":1,"after":["c"],"data":{}}`))
	f.Add([]byte(`{"id":"a","type":"t","subject":"card","clock":9007199254740993}`))
	f.Add([]byte(`{"id":"a","type":"t","subject":"card:b","time":"2025-01-01T00:00:00+24:00","clock":1}`))
	f.Fuzz(func(t *testing.T, line []byte) {
		e, err := Parse(line)
		if err != nil {
			return
		}
		if e.ID == "" || e.Subject.ID() == "" || e.Clock < 1 {
			t.Fatalf("accepted %+v", e)
		}
		// Whatever is accepted can be shown again, and means the same then.
		again, err := Marshal(e)
		if err != nil {
			t.Fatal(err)
		}
		back, err := Parse(again)
		if err != nil || Compare(e, back) != 0 || !e.Time.Equal(back.Time) || !reflect.DeepEqual(Distinct(e.After), Distinct(back.After)) {
			t.Fatalf("%s came back as %+v: %v", again, back, err)
		}
	})
}
