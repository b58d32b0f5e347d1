package gitstore

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/dipper/dipper/internal/rules/erasure"
	"github.com/dipper/dipper/internal/rules/event"
)

const secretWord = "swordfish"

func eventLine(clock int64, eventType, subject, text string) string {
	const shape = `{"id":"e%d","type":%q,"subject":%q,"actor":"a","time":"2026-01-02T03:04:05Z","clock":%[1]d,"data":{"text":%[4]q}}`
	return fmt.Sprintf(shape, clock, eventType, subject, text)
}

func (r replica) note(clock int64, text string) {
	r.t.Helper()
	r.append(clock, eventLine(clock, "note-added", fmt.Sprint("note:", clock), text))
}

// renewWithout starts the generation that lacks secretWord.
func (r replica) renewWithout() error {
	ctx := r.t.Context()
	return r.Write(ctx, func(w *Writer) error {
		before, err := r.Files(ctx, w.Head())
		if err != nil {
			return err
		}
		after, _ := erasure.Erase(before, erasure.Order{Words: erasure.NewWords([]string{secretWord})})
		record := event.Encoded{Clock: 9, JSON: []byte(eventLine(9, "erased", "erasure:one", ""))}
		return w.Renew(ctx, Renewal{Before: before, After: after, Lines: []event.Encoded{record}}, time.Now())
	})
}

func (r replica) finishPurge() error {
	if !r.Unpurged() {
		return nil
	}
	return r.Purge(r.t.Context(), func() error { return nil })
}

// erasing stands before a commit to merge, or before nothing for an erasure made here.
const erasing = "erasing:"

func (r replica) erase(commit string) error {
	var err error
	if commit == "" {
		err = r.renewWithout()
	} else {
		err = r.apply(commit)
	}
	if err != nil {
		return err
	}
	return r.finishPurge()
}

func (r replica) hasSecret() bool {
	return strings.Contains(r.git("", "cat-file", "--batch-all-objects", "--batch"), secretWord)
}

// failingFrom fails the nth step and every later one.
func failingFrom(r replica, commit string, n int64) bool {
	var steps atomic.Int64
	r.beforeStep = func() error {
		if steps.Add(1) >= n {
			return syscall.ENOSPC
		}
		return nil
	}
	defer func() { r.beforeStep = nil }()
	err := r.apply(commit)
	struck := steps.Load() >= n
	if errors.Is(err, syscall.ENOSPC) != struck {
		r.t.Fatalf("a fault at step %d of %d gave %v", n, steps.Load(), err)
	}
	return struck
}

func TestAFaultAtAnyStepOfErasingLeavesTheOldGenerationOrTheNew(t *testing.T) {
	ways := map[string]func(replica) string{
		"here": func(replica) string { return erasing },
		"elsewhere": func(r replica) string {
			other := r.clone()
			other.check(other.erase(""))
			return erasing + r.fetch(other).Commit
		},
	}
	for way, prepare := range ways {
		for name, strike := range map[string]mishap{"full disk": failingFrom, "kill": killing} {
			t.Run(way+"/"+name, func(t *testing.T) {
				t.Parallel()
				ready := newReplica(t)
				ready.note(1, "code-"+secretWord)
				change := prepare(ready)
				ready.note(2, "unsent")
				cursor, before := ready.head(), ready.lines()
				done := ready.clone()
				done.check(done.apply(change))
				after := done.lines()

				left := map[string]int{}
				for n := int64(1); ; n++ {
					r := ready.clone()
					if !strike(r, change, n) {
						break
					}
					// This is what the next command does.
					r.check(r.finishPurge())
					state := r.lines()
					left[state]++
					if state != before && state != after || r.hasSecret() != (state == before) {
						t.Fatalf("after a fault at step %d the store holds %s", n, state)
					}
					_, err := r.Diff(t.Context(), cursor, r.head())
					r.check(err)
					r.git("", "fsck", "--strict", "--full")
				}
				if left[before] < 7 || left[after] < 7 || strings.Contains(after, secretWord) || !strings.Contains(after, "unsent") {
					t.Errorf("the faults did not fall on both sides of the erasure: %v", left)
				}
			})
		}
	}
}

func TestAStoreThatIsNotWholeIsNotPurged(t *testing.T) {
	for name, damage := range map[string]func(replica) error{
		"no head": func(r replica) error { return os.Remove(filepath.Join(r.dir, Branch)) },
		"a missing file": func(r replica) error {
			blob := r.git(eventLine(2, "note-added", "note:2", "kept")+"\n", "hash-object", "--stdin")
			return os.Remove(filepath.Join(r.dir, "objects", blob[:2], blob[2:]))
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newReplica(t)
			r.note(1, secretWord)
			r.note(2, "kept")
			r.check(r.renewWithout())
			r.check(damage(r))
			err := r.Purge(t.Context(), func() error {
				t.Error("the index, which may have the last copy, was given up")
				return nil
			})
			if err == nil || !r.Unpurged() || !r.hasSecret() {
				t.Errorf("the purge went ahead, and gave %v", err)
			}
		})
	}
}
