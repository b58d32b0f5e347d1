package app

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/dipper/dipper/internal/cards"
	"github.com/dipper/dipper/internal/fault"
	"github.com/dipper/dipper/internal/gitcmd"
	"github.com/dipper/dipper/internal/index"
	"github.com/dipper/dipper/internal/sync"
)

// newReplicas returns three machines that share a project, with clocks a day apart.
func newReplicas(t *testing.T) []*loopFixture {
	t.Helper()
	ctx, remote := t.Context(), filepath.Join(t.TempDir(), "memory.git")
	var replicas []*loopFixture
	for i, skew := range []time.Duration{0, -24 * time.Hour, 24 * time.Hour} {
		f := newLoopFixture(t)
		f.clock, f.Caller.Env, f.Sync.Offline = f.clock.Add(skew), fmt.Sprint("machine-", i), true
		_, err := f.Connect(ctx, ConnectRequest{Remote: remote, Create: i == 0})
		f.must(err)
		if i == 0 {
			_, err = f.Share(ctx, Transfer{})
		} else if _, err = f.Unlink(ctx, struct{}{}); err == nil {
			_, err = f.Attach(ctx, AttachRequest{})
		}
		f.must(err)
		replicas = append(replicas, f)
	}
	return replicas
}

// scribble makes one write at random, with word in it, and reports whether word was stored.
func (f *loopFixture) scribble(r *rand.Rand, word string) (stored bool, err error) {
	ctx := f.t.Context()
	all, err := f.ListCards(ctx, ListCardsRequest{})
	if err != nil || len(all.Cards) < 2 {
		_, created := f.CreateCard(ctx, CreateCardRequest{Patch: cards.Patch{Title: &word}})
		return true, errors.Join(err, created)
	}
	one, other := all.Cards[r.IntN(2)].ID, all.Cards[r.IntN(len(all.Cards))].ID
	edit := EditCardRequest{Target: Target{Card: one}, Reason: word}
	switch r.IntN(9) {
	case 0:
		_, err = f.AddNote(ctx, AddNoteRequest{Text: word, Card: one})
	case 1:
		_, err = f.PutDocument(ctx, PutDocumentRequest{Name: "plan", Text: word})
	case 2:
		_, err = f.SetQueue(ctx, QueueRequest{Cards: []string{other, one}})
		return false, err
	case 3:
		if _, err = f.Start(ctx, StartRequest{Card: one, TakeOver: true}); err == nil {
			_, err = f.Checkpoint(ctx, CheckpointRequest{Card: one, Summary: word})
		}
	case 4:
		edit.Add.DependsOn, edit.Purpose = []string{other}, &word
		_, err = f.EditCard(ctx, edit)
	case 5:
		edit.Labels = &[]string{word}
		_, err = f.EditCard(ctx, edit)
	default:
		edit.Title = &word
		_, err = f.EditCard(ctx, edit)
	}
	return err == nil, err
}

// state returns all that the index has folded, apart from what depends on the machine.
func (f *loopFixture) state() string {
	state, err := query(f.t.Context(), f.App, &struct{}{}, func(_ *project, v *index.View) ([]byte, error) {
		problems, _ := v.Problems(index.Page{})
		return json.Marshal([]any{
			v.Head(), v.Revision(), v.ListCards(index.CardFilter{Retired: true}, index.Page{}), v.Inbox(index.Page{}), problems,
			index.Notes().List(v, index.Filter{}, index.Page{}), index.Documents().List(v, index.Filter{}, index.Page{}),
		})
	})
	f.must(err)
	return string(state)
}

func TestThreeReplicasEndIdenticalWithEveryAcknowledgedEvent(t *testing.T) {
	for seed := range uint64(4) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			r, replicas, ctx := rand.New(rand.NewPCG(seed, 0)), newReplicas(t), t.Context()
			var acknowledged []string
			conflicts := 0
			syncNow := func(f *loopFixture) {
				synced, err := f.SyncNow(ctx, Transfer{})
				if f.must(err); synced.Unsynced != 0 || len(synced.Notices) != 0 {
					t.Fatalf("a sync left %+v", synced)
				}
				conflicts += synced.ConflictsTotal
			}
			for step := range 70 {
				f, word := replicas[r.IntN(len(replicas))], fmt.Sprintf("word-%d-", step)
				if r.IntN(4) == 0 {
					syncNow(f)
					continue
				}
				// A rule may refuse a write; the store may not fail it.
				stored, err := f.scribble(r, word)
				if err != nil && fault.From(err).Exit == fault.ExitEnvironment {
					t.Fatal(err)
				}
				if stored {
					acknowledged = append(acknowledged, word)
				}
			}
			for _, i := range []int{0, 1, 2, 0, 1} {
				syncNow(replicas[i])
			}
			if conflicts == 0 {
				t.Error("this seed made no conflict")
			}

			want := replicas[0].state()
			store, err := opened(ctx, replicas[0].App, func(p *project) (string, error) { return p.dir.store(), os.RemoveAll(p.dir.cache()) })
			replicas[0].must(err)
			for i, f := range replicas {
				if got := f.state(); got != want {
					t.Errorf("replica %d has\n%s\nand the first had\n%s", i, got, want)
				}
			}
			events, err := gitcmd.Store(store).Line(ctx, "grep", "--no-color", "-h", "word-", "main")
			replicas[0].must(err)
			for _, word := range acknowledged {
				if !strings.Contains(events, word) {
					t.Errorf("the acknowledged %s is gone", word)
				}
			}
		})
	}
}

func TestBackgroundPushesAreAtMostSixAMinute(t *testing.T) {
	start := time.Now()
	var last time.Time
	pushes := 0
	// Two projects ask again as soon as each has had its turn.
	for asks := []time.Time{start, start}; ; pushes++ {
		if last = nextTurn(last, asks[0]); last.Sub(start) > time.Minute {
			break
		}
		asks = []time.Time{asks[1], last}
	}
	if pushes != 6 {
		t.Errorf("%d pushes in a minute", pushes)
	}
	if wait := nextTurn(start.Add(24*time.Hour), start).Sub(start); wait != time.Second {
		t.Errorf("after the clock is set back, a push waits %v", wait)
	}
}

func TestThePauseAfterFailuresGrowsAndEnds(t *testing.T) {
	now := time.Now()
	var l ledger
	for _, want := range []time.Duration{30 * time.Second, time.Minute, 2 * time.Minute, 4 * time.Minute, 5 * time.Minute, 5 * time.Minute} {
		l.enter(now, now, true, sync.Outcome{}, errors.New("down"))
		if !l.pausing(now.Add(want-time.Second)) || l.pausing(now.Add(want)) || l.pausing(now.Add(-time.Hour)) {
			t.Errorf("the pause is %v, want %v", l.RetryAt.Sub(now), want)
		}
	}
	l.enter(now, now, true, sync.Outcome{Current: true}, sync.RateLimit{Until: now.Add(20 * time.Minute)})
	l.enter(now, now, false, sync.Outcome{Current: true}, nil)
	if !l.pausing(now.Add(19 * time.Minute)) {
		t.Error("a fetch that worked ended the pause that a rate limit had put on pushes")
	}
	if l.enter(now, now, true, sync.Outcome{Current: true}, nil); l.pausing(now) || l.Failure != nil {
		t.Error("a push that worked did not end the pause")
	}
}

func TestWritesStartUpkeepWhenItIsDueAndNotBefore(t *testing.T) {
	t.Parallel()
	f := newLoopFixture(t)
	project := ""
	f.Sync.Detach = func(_, id string, _ bool) error {
		project = id
		return nil
	}
	writes := 0
	for ; project == "" && writes < 1000; writes++ {
		_, err := f.AddNote(t.Context(), AddNoteRequest{Text: fmt.Sprint(writes)})
		f.must(err)
	}
	_, err := f.Background(t.Context(), BackgroundRequest{project})
	f.must(err)
	after, err := f.Prune(t.Context(), PruneRequest{DryRun: true})
	if f.must(err); writes < 50 || after.Stores[0].LooseObjects != 4 || after.Stores[0].Packs != 1 {
		t.Errorf("upkeep began after %d writes, and left %+v", writes, after.Stores)
	}
}
