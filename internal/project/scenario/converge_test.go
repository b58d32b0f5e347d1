package scenario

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

	"github.com/dipper/dipper/cards"
	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/gitcmd"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/store/index"
	"github.com/dipper/dipper/memory"
	"github.com/dipper/dipper/sessions"
	"github.com/dipper/dipper/sync"
)

// newReplicas returns three machines that share a project, with clocks a day apart.
func newReplicas(t *testing.T) []*loopFixture {
	t.Helper()
	ctx := t.Context()
	remote := filepath.Join(t.TempDir(), "memory.git")
	var replicas []*loopFixture
	for i, skew := range []time.Duration{0, -24 * time.Hour, 24 * time.Hour} {
		f := newLoopFixture(t)
		f.clock, f.Caller.Env, f.Sync.Offline = f.clock.Add(skew), fmt.Sprint("machine-", i), true
		_, err := sync.Connect(ctx, f.Memory, sync.ConnectRequest{Remote: remote, Create: i == 0})
		f.must(err)
		if i == 0 {
			_, err = sync.Share(ctx, f.Memory, memory.Transfer{})
		} else if _, err = memory.Unlink(ctx, f.Memory, struct{}{}); err == nil {
			_, err = sync.Attach(ctx, f.Memory, sync.AttachRequest{})
		}
		f.must(err)
		replicas = append(replicas, f)
	}
	return replicas
}

// scribble makes one write at random, with word in it, and reports whether word was stored.
func (f *loopFixture) scribble(r *rand.Rand, word string) (stored bool, err error) {
	ctx := f.t.Context()
	all, err := cards.List(ctx, f.Memory, cards.ListRequest{})
	if err != nil || len(all.Cards) < 2 {
		_, created := cards.Create(ctx, f.Memory, cards.CreateRequest{Patch: card.Patch{Title: &word}})
		return true, errors.Join(err, created)
	}
	one := all.Cards[r.IntN(2)].ID
	other := all.Cards[r.IntN(len(all.Cards))].ID
	edit := cards.EditRequest{Target: cards.Target{Card: one}, Reason: word}
	switch r.IntN(9) {
	case 0:
		_, err = memory.AddNote(ctx, f.Memory, memory.AddNoteRequest{Text: word, Card: one})
	case 1:
		_, err = memory.PutDocument(ctx, f.Memory, memory.PutDocumentRequest{Name: "plan", Text: word})
	case 2:
		_, err = cards.SetQueue(ctx, f.Memory, cards.QueueRequest{Cards: []string{other, one}})
		return false, err
	case 3:
		if _, err = sessions.Start(ctx, f.Memory, sessions.StartRequest{Card: one, TakeOver: true}); err == nil {
			_, err = sessions.Checkpoint(ctx, f.Memory, sessions.CheckpointRequest{Card: one, Summary: word})
		}
	case 4:
		edit.Add.DependsOn, edit.Purpose = []string{other}, &word
		_, err = cards.Edit(ctx, f.Memory, edit)
	case 5:
		edit.Labels = &[]string{word}
		_, err = cards.Edit(ctx, f.Memory, edit)
	default:
		edit.Title = &word
		_, err = cards.Edit(ctx, f.Memory, edit)
	}
	return err == nil, err
}

// state returns all that the index has folded, apart from what depends on the machine.
func (f *loopFixture) state() string {
	state, err := project.Query(f.t.Context(), f.Memory, &struct{}{}, func(_ *project.Project, v *index.View) ([]byte, error) {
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
			r := rand.New(rand.NewPCG(seed, 0))
			replicas := newReplicas(t)
			ctx := t.Context()
			var acknowledged []string
			conflicts := 0
			syncNow := func(f *loopFixture) {
				synced, err := sync.Now(ctx, f.Memory, memory.Transfer{})
				f.must(err)
				if synced.Unsynced != 0 || len(synced.Notices) != 0 {
					t.Fatalf("a sync left %+v", synced)
				}
				conflicts += synced.ConflictsTotal
			}
			for step := range 70 {
				f := replicas[r.IntN(len(replicas))]
				word := fmt.Sprintf("word-%d-", step)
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
			store, err := project.UseUnchecked(ctx, replicas[0].Memory, func(p *project.Project) (string, error) { return p.Home.Store(), os.RemoveAll(p.Home.Cache()) })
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
		_, err := memory.AddNote(t.Context(), f.Memory, memory.AddNoteRequest{Text: fmt.Sprint(writes)})
		f.must(err)
	}
	_, err := sync.Background(t.Context(), f.Memory, sync.BackgroundRequest{ProjectID: project})
	f.must(err)
	after, err := memory.Prune(t.Context(), f.Memory, memory.PruneRequest{DryRun: true})
	f.must(err)
	if writes < 50 || after.Stores[0].LooseObjects != 4 || after.Stores[0].Packs != 1 {
		t.Errorf("upkeep began after %d writes, and left %+v", writes, after.Stores)
	}
}
