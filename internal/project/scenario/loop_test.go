package scenario

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/dipper/dipper/cards"
	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/gitcmd"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/session"
	"github.com/dipper/dipper/memory"
	"github.com/dipper/dipper/sessions"
)

// A loopFixture is a new project in a real checkout, with a clock that a test can move.
type loopFixture struct {
	*memory.Memory
	t     *testing.T
	clock time.Time
}

func newLoopFixture(t *testing.T) *loopFixture {
	t.Helper()
	f := &loopFixture{t: t, clock: time.Now()}
	f.Memory = &memory.Memory{Root: t.TempDir(), Dir: t.TempDir(), Caller: memory.Caller{Env: "first"}, Now: func() time.Time { return f.clock }}
	_, err := gitcmd.Checkout(f.Dir).Run(t.Context(), "init", "--quiet")
	f.must(err)
	_, err = memory.Init(t.Context(), f.Memory, memory.InitRequest{})
	f.must(err)
	return f
}

func (f *loopFixture) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f *loopFixture) create(patch card.Patch) string {
	f.t.Helper()
	c, err := cards.Create(f.t.Context(), f.Memory, cards.CreateRequest{Patch: patch})
	f.must(err)
	return c.ID
}

func TestAClaimLapsesTwoHoursAfterItsLastActivity(t *testing.T) {
	f, ctx := newLoopFixture(t), t.Context()
	card := f.create(card.Patch{Title: new("A card")})
	second := sessions.StartRequest{Card: card, Authored: memory.Authored{Actor: "second"}}
	_, err := sessions.Start(ctx, f.Memory, sessions.StartRequest{Card: card})
	f.must(err)

	// A checkpoint and a resume each renew it.
	f.clock = f.clock.Add(119 * time.Minute)
	_, err = sessions.Checkpoint(ctx, f.Memory, sessions.CheckpointRequest{Summary: "Still here"})
	f.must(err)
	f.clock = f.clock.Add(119 * time.Minute)
	_, err = sessions.Start(ctx, f.Memory, sessions.StartRequest{Card: card})
	f.must(err)
	f.clock = f.clock.Add(119 * time.Minute)
	if _, err = sessions.Start(ctx, f.Memory, second); !fault.Is(err, fault.CodeHeld) {
		t.Fatalf("after 119 minutes: %v", err)
	}

	// A rebuilt index does not renew it.
	caches, err := filepath.Glob(filepath.Join(f.Root, "projects", "*", "cache"))
	f.must(err)
	f.must(os.RemoveAll(caches[0]))
	f.clock = f.clock.Add(time.Minute)
	second.Card, second.Next = "", true
	started, err := sessions.Start(ctx, f.Memory, second)
	f.must(err)
	if !strings.Contains(started.Brief, "The claim of first had lapsed") || !strings.Contains(started.Brief, "Still here") {
		t.Fatalf("the brief is:\n%s", started.Brief)
	}
}

func TestTheSameCardMuchLaterIsNoRetry(t *testing.T) {
	f := newLoopFixture(t)
	first := f.create(card.Patch{Title: new("Weekly chores")})
	f.clock = f.clock.Add(project.RetryWindow)
	if f.create(card.Patch{Title: new("Weekly chores")}) == first {
		t.Fatal("it was taken for a retry")
	}
}

// texts draws distinct texts, from none to very many and from tiny to huge.
type texts struct {
	*rand.Rand
	made int
}

func (g *texts) one() string {
	g.made++
	unit := []string{"word ", "東京都", "👩‍👩‍👧‍👦", "é"}[g.IntN(4)]
	size := []int{1, 1, 5, 5, 40, 300, 3000}[g.IntN(7)]
	return fmt.Sprintf("<%d %s>", g.made, strings.Repeat(unit, size))
}

func (g *texts) some() []string {
	list := make([]string, []int{0, 1, 2, 3, 25}[g.IntN(5)])
	for i := range list {
		list[i] = g.one()
	}
	return list
}

func (g *texts) title() *string {
	return new(strings.Repeat([]string{"x", "東", "🚀"}[g.IntN(3)], []int{1, 30, 490}[g.IntN(3)]) + fmt.Sprint(g.IntN(1e6)))
}

func TestABriefHoldsItsSizeAndLosesNothingThatMustBeKnown(t *testing.T) {
	for seed := range uint64(16) {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			t.Parallel()
			f := newLoopFixture(t)
			ctx := t.Context()
			g := &texts{Rand: rand.New(rand.NewPCG(seed, 0))}
			var mustKnow, sources []string
			known := func(list ...string) *[]string {
				mustKnow = append(mustKnow, list...)
				return &list
			}
			for i, content := range *known(g.some()...) {
				sources = append(sources, fmt.Sprint("source-", i))
				_, err := memory.PutDocument(ctx, f.Memory, memory.PutDocumentRequest{Name: sources[i], Text: content})
				f.must(err)
			}
			_, err := memory.PutDocument(ctx, f.Memory, memory.PutDocumentRequest{Name: "northstar", Text: g.one()})
			f.must(err)
			cardID := ""
			for range 1 + g.IntN(3) {
				cardID = f.create(card.Patch{Title: g.title(), Parent: new(cardID), Constraints: known(g.some()...)})
			}
			cardID = f.create(card.Patch{
				Title: g.title(), Parent: &cardID, Purpose: new(g.one()), WhyNow: new(g.one()), Tier: new(g.one()), Integration: new(g.one()),
				Constraints: known(g.some()...), Acceptance: known(g.some()...), Sources: &sources, Labels: new(g.some()),
			})
			_, err = sessions.Start(ctx, f.Memory, sessions.StartRequest{Card: cardID})
			f.must(err)
			_, err = sessions.Handoff(ctx, f.Memory, sessions.HandoffRequest{CheckpointRequest: sessions.CheckpointRequest{
				Summary: g.one(), Next: (*known(g.one()))[0], DeadEnds: *known(g.some()...), Decisions: g.some(), Questions: g.some(),
			}})
			f.must(err)

			started, err := sessions.Start(ctx, f.Memory, sessions.StartRequest{Card: cardID})
			f.must(err)
			oriented, err := sessions.Orient(ctx, f.Memory, sessions.OrientRequest{})
			f.must(err)
			f.checkBrief(started.Brief, started.RequiredReads, mustKnow)
			f.checkBrief(oriented.Brief, oriented.RequiredReads, mustKnow)
			if data, _ := json.Marshal(started); len(data) > 16<<10 {
				t.Errorf("the JSON of start has %d bytes", len(data))
			}
		})
	}
}

func (f *loopFixture) checkBrief(brief string, reads []session.Read, mustKnow []string) {
	f.t.Helper()
	if len(brief) > 4096 || !utf8.ValidString(brief) || !strings.HasSuffix(brief, "\n") {
		f.t.Fatalf("the brief has %d bytes:\n%s", len(brief), brief)
	}
	all := brief
	for _, read := range reads {
		if !strings.Contains(brief, read.Ref) && !strings.Contains(brief, "read sources:") {
			f.t.Errorf("the brief does not point to %s:\n%s", read.Ref, brief)
		}
		for page := 1; page <= read.Pages; page++ {
			r, err := sessions.Read(f.t.Context(), f.Memory, sessions.ReadRequest{Ref: read.Ref, Page: &page})
			f.must(err)
			all += r.Text
			if len(r.Text) > 8192 || !utf8.ValidString(r.Text) || r.Pages != read.Pages {
				f.t.Fatalf("page %d of %d of %+v has %d bytes", page, r.Pages, read, len(r.Text))
			}
		}
	}
	for _, item := range mustKnow {
		if !strings.Contains(all, item) {
			f.t.Fatalf("%.30s is whole neither in the brief nor in %+v:\n%s", item, reads, brief)
		}
	}
}

func TestADeadEndThatEachCheckpointRepeatsIsStoredOnce(t *testing.T) {
	f, ctx := newLoopFixture(t), t.Context()
	_, err := sessions.Start(ctx, f.Memory, sessions.StartRequest{Card: f.create(card.Patch{Title: new("A card")})})
	f.must(err)
	for _, summary := range []string{"One", "Two"} {
		_, err = sessions.Checkpoint(ctx, f.Memory, sessions.CheckpointRequest{Summary: summary, DeadEnds: []string{"A ticker leaks"}})
		f.must(err)
		f.clock = f.clock.Add(time.Hour)
	}
	list, err := memory.ListNotes(ctx, f.Memory, memory.ListNotesRequest{})
	f.must(err)
	if list.Total != 1 {
		t.Fatalf("there are %d notes", list.Total)
	}
}
