package scenario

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

	"github.com/dipper/dipper/cards"
	"github.com/dipper/dipper/freshness"
	"github.com/dipper/dipper/internal/base/gitcmd"
	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/project/transfer"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/rules/star"
	"github.com/dipper/dipper/internal/store/index"
	"github.com/dipper/dipper/memory"
	"github.com/dipper/dipper/stars"
)

// A mover is one machine, with a checkout that is linked to no project yet.
type mover struct {
	*memory.Memory
	tb testing.TB
}

func newMover(tb testing.TB) mover {
	tb.Helper()
	m := mover{Memory: &memory.Memory{Root: tb.TempDir(), Dir: tb.TempDir(), Caller: memory.Caller{Env: "owner"}, Now: time.Now}, tb: tb}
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
	m.must(memory.Init(m.tb.Context(), m.Memory, memory.InitRequest{}))
	return m
}

func (m mover) take(data string) memory.Imported {
	m.tb.Helper()
	r, err := memory.Import(m.tb.Context(), m.Memory, memory.ImportRequest{Path: "-", Stdin: strings.NewReader(data)})
	m.must(r, err)
	return r
}

func (m mover) give(format memory.ExportFormat) string {
	r, err := memory.Export(m.tb.Context(), m.Memory, memory.ExportRequest{Format: format})
	m.must(r, err)
	return strings.Join(lists.Map(r.Lines, func(line json.RawMessage) string { return string(line) + "\n" }), "")
}

// everything returns all that the project's events fold to, but its own name.
func (m mover) everything() any {
	return m.must(project.Query(m.tb.Context(), m.Memory, &struct{}{}, func(p *project.Project, v *index.View) ([]any, error) {
		whole := transfer.Whole(p, v, true)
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
	ctx := m.tb.Context()
	anyone := memory.Authored{AllowSecret: true}
	said := "x" + rapid.OneOf(rapid.StringN(0, 40, -1), rapid.SampledFrom([]string{"\r\n<&>\u2028", " ghp_" + strings.Repeat("a", 36)})).Draw(t, "text")
	target := cards.Target{Card: rapid.SampledFrom([]string{"b-0", "b-1", "b-2"}).Draw(t, "card")}
	steps := []func(){
		func() {
			_, _ = cards.Create(ctx, m.Memory, cards.CreateRequest{Patch: card.Patch{Title: &said, Parent: &target.Card}, Authored: anyone})
		},
		func() {
			_, _ = cards.Edit(ctx, m.Memory, cards.EditRequest{Target: target, Patch: card.Patch{Acceptance: &[]string{said}}, Authored: anyone})
		},
		func() {
			_, _ = cards.SetStatus(ctx, m.Memory, cards.StatusRequest{Target: target, Status: card.Done, Reason: said, Authored: anyone})
		},
		func() {
			_, _ = cards.Retire(ctx, m.Memory, cards.RetireRequest{Target: target, Reason: said, Authored: anyone})
		},
		func() {
			m.must(memory.AddNote(ctx, m.Memory, memory.AddNoteRequest{Text: said, Kind: "question", Card: target.Card, Authored: anyone}))
		},
		func() {
			m.must(memory.PutDocument(ctx, m.Memory, memory.PutDocumentRequest{Name: "plan", Text: said, Authored: anyone}))
		},
		func() { m.must(stars.Set(ctx, m.Memory, stars.SetRequest{Name: "limit", Star: star.Example()})) },
		func() {
			m.must(freshness.ReportEvidence(ctx, m.Memory, freshness.ReportRequest{Card: target.Card, Reported: card.Reported{Summary: said}, Authored: anyone}))
		},
		func() {
			m.must(project.UseUnchecked(ctx, m.Memory, func(p *project.Project) (bool, error) {
				return true, p.Write(ctx, func(*index.View) ([]event.Draft, error) {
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
		first := newMover(t).linked()
		second := newMover(t)
		first.take(issues(3))
		second.take(first.give(memory.ExportDipper))
		for range rapid.IntRange(6, 16).Draw(rt, "steps") {
			rapid.SampledFrom([]mover{first, second}).Draw(rt, "machine").work(rt)
		}
		first.take(second.give(memory.ExportDipper))
		return first
	})
	for seed := range 6 {
		original := history.Example(seed)
		backup := original.give(memory.ExportDipper)
		want := original.everything()

		revived := newMover(t)
		empty := newMover(t).linked()
		if r := revived.take(backup); r.Created != strings.Count(backup, "\n") || revived.give(memory.ExportDipper) != backup {
			t.Errorf("seed %d: a restored project exports other bytes; %+v", seed, r)
		}
		empty.take(backup)
		if _, rest, _ := strings.Cut(empty.give(memory.ExportDipper), "\n"); rest != backup {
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
	first := newMover(t).linked()
	second := newMover(t)
	second.take(first.give(memory.ExportDipper))
	second.Caller.Env = "another"
	second.must(memory.AddNote(t.Context(), second.Memory, memory.AddNoteRequest{Text: "The clocks now differ"}))
	newer := strings.NewReplacer("case 1 ", "case one ", "02-03", "02-04").Replace(issues(12))
	for _, m := range []mover{first, second} {
		m.take(issues(12))
		m.take(newer)
	}
	first.take(second.give(memory.ExportDipper))
	second.take(first.give(memory.ExportDipper))

	if !reflect.DeepEqual(first.everything(), second.everything()) {
		t.Error("the machines differ")
	}
	first.must(project.Query(t.Context(), first.Memory, &struct{}{}, func(_ *project.Project, v *index.View) (bool, error) {
		c, err := project.FindCard(v, "b-1")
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
	if _, err := memory.Import(t.Context(), m.Memory, memory.ImportRequest{Path: path}); err == nil || !strings.Contains(err.Error(), "limit of 512 MiB") {
		t.Errorf("got %v", err)
	}
	line := `{ "clock":7,"subject":"note:a", "id":"a","type":"note-added","later":1,"data":{"kind":"observation","text":"` +
		string(bytes.Repeat([]byte("word "), 1<<18)) + `"}}` + "\n"
	m.take(line)
	if !strings.HasSuffix(m.give(memory.ExportDipper), line) {
		t.Error("a long line in another's spelling did not come back as it was")
	}
}
