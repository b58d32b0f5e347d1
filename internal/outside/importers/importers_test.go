package importers

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/dipper/dipper/internal/base/input"
	"github.com/dipper/dipper/internal/base/secret"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/rules/ledger"
	"github.com/dipper/dipper/internal/rules/library"
	"github.com/dipper/dipper/internal/rules/note"
)

// A folded is a project in memory, folded by the real rules.
type folded struct {
	cards     map[string]*card.Card
	notes     map[string]*note.Note
	documents map[string]*library.Document
	ledgers   map[string]*ledger.Ledger
	heads     map[event.Subject][]string
	ids       map[string]bool
}

func newFolded() *folded {
	return &folded{
		map[string]*card.Card{}, map[string]*note.Note{}, map[string]*library.Document{}, map[string]*ledger.Ledger{},
		map[event.Subject][]string{}, map[string]bool{},
	}
}

func get[S any](states map[string]*S, id string) (s S, ok bool) {
	if states[id] == nil {
		return s, false
	}
	return *states[id], true
}

func state[S any](states map[string]*S, id string) *S {
	if states[id] == nil {
		states[id] = new(S)
	}
	return states[id]
}

func (f *folded) ID() string                                  { return "project" }
func (f *folded) Card(id string) (card.Card, bool)            { return get(f.cards, id) }
func (f *folded) Note(id string) (note.Note, bool)            { return get(f.notes, id) }
func (f *folded) Document(id string) (library.Document, bool) { return get(f.documents, id) }
func (f *folded) Heads(s event.Subject) []string              { return f.heads[s] }
func (f *folded) Graph() card.Graph                           { return f }

func (f *folded) Ledgers() (all []ledger.Ledger) {
	for _, l := range f.ledgers {
		all = append(all, *l)
	}
	return all
}

func (f *folded) Node(id string) card.Node {
	if c, ok := f.Card(id); ok {
		return c.Node()
	}
	return card.Node{}
}

func (f *folded) Children(id string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(f.cards)), func(child string) bool { return f.cards[child].Parent.Value() != id })
}

type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

func (f *folded) write(t failer, drafts ...event.Draft) {
	t.Helper()
	for _, d := range drafts {
		if d.ID == "" {
			d.ID = fmt.Sprint("local", len(f.ids))
		}
		data, err := event.Marshal(d.Payload)
		e := event.Event{ID: d.ID, Type: d.Payload.EventType(), Subject: d.Subject, Card: d.Card, Actor: d.Actor, Time: d.Time, Clock: 1, Data: data}
		line, lineErr := event.Marshal(e)
		if _, parseErr := event.Parse(line); err != nil || lineErr != nil || parseErr != nil || f.ids[d.ID] {
			t.Fatalf("%s is repeated, or cannot be stored: %v, %v, %v", line, err, lineErr, parseErr)
		}
		f.ids[d.ID], f.heads[d.Subject] = true, []string{d.ID}
		switch id := d.Subject.ID(); d.Subject.Kind() {
		case card.SubjectKind:
			err = state(f.cards, id).Apply(e, event.SawAll)
		case note.SubjectKind:
			err = state(f.notes, id).Apply(e, event.SawAll)
		case library.SubjectKind:
			if _, err = library.Name(id); err == nil {
				err = state(f.documents, id).Apply(e, event.SawAll)
			}
		default:
			err = state(f.ledgers, id).Apply(e, event.SawAll)
		}
		if err != nil {
			t.Fatalf("%s does not fold: %v", line, err)
		}
	}
}

// bring imports s, and holds the import to what every one must meet.
func (f *folded) bring(t failer, s *Source) Report {
	t.Helper()
	drafts, r := s.Plan(f, func(int, int) {})
	f.write(t, drafts...)
	if r.Read != r.Created+r.Updated+r.Unchanged+len(r.Skipped) {
		t.Fatalf("the report does not add up: %+v", r)
	}
	if again, _ := s.Plan(f, func(int, int) {}); len(again) > 0 {
		t.Fatalf("importing again writes %+v", again)
	}
	if cyclic := card.Cyclic(f, slices.Collect(maps.Keys(f.cards))...); len(cyclic) > 0 {
		t.Fatalf("%d cards lie on a cycle", len(cyclic))
	}
	for _, c := range f.cards {
		content := c.Content()
		missing := slices.ContainsFunc(append(content.DependsOn, content.Parent), func(id string) bool { return id != "" && f.cards[id] == nil })
		if len(content.Problems()) > 0 || missing || len(content.Checks) > 0 || len(content.Purpose) > input.MaxText ||
			utf8.RuneCountInString(content.Title) > input.MaxTitle {
			t.Fatalf("no command could have made %+v: %v", content, content.Problems())
		}
	}
	return r
}

func (f *folded) named(t failer, alias string) card.Card {
	t.Helper()
	for _, c := range f.cards {
		if slices.Contains(c.Aliases.Values(), alias) {
			return *c
		}
	}
	t.Fatalf("no card answers to %s", alias)
	return card.Card{}
}

func (f *folded) liveNotes() (texts []string) {
	for _, n := range f.notes {
		if n.Live() {
			texts = append(texts, n.Text)
		}
	}
	slices.Sort(texts)
	return texts
}

func parse(tb testing.TB, format Format, data string) (*Source, error) {
	tb.Helper()
	c, err := Read(tb.Context(), Request{Path: "-", Dir: "/no/such/folder", Stdin: strings.NewReader(data), Format: format})
	return c.Source, err
}

func mustParse(tb testing.TB, format Format, data string) *Source {
	tb.Helper()
	s, err := parse(tb, format, data)
	if err != nil || len(s.Bad) > 0 {
		tb.Fatalf("%.200s: %v, %+v", data, err, s)
	}
	return s
}

func kinds(r Report) string {
	return strings.Join(event.Distinct(slices.Sorted(func(yield func(string) bool) {
		for _, w := range r.Warnings {
			yield(w.Kind)
		}
	})), " ")
}

func TestCriteriaBecomeAList(t *testing.T) {
	for given, want := range map[string][]string{
		"It works":                          {"It works"},
		"One\nTwo\n\nThree":                 {"One", "Two", "Three"},
		"- [ ] #1 One\n- [x] #2 #3 is gone": {"One", "#3 is gone"},
		"1. One\n   goes on\n2) Two":        {"One\ngoes on", "Two"},
		"All of:\n* One\n  * Inner\n\nDone": {"All of:", "One", "Inner", "Done"},
		"- Run\n  ```\n  - x\n  ```\n- Two": {"Run\n  ```\n  - x\n  ```", "Two"},
		"-\n- [ ]\n1.5 times as fast":       {"1.5 times as fast"},
	} {
		r := &record{}
		r.addCriteria(given)
		if !slices.Equal(r.content.Acceptance, want) {
			t.Errorf("%q gives %q", given, r.content.Acceptance)
		}
	}
}

func TestTextAroundCriteriaIsKeptAndIsNoCriterion(t *testing.T) {
	for given, around := range map[string]string{
		"### Core\n- One\n### Docs\n- Two\n\n---":         "### Core\n### Docs\n---",
		"When it ships:\n- [ ] One\n[x] Two\n\nAsk first": "When it ships:\nAsk first",
	} {
		r := &record{}
		r.addCriteria(given)
		if !slices.Equal(r.content.Acceptance, []string{"One", "Two"}) || r.content.Extra["about the criteria"] != around {
			t.Errorf("%q gives %q and %q", given, r.content.Acceptance, r.content.Extra)
		}
	}
}

func TestSectionsFollowMarkersAndNotCode(t *testing.T) {
	const ac = "## Acceptance Criteria\n<!-- AC:BEGIN -->\n- real\n<!-- AC:END -->"
	for given, want := range map[string][]section{
		"Lead\n## Description\nText\n### Deeper": {{"", "Lead"}, {"Description", "Text\n### Deeper"}},
		"<!-- SECTION:PLAN:BEGIN -->\n## Notes\n<!-- SECTION:PLAN:BEGIN -->\nx\n<!-- SECTION:PLAN:END -->\ny\n<!-- SECTION:PLAN:END -->": {
			{"PLAN", "## Notes\nx\ny"},
		},
		"```\n" + ac + "\n```\n" + ac:                      {{"", "```\n" + ac + "\n```"}, {"AC", "- real"}},
		"```go\nnever closed\n" + ac:                       {{"", "```go\nnever closed"}, {"AC", "- real"}},
		"<!-- SECTION:NOTES:BEGIN -->\nnever ended\n" + ac: {{"NOTES", "never ended"}, {"AC", "- real"}},
	} {
		if got := splitSections(given); !slices.Equal(got, want) {
			t.Errorf("%q gives %q", given, got)
		}
	}
}

func TestCommentsKeepTheirAuthors(t *testing.T) {
	got := splitComments("author: @a\ncreated: 2026-01-02\n---\nAbove\n---\nBelow\n---\n\ncreated: 2026-01-03\n\n---\n\nSecond\n\n---")
	if want := []comment{{"@a", "2026-01-02", "Above\n---\nBelow"}, {"", "2026-01-03", "Second"}}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestResavedFilesReadAsTheCleanOnes(t *testing.T) {
	const (
		beads = "{\"_type\":\"issue\",\"id\":\"a\",\"title\":\"A\",\"created_at\":\"2026-01-02T03:04:05Z\"}\n{\"id\":\"b\",\"title\":\"B\"}\n"
		tasks = `{"master":{"tasks":[{"id":1,"title":"A","subtasks":[{"id":2,"title":"B"}]}]}}`
		task  = "---\nid: task-1\ntitle: A\n---\n## Acceptance Criteria\n- [ ] #1 One\n"
	)
	with := func(clean string, pairs ...string) [2]string {
		return [2]string{clean, strings.NewReplacer(pairs...).Replace(clean)}
	}
	for name, forms := range map[string][2]string{
		"CR":                 with(beads, "\n", "\r"),
		"joined files":       with(beads, "{", "\ufeff{"),
		"letter case":        with(beads, "issue", "Issue", "created_at", "CreatedAt"),
		"another zone":       with(beads, "T03:04:05Z", " 04:04:05+01:00"),
		"spread by jq":       with(beads, "{", "{\n  ", ",", ",\n  ", "}", "\n}"),
		"a list":             {beads, "[" + strings.ReplaceAll(beads, "\n", ",") + "]"},
		"fence and comment":  {beads, "```jsonl\n# exported today\n" + beads + "```\n"},
		"numbers with point": with(tasks, `:1,`, `:1.0,`, `:2,`, `:2.0,`),
		"JSON with comments": with(tasks, `"A",`, `"A", /* why */`, `"B"}`, `"B",}`),
		"fence":              {tasks, "```json\n" + tasks + "\n```"},
		"no-break spaces":    with(task, "## ", "##\u00a0", "- [ ] #1 ", "-\u00a0[ ]\u00a0#1\u00a0"),
		"CRLF and a mark":    {task, "\ufeff" + strings.ReplaceAll(task, "\n", "\r\n")},
	} {
		var events [2][]event.Draft
		for i, form := range forms {
			events[i], _ = mustParse(t, "", form).Plan(newFolded(), func(int, int) {})
		}
		if len(events[0]) < 2 || !reflect.DeepEqual(events[0], events[1]) {
			t.Errorf("%s: got %+v, want %+v", name, events[1], events[0])
		}
	}
}

// Ids and versions are part of the stored format. The ledger's event holds the version, so its id pins that too.
func TestDerivedIDsNeverChange(t *testing.T) {
	drafts, _ := mustParse(t, Beads, `{"id":"a","title":"A","status":"closed","labels":["x"],"owner":"o","notes":"N","created_at":"2026-01-02T03:04:05Z"}`).
		Plan(newFolded(), func(int, int) {})
	var got []string
	for _, d := range drafts {
		got = append(got, d.Subject.ID()[:8]+"/"+d.ID[:8])
	}
	if want := "28561700/2adc8980 59c6a76f/3560b5a7 28561700/34662479 beads-12/1a653f2e"; strings.Join(got, " ") != want {
		t.Errorf("got %s", got)
	}
}

func TestLongTextsArriveWhole(t *testing.T) {
	long := strings.Repeat("ünï\n", input.MaxText/4) + "end"
	quoted, _ := json.Marshal(long)
	f := newFolded()
	r := f.bring(t, mustParse(t, Beads, fmt.Sprintf(`{"id":"a","title":%q,"description":%s}`, strings.Repeat("é", 501), quoted)))
	size := len(strings.Join(f.liveNotes(), ""))
	if c := f.named(t, "a").Content(); kinds(r) != "long-text long-title" || size != len("The whole description: "+long) || len(c.Extra["full title"]) != 1002 {
		t.Errorf("warned of %s, and kept %d of %d bytes", kinds(r), size, len(long))
	}
}

func TestNoSecretIsStoredOrReported(t *testing.T) {
	token := "ghp_" + strings.Repeat("a1", 18)
	for format, data := range map[Format]string{
		Beads: `{"id":"T","title":"T","status":"T","priority":"T","labels":["T"],"notes":"T","T":{"T":"T"},"created_by":"T","created_at":"T",` +
			`"comments":[{"author":"T","text":"T"}],"dependencies":[{"depends_on_id":"T","type":"blocks"},{"depends_on_id":"T","type":"parent-child"}]}` +
			"\n" + `{"_type":"memory","key":"T","value":"T"}`,
		TaskMaster: `{"T":{"tasks":[{"id":"T","title":"T","details":"T","dependencies":["T.1"]}],"metadata":{"description":"T"}}}`,
		Backlog:    "---\nid: T\ntitle: T\nmodified_files: [T]\ndependencies: [x T]\n---\n## T\nT\n## acceptance criteria\n- T\n",
	} {
		drafts, r := mustParse(t, format, strings.ReplaceAll(data, "T", token)).Plan(newFolded(), func(int, int) {})
		all, err := json.Marshal([]any{drafts, r})
		if err != nil || strings.Contains(string(all), token) || !strings.Contains(string(all), secret.Masked) || !strings.Contains(kinds(r), warnSecret) {
			t.Errorf("%s: %s, %v", format, all, err)
		}
	}
}

func TestARewrittenTextSupersedesItsNote(t *testing.T) {
	f := newFolded()
	for day, text := range []string{"first", "second", "first", "second"} {
		f.bring(t, mustParse(t, Beads, fmt.Sprintf(`{"id":"a","title":"A","notes":%q,"updated_at":"2026-01-%02d"}`, text, day+1)))
		if got := f.liveNotes(); !slices.Equal(got, []string{"Notes: " + text}) || len(f.notes) != day+1 {
			t.Errorf("on day %d, %q are live of %d", day+1, got, len(f.notes))
		}
	}
}

func TestASourceWithoutTimesIsNotReverted(t *testing.T) {
	f := newFolded()
	for _, status := range []string{"pending", "done", "pending"} {
		f.bring(t, mustParse(t, TaskMaster, `{"tasks":[{"id":1,"title":"A","status":"`+status+`"}]}`))
	}
	if got := f.named(t, "1").Status(); got != card.Done {
		t.Errorf("the card is %s", got)
	}
}

func TestALinkIsMadeOnceItsTargetArrives(t *testing.T) {
	const first, second = `{"id":"a","title":"A","dependencies":["b"]}`, `{"id":"b","title":"B"}`
	f := newFolded()
	for _, file := range []string{first, second, first} {
		f.bring(t, mustParse(t, Beads, file))
	}
	if c := f.named(t, "a").Content(); !slices.Equal(c.DependsOn, []string{f.named(t, "b").ID}) || len(c.Extra) > 0 {
		t.Errorf("got %+v", c)
	}
}

func TestOneLongCycleLosesOneLink(t *testing.T) {
	const n = 3000
	var file strings.Builder
	for i := range n {
		fmt.Fprintf(&file, `{"id":"%d","title":"A","dependencies":["%d"]}`+"\n", i, (i+1)%n)
	}
	if _, r := mustParse(t, Beads, file.String()).Plan(newFolded(), func(int, int) {}); len(r.Warnings) != 1 || kinds(r) != warnCycle {
		t.Errorf("got %d warnings of %s", len(r.Warnings), kinds(r))
	}
}

// bring checks that no cycle is left. A link may go only if it lay on one, and then with a warning.
func TestOnlyLinksOnACycleAreCut(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		n := rapid.IntRange(1, 12).Draw(rt, "cards")
		id := rapid.Map(rapid.IntRange(0, n-1), strconv.Itoa)
		whole := card.NewPlan(noCards{})
		links := map[string]int{}
		var file strings.Builder
		for i := range n {
			c := card.Content{DependsOn: rapid.SliceOfNDistinct(id, 0, min(n, 2), rapid.ID).Draw(rt, "needs")}
			links[strconv.Itoa(i)] = len(c.DependsOn)
			if rapid.Bool().Draw(rt, "child") {
				c.Parent = id.Draw(rt, "parent")
				links[strconv.Itoa(i)]++
			}
			whole.Link(strconv.Itoa(i), c)
			needs, _ := json.Marshal(c.DependsOn)
			fmt.Fprintf(&file, `{"id":"%d","title":"A","parent":%q,"dependencies":%s}`+"\n", i, c.Parent, needs)
		}
		f := newFolded()
		for _, w := range f.bring(rt, mustParse(t, Beads, file.String())).Warnings {
			links[w.ID]--
			if w.Kind != warnCycle || card.Cycle(whole, w.ID) == nil {
				rt.Fatalf("it lay on no cycle: %+v", w)
			}
		}
		for name, want := range links {
			if c := f.named(rt, name).Node(); len(c.DependsOn)+min(1, len(c.Parent)) != want {
				rt.Fatalf("card %s has %+v, want %d links", name, c, want)
			}
		}
	})
}

func TestAnEpicThatWaitsForItsChildrenKeepsTheirOrder(t *testing.T) {
	const n = 200
	file := fmt.Sprintf(`{"id":"0","title":"Epic","dependencies":["%d"]}`+"\n"+`{"id":"1","title":"A","parent":"0"}`, n)
	for i := 2; i <= n; i++ {
		file += fmt.Sprintf("\n"+`{"id":"%d","title":"A","status":"closed","parent":"0","dependencies":["%d"]}`, i, i-1)
	}
	if r := newFolded().bring(t, mustParse(t, Beads, file)); len(r.Warnings) != 1 || !strings.Contains(r.Warnings[0].Message, "its own child") {
		t.Errorf("got %+v", r.Warnings)
	}
}

func TestALargeFileIsReportedInItsOwnOrder(t *testing.T) {
	var file strings.Builder
	var want []string
	for i := range 500 {
		fmt.Fprintf(&file, `{"id":"%d","title":"A","status":"odd"}`+"\n{broken\n", i)
		want = append(want, at("standard input", 2*i+1), at("standard input", 2*i+2))
	}
	s, _ := parse(t, Beads, file.String())
	var got []string
	for i, w := range s.warnings {
		got = append(got, w.Place, s.Bad[i].Place)
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

// Whatever the source and the user do in turn, each field ends as whoever changed
// it last left it, unless both did, and then the user's value stays.
func TestUpdatesMergeWithLocalEdits(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		f := newFolded()
		const n = 4
		var there, here [n]string
		var exports []*Source
		word := rapid.SampledFrom([]string{"x", "y", "z"})
		id := rapid.IntRange(0, n-1)
		for day := range rapid.IntRange(1, 5).Draw(rt, "exports") {
			var file strings.Builder
			for i := range n {
				title := word.Draw(rt, "title")
				fmt.Fprintf(&file, `{"id":"%d","title":%q,"status":%q,"updated_at":"2026-01-%02d","labels":[%q],"dependencies":["%d",{"id":"%d","type":"parent-child"}]}`+"\n",
					i, title, rapid.SampledFrom([]string{"open", "closed", "tombstone"}).Draw(rt, "status"), day+1, title, id.Draw(rt, "needs"), id.Draw(rt, "parent"))
				if here[i] == there[i] {
					here[i] = title
				}
				there[i] = title
			}
			exports = append(exports, mustParse(t, Beads, file.String()))
			f.bring(rt, exports[day])

			i := id.Draw(rt, "edited")
			title := word.Draw(rt, "local title")
			f.write(rt, f.named(rt, fmt.Sprint(i)).Draft(card.Updated{Title: &title, Labels: &event.ListChange{Add: []string{"local"}}}))
			here[i] = title
			if old, _ := rapid.SampledFrom(exports).Draw(rt, "older").Plan(f, func(int, int) {}); len(old) > 0 {
				rt.Fatalf("an older export writes %+v", old)
			}
			for j := range n {
				c := f.named(rt, fmt.Sprint(j)).Content()
				if c.Title != here[j] || !slices.Equal(event.Without(c.Labels, []string{"local"}), []string{there[j]}) || j == i && len(c.Labels) != 2 {
					rt.Fatalf("card %d has %q and %q; want %q and %q", j, c.Title, c.Labels, here[j], there[j])
				}
			}
		}
	})
}

func fuzzReader(f *testing.F, format Format, seeds ...string) {
	f.Helper()
	for _, seed := range seeds {
		f.Add(seed, seeds[0])
	}
	f.Fuzz(func(t *testing.T, first, second string) {
		project := newFolded()
		for _, data := range []string{first, second} {
			recognise([]byte(data))
			if s, err := parse(t, format, data); err == nil {
				project.bring(t, s)
			}
		}
	})
}

func FuzzBeads(f *testing.F) {
	fuzzReader(f, Beads,
		`{"id":"a","title":"A","status":"closed","created_at":"2026-01-02T03:04:05.678901-08:00","comments":[{"id":1,"text":"x"}],"dependencies":[{"depends_on_id":"b","type":"parent-child"}]}
{"id":"b","title":"B","acceptance_criteria":"- [x] one\n- two","dependencies":[{"depends_on_id":"a","type":"blocks"}]}
{"_type":"memory","key":"k","value":"v"}`,
		"[{\"id\":1,\"status\":\"tombstone\"},{\"id\":1,\"title\":\"D\",\"issue_type\":\"decision\"}]", "{\n\"id\":\"a\",\"title\":[1]\n}\n<<<<<<< HEAD\n")
}

func FuzzTaskMaster(f *testing.F) {
	fuzzReader(f, TaskMaster,
		`{"master":{"tasks":[{"id":1,"title":"A","dependencies":["1.1"],"subtasks":[{"id":1,"title":"B","dependencies":[2]},{"id":1,"status":"cancelled"}]}]}}`,
		`{"tasks":[{"id":"2","details":"a\n<info added on 2026-01-02T03:04:05Z>\nb\n</info added on 2026-01-02T03:04:05Z>c"}],"x":{"tasks":[3]}}`)
}

func FuzzBacklog(f *testing.F) {
	fuzzReader(f, Backlog,
		"---\nid: TASK-1.10\ntitle: A: b\nassignee: [@a, b]\ndependencies:\n  - task-1.10\ncreated_date: 2026-01-02\n---\n## Acceptance Criteria\n<!-- AC:BEGIN -->\n- [x] #1 a\n<!-- AC:END -->\n",
		"---\nid: &a 7\nx: {y: [*a]}\n---\n```\n## Comments\n```\n## Comments\nauthor: a\n---\nb\n---\n")
}

// Whatever is strict JSON reads as the standard library reads it.
func FuzzJSON(f *testing.F) {
	f.Add(`{"a":[{},[],"\u00e9\n",null,{"b":-1.5e3},"x"],"":{"c":true},"d":"é"}`)
	f.Fuzz(func(t *testing.T, data string) {
		v, err := parseJSON([]byte(data), 1)
		if !json.Valid([]byte(data)) || !utf8.ValidString(data) || strings.Count(data, "[")+strings.Count(data, "{") > input.MaxNesting {
			return
		}
		d := json.NewDecoder(strings.NewReader(data))
		d.UseNumber()
		var same func(value) bool
		same = func(v value) bool {
			switch token, _ := d.Token(); token := token.(type) {
			case json.Delim:
				for _, part := range v.parts {
					if v.form == object && !same(value{scalar: part.key}) || !same(part) {
						return false
					}
				}
				end, _ := d.Token()
				return v.form == list && end == json.Delim(']') || v.form == object && end == json.Delim('}')
			case json.Number:
				return v.scalar == strings.TrimSuffix(string(token), ".0")
			default:
				return token == nil && v.scalar == "" || v.scalar == fmt.Sprint(token)
			}
		}
		if err != nil || !same(v) {
			t.Fatalf("got %+v, %v", v, err)
		}
	})
}

func FuzzBackup(f *testing.F) {
	f.Add("{\"id\":\"a\",\"type\":\"project-created\",\"subject\":\"project:../x\",\"clock\":1}\n=======\n\n{}")
	f.Fuzz(func(t *testing.T, data string) {
		b := readBackup("file", []byte(data))
		for _, line := range b.Lines {
			if e, err := event.Parse(line.JSON); err != nil || e.Clock != line.Clock || !strings.Contains(data, string(line.JSON)) {
				t.Fatalf("%q is no line of the backup: %v", line.JSON, err)
			}
		}
		if strings.Trim(b.ProjectID, "0123456789abcdef-") != "" {
			t.Fatalf("%q cannot name a folder", b.ProjectID)
		}
	})
}
