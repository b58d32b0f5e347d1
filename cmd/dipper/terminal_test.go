//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
	"github.com/creack/pty"
	"github.com/hinshun/vt10x"
)

// Keys, as a terminal sends them. Escape has the form that needs no pause after it.
const (
	keyEnter, keyEsc, keyTab            = "\r", "\x1b[27u", "\t"
	keyUp, keyDown, keyRight, keyEnd    = "\x1b[A", "\x1b[B", "\x1b[C", "\x1b[F"
	keyF1, keyF2, keyF3, keyF4, keyF5   = "\x1bOP", "\x1bOQ", "\x1bOR", "\x1bOS", "\x1b[15~"
	ctrlC, ctrlD, ctrlE, ctrlL, ctrlN   = "\x03", "\x04", "\x05", "\x0c", "\x0e"
	ctrlO, ctrlS, ctrlU, ctrlX          = "\x0f", "\x13", "\x15", "\x18"
	pasteStart, pasteEnd, askBackground = "\x1b[200~", "\x1b[201~", "\x1b]11;?"
)

// secondHalf fills the cell that a wide character covers, since the emulator gives every rune one.
const secondHalf = "\ue000"

// A terminal is dipper running on a real pseudo-terminal, and the screen that it has drawn.
type terminal struct {
	t      *testing.T
	cmd    *exec.Cmd
	pty    *os.File
	screen vt10x.Terminal
	// drawn has a value whenever there has been output, and is closed after the last.
	drawn chan struct{}

	mu  sync.Mutex
	raw strings.Builder
}

// onTerminal starts dipper on a terminal of 80 by 24.
func (m *machine) onTerminal(args ...string) *terminal {
	m.t.Helper()
	cmd := m.command("dipper", args...)
	cmd.Env = append([]string{"TERM=xterm-256color", "COLORTERM=truecolor", "LANG=C.UTF-8", "DIPPER_OFFLINE=1"}, cmd.Env...)
	file, err := pty.StartWithSize(cmd, &pty.Winsize{Cols: 80, Rows: 24})
	if err != nil {
		m.t.Fatal(err)
	}
	term := &terminal{t: m.t, cmd: cmd, pty: file, screen: vt10x.New(vt10x.WithSize(80, 24)), drawn: make(chan struct{}, 1)}
	go term.emulate()
	m.t.Cleanup(func() {
		_ = cmd.Wait() // The test's context has ended it, if nothing else has.
		_ = file.Close()
		// The race detector reports to the terminal, where nothing else would notice.
		if _, report, raced := strings.Cut(term.output(), "DATA RACE"); raced {
			m.t.Errorf("a data race:%s", report)
		}
	})
	return term
}

// workspace opens the workspace, and waits until it has read the project.
func (m *machine) workspace(shows string) *terminal {
	m.t.Helper()
	return m.onTerminal("tui").sees(shows)
}

func (term *terminal) emulate() {
	defer close(term.drawn)
	var rest, last string
	for buf := make([]byte, 1<<16); ; {
		n, err := term.pty.Read(buf)
		term.mu.Lock()
		term.raw.Write(buf[:n])
		term.mu.Unlock()

		var known strings.Builder
		for rest += string(buf[:n]); wholeRunes(rest) != ""; {
			seq, width, size, state := ansi.DecodeSequenceWc(wholeRunes(rest), ansi.NormalState, nil)
			if state != ansi.NormalState {
				break
			}
			rest = rest[size:]
			var repeats int
			switch _, notRepeat := fmt.Sscanf(seq, "\x1b[%db", &repeats); {
			case width > 0:
				last = string([]rune(seq)[0]) + strings.Repeat(secondHalf, width-1)
				known.WriteString(last)
			case notRepeat == nil:
				known.WriteString(strings.Repeat(last, repeats))
			case ansi.HasCsiPrefix(seq) && (strings.HasSuffix(seq, "u") || strings.ContainsAny(seq, "<=>$ ")):
				// The emulator would take these newer requests for older ones.
			default:
				known.WriteString(seq)
			}
		}
		if _, _ = term.screen.Write([]byte(known.String())); err != nil {
			return
		}
		select {
		case term.drawn <- struct{}{}:
		default:
		}
	}
}

// wholeRunes drops the start of a character that a read has cut in two, which
// the decoder would take for a part of the character before it.
func wholeRunes(s string) string {
	for i := len(s) - 1; i >= max(0, len(s)-utf8.UTFMax); i-- {
		if utf8.RuneStart(s[i]) && !utf8.FullRuneInString(s[i:]) {
			return s[:i]
		}
	}
	return s
}

func (term *terminal) text() string { return strings.ReplaceAll(term.screen.String(), secondHalf, "") }

// output returns every byte that the program has written.
func (term *terminal) output() string {
	term.mu.Lock()
	defer term.mu.Unlock()
	return term.raw.String()
}

func (term *terminal) until(what string, holds func() bool) *terminal {
	term.t.Helper()
	deadline := time.After(time.Minute)
	for running := true; !holds(); {
		if !running {
			term.t.Fatalf("the program ended before %s:\n%s", what, term.text())
		}
		select {
		case _, running = <-term.drawn:
		case <-deadline:
			term.t.Fatalf("gave up waiting until %s:\n%s", what, term.text())
		}
	}
	return term
}

// sees waits until the screen has all of texts at once, except those that start with !, which it must lack.
func (term *terminal) sees(texts ...string) *terminal {
	term.t.Helper()
	return term.until(fmt.Sprintf("the screen had %q", texts), func() bool {
		screen := term.text()
		return !slices.ContainsFunc(texts, func(s string) bool {
			s, unwanted := strings.CutPrefix(s, "!")
			return strings.Contains(screen, s) == unwanted
		})
	})
}

func (term *terminal) press(keys ...string) *terminal {
	term.t.Helper()
	if _, err := term.pty.WriteString(strings.Join(keys, "")); err != nil {
		term.t.Fatal(err)
	}
	return term
}

// search pastes a query into the workspace. Typed, each of its beginnings would
// have a result too, and a test could take one of those for the last.
func (term *terminal) search(query string) *terminal {
	term.t.Helper()
	return term.press("/", pasteStart, query, pasteEnd, keyEnter)
}

// find waits for a text, and returns the cell at which it first starts, counting from 1.
func (term *terminal) find(s string) (x, y int) {
	term.t.Helper()
	term.until(fmt.Sprintf("the screen had %q", s), func() bool {
		before, _, found := strings.Cut(term.screen.String(), s)
		lines := strings.Split(before, "\n")
		x = len([]rune(lines[len(lines)-1])) + 1
		y = len(lines)
		return found
	})
	return x, y
}

// The buttons of the mouse, as a terminal numbers them.
const leftButton, leftHeld, wheelDown = 0, 32, 65

func mouseDown(button, x, y int) string { return fmt.Sprintf("\x1b[<%d;%d;%dM", button, x, y) }

func mouseUp(x, y int) string { return fmt.Sprintf("\x1b[<0;%d;%dm", x, y) }

func (term *terminal) click(s string) *terminal {
	term.t.Helper()
	x, y := term.find(s)
	return term.press(mouseDown(leftButton, x, y), mouseUp(x, y))
}

func (term *terminal) resize(cols, rows int) *terminal {
	term.t.Helper()
	term.screen.Resize(cols, rows)
	if err := pty.Setsize(term.pty, &pty.Winsize{Cols: uint16(cols), Rows: uint16(rows)}); err != nil {
		term.t.Fatal(err)
	}
	return term
}

// ends waits for the program to exit with a code, and to give the terminal back.
func (term *terminal) ends(code int) {
	term.t.Helper()
	deadline := time.After(time.Minute)
	for running := true; running; {
		select {
		case _, running = <-term.drawn:
		case <-deadline:
			term.t.Fatalf("the program is still running:\n%s", term.text())
		}
	}
	_ = term.cmd.Wait()
	if term.cmd.ProcessState.ExitCode() != code {
		term.t.Fatalf("%s, want exit %d:\n%s", term.cmd.ProcessState, code, term.text())
	}
	if term.screen.Mode()&(vt10x.ModeAltScreen|vt10x.ModeMouseMask) != 0 {
		term.t.Error("the terminal was left on its other screen, or reporting the mouse")
	}
}

// card makes a card, and returns its callsign.
func (m *machine) card(title string, flags ...string) string {
	m.t.Helper()
	return m.value("callsign", append([]string{"card", "create", title}, flags...)...)
}

// has checks one value in the JSON of a command.
func (m *machine) has(want, path string, args ...string) {
	m.t.Helper()
	if got := m.value(path, args...); got != want {
		m.t.Errorf("%s of dipper %s is %q, want %q", path, strings.Join(args, " "), got, want)
	}
}

// file writes a program or a text outside the checkout, and returns its path.
func (m *machine) file(name, content string) string {
	m.t.Helper()
	path := m.dir + "/" + name
	if err := os.WriteFile(path, []byte(content), 0o700); err != nil {
		m.t.Fatal(err)
	}
	return path
}
