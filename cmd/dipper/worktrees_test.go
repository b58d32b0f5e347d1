//go:build unix

package main

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// insist runs dipper as an agent would whose commands keep being killed: the
// first tries die at a random moment, and it tries again until one succeeds.
func (m *machine) insist(r *rand.Rand, dir string, args ...string) {
	for try := 0; ; try++ {
		cmd := m.command("dipper", args...)
		var out strings.Builder
		cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &out, &out
		if err := cmd.Start(); err != nil {
			m.t.Error(err)
			return
		}
		stop := func() bool { return false }
		if try < 2 {
			stop = time.AfterFunc(time.Duration(r.Int64N(int64(400*time.Millisecond))), func() { _ = cmd.Process.Kill() }).Stop
		}
		err := cmd.Wait()
		stop()
		if cmd.ProcessState.Exited() {
			if err != nil {
				m.t.Errorf("dipper %s: %v\n%s", strings.Join(args, " "), err, &out)
			}
			return
		}
	}
}

// leftovers waits for every process that has this machine's root in its
// environment to end, and returns those that do not. It needs Linux's /proc.
func (m *machine) leftovers() []string {
	for deadline := time.Now().Add(2 * time.Minute); ; time.Sleep(50 * time.Millisecond) {
		var alive []string
		environments, _ := filepath.Glob("/proc/[0-9]*/environ")
		for _, name := range environments {
			if env, _ := os.ReadFile(name); strings.Contains(string(env), "DIPPER_ROOT="+m.dir) {
				line, _ := os.ReadFile(filepath.Join(filepath.Dir(name), "cmdline"))
				alive = append(alive, strings.ReplaceAll(string(line), "\x00", " "))
			}
		}
		if alive == nil || time.Now().After(deadline) {
			return alive
		}
	}
}

func TestEightWorktreesWorkAndSyncUnderLoadAndKills(t *testing.T) {
	m := newMachine(t)
	remote := filepath.Join(m.dir, "memory.git")
	m.must("dipper", "connect", remote, "--create")
	m.must("dipper", "share")
	const worktrees, rounds = 8, 2
	var cards []string
	for i := range worktrees {
		m.must("git", "worktree", "add", "--quiet", fmt.Sprint("../tree", i))
		cards = append(cards, m.value("id", "card", "create", fmt.Sprint("Card ", i), "--offline"))
	}
	load := exec.CommandContext(t.Context(), "sh", "-c", "while :; do :; done")
	if err := load.Start(); err != nil {
		t.Fatal(err)
	}

	notes := together(worktrees, func(i int) (notes []string) {
		r := rand.New(rand.NewPCG(uint64(i), 1))
		dir := filepath.Join(m.dir, fmt.Sprint("tree", i))
		for round := range rounds {
			name := fmt.Sprintf("%d.%d", i, round)
			m.insist(r, dir, "start", cards[i])
			m.must("sh", "-c", `cd "$0" && echo "$1" > file && git add file && git commit --quiet --message "$1"`, dir, name)
			m.insist(r, dir, "checkpoint", "Checkpoint "+name, "--decision", "decision "+name)
			m.insist(r, dir, "handoff", "Handoff "+name, "--dead-end", "dead end "+name, "--commit", "HEAD")
			m.insist(r, dir, "sync")
			notes = append(notes, "decision "+name, "dead end "+name)
		}
		return notes
	})
	if err := load.Process.Kill(); err != nil && !errors.Is(err, os.ErrProcessDone) {
		t.Error(err)
	}
	_ = load.Wait() // It was killed.

	if alive := m.leftovers(); alive != nil {
		t.Errorf("these are still running: %q", alive)
	}
	m.holdsOnce(notes)
	for _, card := range cards {
		types := "," + m.value("events.*.type", "card", "history", card, "--limit", "0") + ","
		for _, once := range []string{"work-started", "checkpoint", "handoff", "work-ended"} {
			if strings.Count(types, ","+once+",") != rounds {
				t.Errorf("%d rounds left %s", rounds, types)
			}
		}
	}
	// The remote has all of it.
	m.must("git", "-C", remote, "fsck", "--strict")
	if head := m.must("git", "-C", m.store, "rev-parse", "main"); !strings.Contains(m.must("git", "-C", remote, "for-each-ref"), strings.TrimSpace(head)) {
		t.Errorf("the remote lacks %s", head)
	}
}
