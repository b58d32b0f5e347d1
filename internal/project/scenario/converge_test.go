package scenario

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/dipper/dipper/cards"
	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/gitcmd"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/star"
	"github.com/dipper/dipper/internal/store/index"
	"github.com/dipper/dipper/memory"
	"github.com/dipper/dipper/sessions"
	"github.com/dipper/dipper/stars"
	"github.com/dipper/dipper/stars/jury"
	"github.com/dipper/dipper/sync"
)

// newReplicas returns three machines that share a project, with clocks a day apart.
func newReplicas(t *testing.T, encrypted bool) []*loopFixture {
	t.Helper()
	ctx := t.Context()
	remote := filepath.Join(t.TempDir(), "memory.git")
	var replicas []*loopFixture
	var key *string
	for i, skew := range []time.Duration{0, -24 * time.Hour, 24 * time.Hour} {
		f := newLoopFixture(t)
		f.clock, f.Caller.Env, f.Sync.Offline = f.clock.Add(skew), fmt.Sprint("machine-", i), true
		_, err := sync.Connect(ctx, f.Memory, sync.ConnectRequest{Remote: remote, Create: i == 0, Encrypt: encrypted, Key: key})
		f.must(err)
		if encrypted {
			shown, err := sync.ShowKey(ctx, f.Memory, struct{}{})
			f.must(err)
			key = &shown.Key
		}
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
	switch r.IntN(13) {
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
	case 6:
		s := star.Example()
		s.Goal = word
		_, err = stars.Set(ctx, f.Memory, stars.SetRequest{Name: "aim", Star: s})
	case 7:
		_, err = stars.AddEvidence(ctx, f.Memory, stars.AddEvidenceRequest{Name: "aim", Text: word})
	case 8:
		err = f.askJury(r, word)
	case 9:
		return f.retireOne(r, word)
	default:
		edit.Title = &word
		_, err = cards.Edit(ctx, f.Memory, edit)
	}
	return err == nil, err
}

// retireOne makes a third card, or retires it, or restores it.
func (f *loopFixture) retireOne(r *rand.Rand, word string) (stored bool, err error) {
	ctx := f.t.Context()
	all, err := cards.List(ctx, f.Memory, cards.ListRequest{IncludeRetired: true})
	f.must(err)
	if len(all.Cards) < 3 {
		f.create(card.Patch{Title: &word})
		return true, nil
	}
	last := cards.Target{Card: all.Cards[len(all.Cards)-1].ID}
	var result cards.Result
	if r.IntN(3) == 0 {
		result, err = cards.Restore(ctx, f.Memory, cards.ReasonRequest{Target: last, Reason: word})
	} else {
		result, err = cards.Retire(ctx, f.Memory, cards.RetireRequest{Target: last, Reason: word})
	}
	return err == nil && !result.Unchanged, err
}

// askJury convenes a jury of two shell commands, or rules on one that the replica has.
func (f *loopFixture) askJury(r *rand.Rand, word string) error {
	ctx := f.t.Context()
	list, err := jury.List(ctx, f.Memory, jury.ListRequest{})
	f.must(err)
	if len(list.Runs) > 0 {
		ruling := jury.RuleRequest{Target: jury.Target{Run: list.Runs[0].RunID}, Pick: string(rune('A' + r.IntN(2))), Note: word, Replace: true}
		_, err = jury.Rule(ctx, f.Memory, ruling)
		return err
	}
	member := func(family, reply string) string {
		return fmt.Sprintf(`{"name": %[1]q, "family": %[1]q, "command": ["sh", "-c", "cat >/dev/null; printf \"$0\"", %q]}`, family, reply)
	}
	roster := fmt.Sprintf(`{"jurors": [%s, %s], "readers": [%s]}`, member("openai", "PICK: A\nREASON: Less\nEND OF REPLY\n"),
		member("qwen", "PICK: B\nREASON: More\nEND OF REPLY\n"), member("google", "NEUTRAL: Even\nEND OF READ\n"))
	f.must(os.WriteFile(filepath.Join(f.Root, "jury.json"), []byte(roster), 0o600))
	f.Caller.Trusted = true
	question := "# Counts\n\nThere is " + word + ".\n\nWhere do counts live?\n\nA. In memory.\nB. In a file.\n\n" +
		"Open with PICK: and REASON:, and end with END OF REPLY\n"
	_, err = jury.Convene(ctx, f.Memory, jury.ConveneRequest{Question: question, AuthorFamily: "claude"})
	f.must(err)
	return nil
}

// state returns all that the index has folded, apart from what depends on the machine.
func (f *loopFixture) state() string {
	state, err := project.Query(f.t.Context(), f.Memory, &struct{}{}, func(_ *project.Project, v *index.View) ([]byte, error) {
		problems, _ := v.Problems(index.Page{})
		return json.Marshal([]any{
			v.Head(), v.Revision(), v.ListCards(index.CardFilter{Retired: true}, index.Page{}), v.Inbox(index.Page{}), problems,
			index.Notes().List(v, index.Filter{}, index.Page{}), index.Documents().List(v, index.Filter{}, index.Page{}),
			index.Stars().List(v, index.Filter{}, index.Page{}), index.StarEvidence().List(v, index.Filter{}, index.Page{}),
			index.Juries().List(v, index.Filter{}, index.Page{}), index.Erasures().List(v, index.Filter{}, index.Page{}),
		})
	})
	f.must(err)
	return string(state)
}

// A trial is three replicas at work, and what they have been promised.
type trial struct {
	*testing.T
	r        *rand.Rand
	replicas []*loopFixture
	// words were acknowledged. Each is in one write, and in the notes that repeat it.
	words []string
	// notes holds the ref of each note that may be erased whole, by its word.
	notes     map[string]string
	erased    map[string]bool
	conflicts int
}

func (t *trial) sync(f *loopFixture) {
	synced, err := sync.Now(t.Context(), f.Memory, memory.Transfer{})
	f.must(err)
	if synced.Unsynced != 0 || slices.ContainsFunc(synced.Notices, func(n project.SyncNotice) bool { return n.Kind != "erased" }) {
		t.Fatalf("a sync left %+v", synced)
	}
	t.conflicts += synced.ConflictsTotal
}

func (t *trial) write(f *loopFixture, word string) {
	// A rule may refuse a write; the store may not fail it.
	stored, err := f.scribble(t.r, word)
	if err != nil && fault.From(err).Exit == fault.ExitEnvironment {
		t.Fatal(err)
	}
	if stored {
		t.words = append(t.words, word)
	}
}

// known returns the words that a replica's events hold.
func (t *trial) known(f *loopFixture) []string {
	objects := f.objects()
	return slices.DeleteFunc(slices.Clone(t.words), func(word string) bool { return !strings.Contains(objects, word) })
}

// repeat writes a note with word, and another with every word that the replica has.
// Some of those may be erased elsewhere already.
func (t *trial) repeat(f *loopFixture, word string) {
	known := slices.DeleteFunc(t.known(f), func(w string) bool { return t.notes[w] != "" })
	_, err := memory.AddNote(t.Context(), f.Memory, memory.AddNoteRequest{Text: fmt.Sprint("again ", word, "once: ", strings.Join(known, ", "))})
	f.must(err)
	t.words = append(t.words, word)

	whole := "whole-" + strings.TrimPrefix(word, "word-")
	added, err := memory.AddNote(t.Context(), f.Memory, memory.AddNoteRequest{Text: whole})
	f.must(err)
	t.words = append(t.words, whole)
	t.notes[whole] = "note:" + added.ID
}

func (t *trial) erase(f *loopFixture) {
	known := t.known(f)
	if len(known) == 0 {
		return
	}
	word := known[t.r.IntN(len(known))]
	req := memory.EraseRequest{Words: &word, Reason: "asked", Yes: true}
	if ref := t.notes[word]; ref != "" {
		req.Words = nil
		req.Refs = []string{ref}
	}
	_, err := memory.Erase(t.Context(), f.Memory, req)
	f.must(err)
	t.erased[word] = true
}

// objects returns all that lies in the replica's store, whether its head reaches it or not.
func (f *loopFixture) objects() string {
	objects, err := project.UseUnchecked(f.t.Context(), f.Memory, func(p *project.Project) ([]byte, error) {
		return gitcmd.Store(p.Home.Store()).Run(f.t.Context(), "cat-file", "--batch-all-objects", "--batch")
	})
	f.must(err)
	return string(objects)
}

// The first seed erases nothing, and every second one has an encrypted remote.
func TestThreeReplicasEndIdenticalWithAllThatWasNotErased(t *testing.T) {
	for seed := range uint64(4) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			run := &trial{
				T: t, r: rand.New(rand.NewPCG(seed, 0)), replicas: newReplicas(t, seed%2 == 1),
				notes: map[string]string{}, erased: map[string]bool{},
			}
			for step := range 90 {
				f := run.replicas[run.r.IntN(len(run.replicas))]
				word := fmt.Sprintf("word-%d-", step)
				switch n := run.r.IntN(12); {
				case n < 3:
					run.sync(f)
				case n == 3 && seed > 0:
					run.erase(f)
				case n == 4:
					run.repeat(f, word)
				default:
					run.write(f, word)
				}
			}
			for _, i := range []int{0, 1, 2, 0, 1} {
				run.sync(run.replicas[i])
			}
			if run.conflicts == 0 || seed > 0 && len(run.erased) < 2 {
				t.Errorf("this seed made %d conflicts and %d erasures", run.conflicts, len(run.erased))
			}
			run.checkEnd()
		})
	}
}

func (t *trial) checkEnd() {
	first := t.replicas[0]
	want := first.state()
	_, err := project.UseUnchecked(t.Context(), first.Memory, func(p *project.Project) (bool, error) { return true, os.RemoveAll(p.Home.Cache()) })
	first.must(err)
	for i, f := range t.replicas {
		if got := f.state(); got != want {
			t.Errorf("replica %d has\n%s\nand the first had\n%s", i, got, want)
		}
		objects := f.objects()
		events, err := project.UseUnchecked(t.Context(), f.Memory, func(p *project.Project) (string, error) {
			return gitcmd.Store(p.Home.Store()).Line(t.Context(), "grep", "--no-color", "-h", "", "main")
		})
		f.must(err)
		for _, word := range t.words {
			if t.erased[word] && strings.Contains(objects, word) {
				t.Errorf("the erased %s is back on replica %d", word, i)
			}
			if !t.erased[word] && !strings.Contains(events, word) {
				t.Errorf("the acknowledged %s is gone from replica %d", word, i)
			}
		}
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
