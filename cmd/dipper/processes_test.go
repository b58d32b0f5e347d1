//go:build unix

package main

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

// A machine is a root and a linked checkout, for tests that start processes themselves.
type machine struct {
	t             *testing.T
	dir, checkout string
	env           []string
	store         string
}

func newMachine(t *testing.T) *machine {
	t.Helper()
	m := &machine{t: t, dir: t.TempDir()}
	var err error
	m.env, err = isolated(m.dir)
	m.checkout = filepath.Join(m.dir, "repo")
	if err = errors.Join(err, os.Mkdir(m.checkout, 0o700)); err != nil {
		t.Fatal(err)
	}
	m.must("git", "init", "--quiet")
	m.must("git", "commit", "--quiet", "--allow-empty", "--message", "Begin")
	m.store = m.value("store", "init")
	return m
}

func (m *machine) command(program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(m.t.Context(), program, args...)
	cmd.Dir, cmd.Env = m.checkout, m.env
	return cmd
}

// must runs a program that has to succeed, and returns its standard output.
func (m *machine) must(program string, args ...string) string {
	m.t.Helper()
	var stderr bytes.Buffer
	cmd := m.command(program, args...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		m.t.Errorf("%s %s: %v\n%s", program, strings.Join(args, " "), err, &stderr)
	}
	return string(out)
}

// value runs dipper, and returns a part of its JSON.
func (m *machine) value(path string, args ...string) string {
	m.t.Helper()
	value, err := jsonAt([]byte(m.must("dipper", append(args, "--json")...)), path)
	if err != nil {
		m.t.Error(err)
	}
	return value
}

// holdsOnce checks that the store is sound, and that both the index and a
// rebuilt one have each of the notes exactly once.
func (m *machine) holdsOnce(notes []string) {
	m.t.Helper()
	m.must("git", "-C", m.store, "fsck", "--strict", "--full")
	listed := m.value("notes.*.text", "note", "list", "--limit", "0")
	count := map[string]int{}
	for note := range strings.SplitSeq(listed, ",") {
		count[note]++
	}
	for _, note := range notes {
		if count[note] != 1 {
			m.t.Errorf("the acknowledged note %q is there %d times", note, count[note])
		}
	}
	if err := os.RemoveAll(filepath.Join(m.store, "..", "cache")); err != nil {
		m.t.Fatal(err)
	}
	if rebuilt := m.value("notes.*.text", "note", "list", "--limit", "0"); rebuilt != listed {
		m.t.Errorf("the index had\n%s\nand the store has\n%s", listed, rebuilt)
	}
}

// together runs n copies of work at once, and gathers what they return.
func together(n int, work func(i int) []string) []string {
	results := make([][]string, n)
	var group sync.WaitGroup
	for i := range n {
		group.Go(func() { results[i] = work(i) })
	}
	group.Wait()
	return slices.Concat(results...)
}

// collect runs `git gc`, at its most ruthless, until the returned function is called.
func (m *machine) collect() (stop func()) {
	done := make(chan struct{})
	var group sync.WaitGroup
	group.Go(func() {
		for {
			select {
			case <-done:
				return
			default:
				// It may lose a race for the branch's lock, as it may against any git.
				_ = m.command("git", "-C", m.store, "gc", "--quiet", "--prune=now").Run()
			}
		}
	})
	return func() {
		close(done)
		group.Wait()
	}
}

func TestThirtyTwoWritersAllSucceedBesideGitGC(t *testing.T) {
	m := newMachine(t)
	// They also race to build the index.
	if err := os.RemoveAll(filepath.Join(m.store, "..", "cache")); err != nil {
		t.Fatal(err)
	}
	stop := m.collect()
	notes := together(32, func(i int) (written []string) {
		for j := range 3 {
			written = append(written, m.value("text", "note", "add", fmt.Sprintf("note %d.%d", i, j), "--actor", "writer"))
		}
		return written
	})
	stop()
	m.holdsOnce(notes)
}

func TestKillsAtRandomMomentsLoseNoAcknowledgedWrite(t *testing.T) {
	m := newMachine(t)
	notes := together(4, func(i int) (acknowledged []string) {
		r := rand.New(rand.NewPCG(uint64(i), 0))
		// The delay grows after a kill and shrinks after a success, so it stays
		// near the length of a write however fast the machine is.
		delay, kills := 10*time.Millisecond, 0
		for j := 0; kills < 15 || len(acknowledged) < 10; j++ {
			note := fmt.Sprintf("note %d.%d", i, j)
			cmd := m.command("dipper", "note", "add", note, "--actor", "writer")
			var stderr bytes.Buffer
			cmd.Stderr = &stderr
			if err := cmd.Start(); err != nil {
				t.Error(err)
				return nil
			}
			timer := time.AfterFunc(delay/2+time.Duration(r.Int64N(int64(delay))), func() { _ = cmd.Process.Kill() })
			err := cmd.Wait()
			timer.Stop()
			switch {
			case err == nil:
				acknowledged = append(acknowledged, note)
				delay = delay * 3 / 4
			case cmd.ProcessState.Exited():
				t.Errorf("a write after a kill failed: %s", &stderr)
				return nil
			default:
				kills, delay = kills+1, delay*5/4
			}
		}
		return acknowledged
	})
	m.holdsOnce(notes)
}

func TestOfRacingStartsExactlyOneWins(t *testing.T) {
	m := newMachine(t)
	card := m.value("id", "card", "create", "Contested")
	codes := together(8, func(i int) []string {
		cmd := m.command("dipper", "start", card, "--actor", fmt.Sprint("racer", i))
		_ = cmd.Run()
		return []string{fmt.Sprint(cmd.ProcessState.ExitCode())}
	})
	slices.Sort(codes)
	if strings.Join(codes, "") != "03333333" {
		t.Errorf("the exit codes are %v", codes)
	}

	for i := range 6 {
		m.must("dipper", "card", "create", fmt.Sprint("Free ", i))
	}
	taken := together(6, func(int) []string { return []string{m.value("card.id", "start", "--next")} })
	slices.Sort(taken)
	if len(slices.Compact(taken)) != 6 {
		t.Errorf("six starts took the cards %v", taken)
	}
}

// readOnly makes the root read-only, and returns a way to run dipper as one to
// whom that matters: root may write anywhere, so under root it runs as nobody.
func (m *machine) readOnly() func(args ...string) (string, int) {
	m.t.Helper()
	const nobody = 65534
	program, err := exec.LookPath("dipper")
	if os.Geteuid() == 0 {
		binary, readErr := os.ReadFile(program)
		program = filepath.Join(m.dir, "dipper")
		syscall.ForkLock.Lock() // A child forked now would keep the file open for writing.
		err = errors.Join(readErr, os.WriteFile(program, binary, 0o700), os.Chmod(filepath.Dir(m.dir), 0o755))
		syscall.ForkLock.Unlock()
		err = errors.Join(err, filepath.WalkDir(m.dir, func(path string, _ fs.DirEntry, err error) error {
			return errors.Join(err, os.Lchown(path, nobody, nobody))
		}))
	}
	if err != nil {
		m.t.Fatal(err)
	}
	root := filepath.Join(m.dir, "root")
	m.must("chmod", "-R", "a-w", root)
	m.t.Cleanup(func() { _ = exec.Command("chmod", "-R", "u+w", root).Run() })
	return func(args ...string) (string, int) {
		cmd := m.command(program, args...)
		if os.Geteuid() == 0 {
			cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
		}
		out, _ := cmd.CombinedOutput()
		return string(out), cmd.ProcessState.ExitCode()
	}
}

func TestReadsWorkOnAReadOnlyRoot(t *testing.T) {
	for _, index := range []string{"current", "behind", "missing", "damaged"} {
		t.Run(index, func(t *testing.T) {
			m := newMachine(t)
			cache := filepath.Join(m.store, "..", "cache")
			m.must("cp", "-R", cache, cache+".old")
			m.must("dipper", "card", "create", "Readable")
			m.must("sh", "-c", map[string]string{
				"behind": `rm -r "$0" && mv "$0.old" "$0"`, "missing": `rm -r "$0"`, "damaged": `seq 9999 > "$0/index/index.db"`,
			}[index], cache)

			dipper := m.readOnly()
			for _, args := range [][]string{{"orient"}, {"card", "list"}, {"search", "readable"}} {
				if out, code := dipper(args...); code != 0 || !strings.Contains(out, "Readable") {
					t.Errorf("%v: exit %d\n%s", args, code, out)
				}
			}
			for _, args := range [][]string{{"note", "add", "Refused"}, {"start", "--next"}} {
				if out, code := dipper(args...); code != 4 || !strings.Contains(out, "read-only") || !strings.Contains(out, "writable_roots") {
					t.Errorf("%v: exit %d\n%s", args, code, out)
				}
			}
		})
	}
}

func TestALargeImportIsIndexedInTheBackgroundOrByTheNextCommand(t *testing.T) {
	t.Parallel()
	const cards = 5200
	var beads strings.Builder
	for i := range cards {
		fmt.Fprintf(&beads, `{"id":"bd-%d","title":"Task %d","status":"open","issue_type":"task"}`+"\n", i, i)
	}
	for _, waits := range []bool{true, false} {
		m := newMachine(t)
		load := m.command("dipper", "import", "-")
		load.Stdin = strings.NewReader(beads.String())
		if out, err := load.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
		if waits && runtime.GOOS == "linux" {
			m.leftovers()
			if info, err := os.Stat(filepath.Join(m.store, "..", "cache", "index", "index.db")); err != nil || info.Size() < cards*500 {
				t.Errorf("nothing has filled the index (%v)", err)
			}
		}
		if total := m.value("total", "card", "list", "--ready"); total != fmt.Sprint(cards) {
			t.Errorf("%s cards are ready", total)
		}
		if left := m.leftovers(); left != nil {
			t.Errorf("still running: %q", left)
		}
	}
}
