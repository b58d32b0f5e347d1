//go:build unix

package main

import (
	"bufio"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/creack/pty"
)

// lingering is a check whose grandchild holds a pipe open for as long as it lives.
const lingering = `(echo started; exec sleep 600) > ../pipe & wait`

// openPipe makes the pipe of lingering. Reading it ends once nobody has it open.
func (m *machine) openPipe() (r, w *os.File) {
	m.t.Helper()
	name := filepath.Join(m.dir, "pipe")
	err := syscall.Mkfifo(name, 0o600)
	if err == nil {
		r, err = os.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	}
	if err == nil {
		w, err = os.OpenFile(name, os.O_WRONLY, 0)
	}
	if err == nil {
		err = syscall.SetNonblock(int(r.Fd()), false)
	}
	if err != nil {
		m.t.Fatal(err)
	}
	m.t.Cleanup(func() { _ = r.Close() })
	return r, w
}

func TestAnEndedCheckTakesItsProcessGroupWithIt(t *testing.T) {
	t.Parallel()
	for ending, timeout := range map[string]string{"timed-out": "1s", "interrupted": "10m"} {
		t.Run(ending, func(t *testing.T) {
			t.Parallel()
			m := newMachine(t)
			card := m.value("callsign", "card", "create", "Slow", "--check", lingering)
			r, w := m.openPipe()
			verify := m.command("dipper", "verify", card, "--timeout", timeout)
			if err := verify.Start(); err != nil {
				t.Fatal(err)
			}
			if ending == "interrupted" {
				if _, err := bufio.NewReader(r).ReadString('\n'); err != nil {
					t.Fatal(err)
				}
				if err := verify.Process.Signal(os.Interrupt); err != nil {
					t.Fatal(err)
				}
			}
			if err := verify.Wait(); verify.ProcessState.ExitCode() != 1 {
				t.Errorf("verify ended with %v", err)
			}
			_ = w.Close()
			if _, err := io.ReadAll(r); err != nil {
				t.Error(err)
			}
			if got := m.value("evidence.*.ending", "evidence", card); got != ending {
				t.Errorf("the record says %q", got)
			}
		})
	}
}

func TestTrustAsksAboutEachCommandOnATerminal(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	manifest := filepath.Join(m.dir, "manifest.json")
	if err := os.WriteFile(manifest, []byte(`{"cards": [{"title": "Foreign", "checks": ["echo a\u001b[8m; hidden", "echo b", "echo c"]}]}`), 0o600); err != nil {
		t.Fatal(err)
	}
	m.must("dipper", "apply", manifest, "--expect", m.value("revision", "orient"))
	terminal, err := pty.Start(m.command("dipper", "trust"))
	if err != nil {
		t.Fatal(err)
	}
	defer terminal.Close()
	if _, err := terminal.WriteString("\ny\nq\n"); err != nil {
		t.Fatal(err)
	}
	shown, _ := io.ReadAll(terminal) // It ends in an error once the command has gone.
	if !strings.Contains(string(shown), `echo a\x1b[8m; hidden`) {
		t.Errorf("the terminal showed %q", shown)
	}
	if got := m.value("commands.*.command", "trust"); got != "echo a\x1b[8m; hidden,echo c" {
		t.Errorf("still waiting: %q", got)
	}
}

func TestUnreadableIsNeverFreshEvenOnAReadOnlyRoot(t *testing.T) {
	m := newMachine(t)
	m.must("sh", "-c", "mkdir open closed && touch open/a closed/b secret")
	for _, path := range []string{"open", "closed/b", "secret"} {
		m.must("dipper", "note", "add", "About "+path, "--path", path)
	}
	m.must("chmod", "0", "closed", "secret")
	t.Cleanup(func() { _ = os.Chmod(filepath.Join(m.checkout, "closed"), 0o700) })
	out, _ := m.readOnly()("note", "list", "--json")
	if got, err := jsonAt([]byte(out), "notes.*.freshness"); got != "unknown,unknown,fresh" {
		t.Errorf("freshness is %q (%v) in %s", got, err, out)
	}
}
