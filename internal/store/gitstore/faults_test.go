package gitstore

import (
	"errors"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"
)

// A change is one thing that moves a store's head.
type change struct {
	name string
	// prepare readies a store that holds "old". It returns the commit to merge,
	// or "" for a plain write.
	prepare       func(replica) string
	before, after string
}

func changes() []change {
	return []change{
		{"write", func(replica) string { return "" }, "old", "new old"},
		{"fast-forward", func(r replica) string {
			other := r.clone()
			other.append(2, "new")
			return r.fetch(other).Commit
		}, "old", "new old"},
		{"merge", func(r replica) string {
			other := r.clone()
			other.append(2, "new")
			r.append(2, "ours")
			return r.fetch(other).Commit
		}, "old ours", "new old ours"},
	}
}

func (r replica) apply(commit string) error {
	if rest, found := strings.CutPrefix(commit, erasing); found {
		return r.erase(rest)
	}
	if commit == "" {
		return r.tryAppend(2, "new")
	}
	_, err := r.Merge(r.t.Context(), Arrival{Commit: commit, ProjectID: replicated}, time.Now())
	return err
}

// A mishap makes a change go wrong at its nth step. It reports whether there was such a step.
type mishap func(r replica, commit string, n int64) (struck bool)

// failing returns err at the nth step, and if it lasts, at every later one, so
// that cleaning up fails too.
func failing(err error, lasts bool) mishap {
	return func(r replica, commit string, n int64) bool {
		var steps atomic.Int64
		r.beforeStep = func() error {
			if step := steps.Add(1); step == n || lasts && step > n {
				return err
			}
			return nil
		}
		defer func() { r.beforeStep = nil }()
		var warning error
		r.Warn = func(err error) { warning = err }
		before := r.head()
		failure := r.apply(commit)
		struck := steps.Load() >= n
		// Once the head has moved, a fault is only a warning.
		if errors.Is(errors.Join(failure, warning), err) != struck || (failure == nil) != (r.head() != before) {
			r.t.Fatalf("a fault at step %d of %d gave the failure %v and the warning %v", n, steps.Load(), failure, warning)
		}
		return struck
	}
}

// victimVariable tells a copy of this test binary what to change, and at which step to die.
const victimVariable = "DIPPER_TEST_VICTIM"

func killing(r replica, commit string, n int64) bool {
	cmd := exec.CommandContext(r.t.Context(), os.Args[0], "-test.run=^TestAFaultAtAnyStepLeavesTheOldStateOrTheNew$")
	cmd.Env = append(os.Environ(), victimVariable+"="+strings.Join([]string{r.dir, commit, strconv.FormatInt(n, 10)}, "\n"))
	out, err := cmd.CombinedOutput()
	if err != nil && len(out) > 0 {
		r.t.Fatalf("the victim failed by itself: %s", out)
	}
	return err != nil
}

func beVictim(t *testing.T, dir, commit, step string) {
	t.Helper()
	s, openErr := Open(dir)
	n, stepErr := strconv.ParseInt(step, 10, 64)
	self, selfErr := os.FindProcess(os.Getpid())
	r := replica{s, t}
	r.check(errors.Join(openErr, stepErr, selfErr))
	var steps atomic.Int64
	s.beforeStep = func() error {
		if steps.Add(1) >= n {
			r.check(self.Kill())
			select {}
		}
		return nil
	}
	r.check(r.apply(commit))
}

func TestAFaultAtAnyStepLeavesTheOldStateOrTheNew(t *testing.T) {
	if victim := strings.Split(os.Getenv(victimVariable), "\n"); len(victim) == 3 {
		beVictim(t, victim[0], victim[1], victim[2])
		return
	}
	mishaps := map[string]mishap{"error": failing(syscall.EIO, false), "full disk": failing(syscall.ENOSPC, true), "kill": killing}
	for _, c := range changes() {
		for name, strike := range mishaps {
			t.Run(c.name+"/"+name, func(t *testing.T) {
				t.Parallel()
				ready := newReplica(t)
				ready.append(1, "old")
				commit := c.prepare(ready)
				left := map[string]int{}
				for n, ends := int64(1), 0; ; n++ {
					r := ready.clone()
					if !strike(r, commit, n) {
						r.holds(c.after)
						// An object's folder may exist or not, so runs differ by a few
						// steps, and the last one can be missed.
						ends++
						if left[c.after] > 0 || ends == 30 {
							break
						}
						n = max(0, n-2)
						continue
					}
					state := r.lines()
					left[state]++
					if state != c.before && state != c.after {
						t.Fatalf("after a fault at step %d the store holds %q", n, state)
					}
					// The next command needs no help, whether it repeats this one or not.
					if state == c.before && n%2 == 0 {
						r.check(r.apply(commit))
						state = c.after
					}
					r.append(3, "then")
					r.holds(state + " then")
					r.git("", "fsck", "--strict", "--full")
				}
				if left[c.before] < 7 || left[c.after] == 0 {
					t.Errorf("the faults did not fall on both sides of the moment of the change: %v", left)
				}
			})
		}
	}
}
