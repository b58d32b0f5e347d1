package index

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/rules/library"
	"github.com/dipper/dipper/internal/rules/note"
	"github.com/dipper/dipper/internal/store/gitstore"
)

// randomHistory returns what three writers might write who now and then hear
// from each other. They check no rules, so it has conflicts and cycles.
func randomHistory(t *testing.T, r *rand.Rand) []event.Event {
	t.Helper()
	var all []event.Event
	known := make([][]event.Event, 3)
	for i := range 70 {
		w := r.IntN(len(known))
		if r.IntN(4) == 0 {
			known[w] = append(known[w], known[r.IntN(len(known))]...)
			slices.SortFunc(known[w], event.Compare)
			known[w] = slices.CompactFunc(known[w], func(a, b event.Event) bool { return a.ID == b.ID })
		}
		d := randomDraft(r)
		e := event.Event{
			ID: fmt.Sprintf("%04x%d", r.IntN(1<<16), i), Type: d.Payload.EventType(), Subject: d.Subject, Card: d.Card,
			Actor: fmt.Sprint("writer", w), Work: fmt.Sprint("work", w), Time: time.Unix(r.Int64N(1e9), 0).UTC(), Clock: 1,
			After: event.Replay(about(known[w], d.Subject), func(event.Event, event.Saw) {}),
		}
		for _, earlier := range known[w] {
			e.Clock = max(e.Clock, earlier.Clock+1)
		}
		var err error
		e.Data, err = event.Marshal(d.Payload)
		if err != nil {
			t.Fatal(err)
		}
		if r.IntN(25) == 0 {
			e.Type = "from-the-future"
		}
		known[w] = append(known[w], e)
		all = append(all, e)
	}
	return all
}

func about(events []event.Event, s event.Subject) []event.Event {
	return slices.DeleteFunc(slices.Clone(events), func(e event.Event) bool { return e.Subject != s })
}

func randomDraft(r *rand.Rand) event.Draft {
	id := func() string { return fmt.Sprint("c", r.IntN(8)) }
	word := func() string { return []string{"red", "green", "blue"}[r.IntN(3)] }
	c := card.Card{ID: id()}
	n := note.Note{ID: fmt.Sprint("n", r.IntN(4)), Kind: note.Question, Text: word()}
	queue := event.About(card.QueueKind, card.QueueID)
	status := card.Status(card.Done.Choices()[r.IntN(5)])
	drafts := []event.Draft{
		c.Draft(card.Created{Content: card.Content{Title: word(), Priority: r.IntN(5), Labels: []string{word()}}}),
		c.Draft(card.Updated{Title: new(word()), Aliases: &event.ListChange{Add: []string{word()}, Remove: []string{word()}}}),
		c.Draft(card.Updated{Parent: new(id())}),
		c.Draft(card.Updated{Parent: new("")}),
		c.Draft(card.Updated{DependsOn: &event.ListChange{Add: []string{id()}}}),
		c.Draft(card.Updated{DependsOn: &event.ListChange{Remove: []string{id(), id(), id()}}}),
		c.Draft(card.StatusChanged{Status: status}),
		c.Draft(card.StatusChanged{Status: card.Done}),
		c.Draft(card.StatusChanged{Status: card.Planned}),
		c.Draft(card.Retired{Reason: word()}),
		c.Draft(card.Restored{}),
		c.Draft(card.WorkStarted{Place: word()}),
		c.Draft(card.WorkEnded{}),
		n.Add(),
		n.Draft(note.Answered{Text: word()}),
		n.Draft(note.Retracted{}),
		{Subject: event.About(library.SubjectKind, word()), Payload: library.Put{Text: word()}},
		{Subject: queue, Payload: card.QueueSet{Cards: []string{id(), id()}}},
		{Subject: queue, Payload: card.QueueAdded{Cards: []string{id()}}},
	}
	return drafts[r.IntN(len(drafts))]
}

// deliver appends events to a new store in random batches, and has its index
// catch up after each.
func deliver(t *testing.T, r *rand.Rand, events []event.Event) *Index {
	t.Helper()
	dir := t.TempDir()
	store, err := gitstore.Create(t.Context(), filepath.Join(dir, "store.git"), "project", time.Now())
	must(t, err)
	x := New(filepath.Join(dir, "index"), store)
	t.Cleanup(func() {
		x.Close()
		store.Close()
	})
	for len(events) > 0 {
		n := min(len(events), 1+r.IntN(2)*r.IntN(12))
		appendEvents(t, x, events[:n], r.IntN(2) == 0)
		events = events[n:]
		// Read would hide a fault by rebuilding.
		must(t, x.read(t.Context(), func(*View) error { return nil }))
	}
	return x
}

// appendEvents stores events in one commit. With follow, the index is told of it.
func appendEvents(t *testing.T, x *Index, events []event.Event, follow bool) {
	t.Helper()
	must(t, x.store.Write(t.Context(), func(w *gitstore.Writer) error {
		pending, err := w.Prepare(t.Context(), linesOf(t, events), "test", time.Now())
		must(t, err)
		if !follow || x.db == nil {
			return pending.Publish(t.Context())
		}
		if !x.Follow(t.Context(), pending, func() error { return pending.Publish(t.Context()) }) {
			t.Fatal("the index did not follow")
		}
		return nil
	}))
}

func linesOf(t *testing.T, events []event.Event) []event.Encoded {
	t.Helper()
	lines := make([]event.Encoded, len(events))
	for i, e := range events {
		data, err := event.Marshal(e)
		must(t, err)
		lines[i] = event.Encoded{Clock: e.Clock, JSON: data}
	}
	return lines
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// dump writes all that the index answers, apart from where events lie.
func dump(t *testing.T, x *Index) string {
	t.Helper()
	var lines []string
	must(t, x.read(t.Context(), func(v *View) error {
		lines = append(lines, v.Revision(), fmt.Sprint(v.meta.clock), string(encode(v, v.Inbox(Page{}))))
		for _, c := range v.ListCards(CardFilter{Retired: true}, Page{}) {
			lines = append(lines, string(encode(v, c)))
		}
		checkTotals(t, v)
		for _, query := range []string{
			"SELECT kind || id || card || tag || clock || heads || coalesce(state, '') FROM subjects ORDER BY 1",
			"SELECT key || keys.clock || id FROM keys JOIN subjects USING (sid) ORDER BY 1",
			"SELECT subject || message FROM problems ORDER BY 1",
		} {
			lines = append(lines, column[string](v, query)...)
		}
		for _, word := range []string{"red", "green", "blue"} {
			hits, _ := v.Search(word, "", Page{})
			slices.SortFunc(hits, func(a, b Hit) int { return cmp.Compare(a.Subject, b.Subject) })
			for _, h := range hits {
				h.Row = 0 // It depends on the order of arrival.
				lines = append(lines, fmt.Sprint(h))
			}
		}
		return nil
	}))
	return strings.Join(lines, "\n")
}

// checkTotals compares the totals that are kept with the rows that they count.
func checkTotals(t *testing.T, v *View) {
	t.Helper()
	for _, f := range []CardFilter{{}, {Retired: true}, {Ready: true}, {Unfinished: true}, {Status: card.Review}, {Status: card.Done, Retired: true}} {
		if total, listed := v.CountCards(f), len(v.ListCards(f, Page{})); total != listed {
			t.Errorf("%+v counts %d cards and lists %d", f, total, listed)
		}
	}
	if listed := slices.DeleteFunc(v.Inbox(Page{}), func(w Waiting) bool { return w.Settled }); v.CountWaiting() != len(listed) {
		t.Errorf("the inbox counts %d and lists %d", v.CountWaiting(), len(listed))
	}
}

func TestAnyOrderOfArrivalEqualsAFreshFold(t *testing.T) {
	for seed := range uint64(20) {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			t.Parallel()
			r := rand.New(rand.NewPCG(seed, 0))
			events := randomHistory(t, r)
			inOrder := deliver(t, r, events)
			want := dump(t, inOrder)

			// Some events arrive twice, as they do from a store that was copied.
			shuffled := append(slices.Clone(events), events[:5]...)
			r.Shuffle(len(shuffled), func(i, j int) { shuffled[i], shuffled[j] = shuffled[j], shuffled[i] })
			x := deliver(t, r, shuffled)
			if got := dump(t, x); got != want {
				t.Fatalf("shuffled:\n%s\n\nin order:\n%s", got, want)
			}
			must(t, x.Discard(t.Context()))
			if got := dump(t, x); got != want {
				t.Fatalf("rebuilt:\n%s\n\ncaught up:\n%s", got, want)
			}
			must(t, inOrder.read(t.Context(), func(v *View) error { return compareWithPlainFold(v, events) }))
		})
	}
}

// Many projects' worth of events at once go by other ways than a few do: several
// batches, many rows to a statement, and the whole graph in memory.
func TestALargeUpdateEqualsManySmallOnes(t *testing.T) {
	t.Parallel()
	r := rand.New(rand.NewPCG(3, 0))
	var events []event.Event
	var histories [][]event.Event
	for i := range 12 {
		history := randomHistory(t, r)
		apart := strings.NewReplacer(`"c0"`, fmt.Sprintf(`"c0-%d"`, i), `"c1"`, fmt.Sprintf(`"c1-%d"`, i), `"c2"`, fmt.Sprintf(`"c2-%d"`, i))
		for j := range history {
			e := &history[j]
			if slices.Contains([]string{"c0", "c1", "c2"}, e.Subject.ID()) {
				e.Card = fmt.Sprint(e.Card, "-", i)
				e.Subject = event.About(card.SubjectKind, e.Card)
			}
			e.Data = []byte(apart.Replace(string(e.Data)))
			e.Actor += strings.Repeat(" ", 1500)
		}
		histories = append(histories, history)
		events = append(events, history...)
	}
	few := deliver(t, r, histories[0])
	for chunk := range slices.Chunk(events[len(histories[0]):], 4) {
		appendEvents(t, few, chunk, true)
	}
	many := deliver(t, r, histories[0])
	appendEvents(t, many, append(events, events[100:200]...), true)
	if got, want := dump(t, many), dump(t, few); got != want {
		t.Fatalf("at once:\n%s\n\na few at a time:\n%s", got, want)
	}
	must(t, many.read(t.Context(), func(v *View) error { return compareWithPlainFold(v, events) }))
}

// compareWithPlainFold works out each card and its readiness with no index.
func compareWithPlainFold(v *View, events []event.Event) error {
	folded := map[string]card.Card{}
	for _, e := range events {
		var c card.Card
		event.Replay(about(events, event.About(card.SubjectKind, e.Card)), func(e event.Event, saw event.Saw) { _ = c.Apply(e, saw) })
		if c.ID != "" {
			folded[c.ID] = c
		}
	}
	for id, c := range folded {
		ready := c.Status() == card.Planned && !c.IsRetired()
		for _, other := range folded {
			ready = ready && (other.Parent.Value() != id || other.Status() == card.Done || other.IsRetired())
		}
		for up, steps := c, 0; up.ID != "" && steps <= len(folded); up, steps = folded[up.Parent.Value()], steps+1 {
			for _, dep := range up.DependsOn.Values() {
				ready = ready && folded[dep].Status() == card.Done
			}
		}
		got, _ := v.Card(id)
		have, _ := json.Marshal(got.Card)
		want, _ := json.Marshal(c)
		if string(have) != string(want) || got.Ready != ready || v.OnCycle(id) != (card.Cycle(v.Graph(), id) != nil) {
			return fmt.Errorf("the index has %s (ready: %v), and a plain fold %s (ready: %v)", have, got.Ready, want, ready)
		}
	}
	return nil
}

func TestCommonWordsPageThroughEveryMatchTitlesFirst(t *testing.T) {
	var events []event.Event
	for i := range mostRanked + 50 {
		content := card.Content{Title: "other", Purpose: "common"}
		if i < 5 {
			content.Title = "common"
		}
		data, err := event.Marshal(card.Created{Content: content})
		must(t, err)
		id := fmt.Sprint("c", i)
		events = append(events, event.Event{ID: id, Type: "card-created", Subject: event.About("card", id), Clock: int64(i + 1), Data: data})
	}
	x := deliver(t, nil, nil)
	appendEvents(t, x, events, false)
	must(t, x.Read(t.Context(), func(v *View) error {
		found := map[string]bool{}
		for offset := 0; offset < len(events); offset += 2000 {
			hits, total := v.Search("common", "card", Page{Limit: 2000, Offset: offset})
			for i, h := range hits {
				found[h.Card] = true
				if total != len(events) || (h.Title == "common") != (offset+i < 5) {
					t.Errorf("hit %d of %d is %+v", offset+i, total, h)
				}
			}
		}
		if len(found) != len(events) {
			t.Errorf("paged through %d of %d", len(found), len(events))
		}
		return nil
	}))
}

func TestAWordFindsItsFormsAndTheWordsThatItBegins(t *testing.T) {
	var events []event.Event
	for i, title := range []string{"caching", "limit", "limitless", "größenwahn"} {
		data, err := event.Marshal(card.Created{Content: card.Content{Title: title}})
		must(t, err)
		id := fmt.Sprint("c", i)
		events = append(events, event.Event{ID: id, Type: "card-created", Subject: event.About("card", id), Clock: int64(i + 1), Data: data})
	}
	must(t, deliver(t, rand.New(rand.NewPCG(1, 1)), events).Read(t.Context(), func(v *View) error {
		for query, want := range map[string]string{
			"cached": "caching", "cach": "caching", "cac": "caching", "ca": "",
			"limit": "limit limitless", "limitl": "limitless", "limited": "limit", "größe": "größenwahn", "limitx": "",
		} {
			hits, total := v.Search(query, "", Page{})
			var titles []string
			for _, h := range hits {
				titles = append(titles, h.Title)
			}
			slices.Sort(titles)
			if strings.Join(titles, " ") != want || total != len(titles) {
				t.Errorf("%s finds %q (%d), want %q", query, titles, total, want)
			}
		}
		return nil
	}))
}

func TestTwinCallsignsAreReportedAndNeverGuessed(t *testing.T) {
	owners := map[string]string{}
	var twins []string
	for i := 0; twins == nil; i++ {
		id := fmt.Sprint("c", i)
		if other, taken := owners[card.Callsign(id)]; taken {
			twins = []string{other, id}
		}
		owners[card.Callsign(id)] = id
	}
	var events []event.Event
	for _, id := range twins {
		events = append(events, event.Event{ID: id, Type: "card-created", Subject: event.About("card", id), Card: id, Clock: 1})
	}
	must(t, deliver(t, rand.New(rand.NewPCG(1, 1)), events).Read(t.Context(), func(v *View) error {
		if _, problems := v.Problems(Page{}); problems != 2 || len(v.Named(card.Callsign(twins[0]), 10)) != 2 {
			t.Errorf("%d problems for the twins %v", problems, twins)
		}
		return nil
	}))
}
