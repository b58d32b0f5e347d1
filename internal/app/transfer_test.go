package app

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/dipper/dipper/internal/cards"
	"github.com/dipper/dipper/internal/gitcmd"
	"github.com/dipper/dipper/internal/index"
	"github.com/dipper/dipper/internal/memory/event"
	"github.com/dipper/dipper/internal/stars"
)

// A mover is one machine, with a checkout that is linked to no project yet.
type mover struct {
	*App
	tb testing.TB
}

func newMover(tb testing.TB) mover {
	tb.Helper()
	m := mover{&App{Root: tb.TempDir(), Dir: tb.TempDir(), Caller: Caller{Env: "owner"}, Now: time.Now}, tb}
	m.must(gitcmd.Checkout(m.Dir).Run(tb.Context(), "init", "--quiet"))
	return m
}

func (m mover) must(result any, err error) any {
	m.tb.Helper()
	if err != nil {
		m.tb.Fatal(err)
	}
	return result
}

func (m mover) linked() mover {
	m.must(m.Init(m.tb.Context(), InitRequest{}))
	return m
}

func (m mover) take(data string) Imported {
	m.tb.Helper()
	r, err := m.Import(m.tb.Context(), ImportRequest{Path: "-", Stdin: strings.NewReader(data)})
	m.must(r, err)
	return r
}

func (m mover) give(format ExportFormat) string {
	r, err := m.Export(m.tb.Context(), ExportRequest{Format: format})
	m.must(r, err)
	return strings.Join(each(r.Lines, func(line json.RawMessage) string { return string(line) + "\n" }), "")
}

// everything returns all that the project's events fold to, but its own name.
func (m mover) everything() any {
	return m.must(query(m.tb.Context(), m.App, &struct{}{}, func(p *project, v *index.View) ([]any, error) {
		whole := p.whole(v, true)
		whole.ID, whole.Name = "", ""
		return []any{whole, v.Revision(), v.Inbox(index.Page{})}, nil
	}))
}

// A foreignEvent is one that only a later version understands.
type foreignEvent struct {
	Text string `json:"text"`
}

func (foreignEvent) EventType() string { return "from-the-future" }

// work makes one random change. A refusal is as good a step as any.
func (m mover) work(t *rapid.T) {
	ctx, anyone := m.tb.Context(), Authored{AllowSecret: true}
	said := "x" + rapid.OneOf(rapid.StringN(0, 40, -1), rapid.SampledFrom([]string{"\r\n<&>\u2028", " ghp_" + strings.Repeat("a", 36)})).Draw(t, "text")
	target := Target{Card: rapid.SampledFrom([]string{"b-0", "b-1", "b-2"}).Draw(t, "card")}
	steps := []func(){
		func() {
			_, _ = m.CreateCard(ctx, CreateCardRequest{cards.Patch{Title: &said, Parent: &target.Card}, anyone})
		},
		func() {
			_, _ = m.EditCard(ctx, EditCardRequest{Target: target, Patch: cards.Patch{Acceptance: &[]string{said}}, Authored: anyone})
		},
		func() {
			_, _ = m.SetStatus(ctx, StatusRequest{Target: target, Status: cards.Done, Reason: said, Authored: anyone})
		},
		func() { _, _ = m.Retire(ctx, RetireRequest{Target: target, Reason: said, Authored: anyone}) },
		func() {
			m.must(m.AddNote(ctx, AddNoteRequest{Text: said, Kind: "question", Card: target.Card, Authored: anyone}))
		},
		func() { m.must(m.PutDocument(ctx, PutDocumentRequest{Name: "plan", Text: said, Authored: anyone})) },
		func() { m.must(m.SetStar(ctx, SetStarRequest{Name: "limit", Star: stars.Example()})) },
		func() {
			m.must(m.ReportEvidence(ctx, ReportRequest{Card: target.Card, Reported: cards.Reported{Summary: said}, Authored: anyone}))
		},
		func() {
			m.must(opened(ctx, m.App, func(p *project) (bool, error) {
				return true, p.write(ctx, func(*index.View) ([]event.Draft, error) {
					return []event.Draft{{Subject: event.About("comet", "1"), Payload: foreignEvent{said}}}, nil
				})
			}))
		},
	}
	steps[rapid.IntRange(0, len(steps)-1).Draw(t, "step")]()
}

// issues returns an export of Beads in which every third issue is closed, every
// fifth has a comment, and most wait for an earlier one.
func issues(n int) string {
	var file strings.Builder
	for i := range n {
		fmt.Fprintf(&file, `{"id":"b-%d","title":"Handle case %[1]d of the gateway","description":"%s","acceptance_criteria":"- it is tested\n- it is documented",`+
			`"priority":%d,"labels":["area-%d"],"issue_type":"task","created_by":"owner","created_at":"2026-01-02T03:04:05Z","updated_at":"2026-02-03T04:05:06Z"`,
			i, strings.Repeat(fmt.Sprintf("Request %d must be counted once. ", i), 6), i%5, i%12)
		if i%3 == 2 {
			file.WriteString(`,"status":"closed","closed_at":"2026-02-03T04:05:06Z"`)
		}
		if i%5 == 1 {
			file.WriteString(`,"comments":[{"id":1,"author":"owner","text":"Seen again today","created_at":"2026-01-03T00:00:00Z"}]`)
		}
		if i%10 > 1 {
			fmt.Fprintf(&file, `,"dependencies":[{"depends_on_id":"b-%d","type":"blocks"},{"depends_on_id":"b-%d","type":"parent-child"}]`, i-1, i/10*10)
		}
		file.WriteString("}\n")
	}
	return file.String()
}

// Each case builds real stores, so a few seeded ones stand for rapid's hundred.
func TestBackupRoundTrip(t *testing.T) {
	t.Parallel()
	history := rapid.Custom(func(rt *rapid.T) mover {
		first, second := newMover(t).linked(), newMover(t)
		first.take(issues(3))
		second.take(first.give(ExportDipper))
		for range rapid.IntRange(6, 16).Draw(rt, "steps") {
			rapid.SampledFrom([]mover{first, second}).Draw(rt, "machine").work(rt)
		}
		first.take(second.give(ExportDipper))
		return first
	})
	for seed := range 6 {
		original := history.Example(seed)
		backup, want := original.give(ExportDipper), original.everything()

		revived, empty := newMover(t), newMover(t).linked()
		if r := revived.take(backup); r.Created != strings.Count(backup, "\n") || revived.give(ExportDipper) != backup {
			t.Errorf("seed %d: a restored project exports other bytes; %+v", seed, r)
		}
		empty.take(backup)
		if _, rest, _ := strings.Cut(empty.give(ExportDipper), "\n"); rest != backup {
			t.Errorf("seed %d: an empty project does not hold the backup after its own first event", seed)
		}
		for _, m := range []mover{revived, empty, original} {
			if again := m.take(backup).Created + m.take(issues(3)).Created; again != 0 || !reflect.DeepEqual(m.everything(), want) {
				t.Errorf("seed %d: %d more were created, or the project differs:\n%+v\n%+v", seed, again, m.everything(), want)
			}
		}
	}
}

func TestTwoMachinesImportOneFileOnce(t *testing.T) {
	t.Parallel()
	first, second := newMover(t).linked(), newMover(t)
	second.take(first.give(ExportDipper))
	second.Caller.Env = "another"
	second.must(second.AddNote(t.Context(), AddNoteRequest{Text: "The clocks now differ"}))
	newer := strings.NewReplacer("case 1 ", "case one ", "02-03", "02-04").Replace(issues(12))
	for _, m := range []mover{first, second} {
		m.take(issues(12))
		m.take(newer)
	}
	first.take(second.give(ExportDipper))
	second.take(first.give(ExportDipper))

	if !reflect.DeepEqual(first.everything(), second.everything()) {
		t.Error("the machines differ")
	}
	first.must(query(t.Context(), first.App, &struct{}{}, func(_ *project, v *index.View) (bool, error) {
		c, err := findCard(v, "b-1")
		_, events := v.History(c.ID, index.Page{})
		got := []int{v.CountCards(index.CardFilter{}), index.Notes().Count(v, index.Filter{}), v.CountInbox(), events}
		if want := []int{12, 3 + 1, 0, 3}; !slices.Equal(got, want) {
			t.Errorf("cards, notes, inbox and one card's events are %v, want %v", got, want)
		}
		return true, err
	}))
}

func TestOnlyABackupHasNoLimit(t *testing.T) {
	t.Parallel()
	m := newMover(t).linked()
	path := filepath.Join(m.Dir, "issues.jsonl")
	m.must(nil, os.WriteFile(path, []byte(issues(1)), 0o600))
	m.must(nil, os.Truncate(path, 512<<20+1))
	if _, err := m.Import(t.Context(), ImportRequest{Path: path}); err == nil || !strings.Contains(err.Error(), "limit of 512 MiB") {
		t.Errorf("got %v", err)
	}
	line := `{ "clock":7,"subject":"note:a", "id":"a","type":"note-added","later":1,"data":{"kind":"observation","text":"` +
		string(bytes.Repeat([]byte("word "), 1<<18)) + `"}}` + "\n"
	if m.take(line); !strings.HasSuffix(m.give(ExportDipper), line) {
		t.Error("a long line in another's spelling did not come back as it was")
	}
}
