//go:build unix

package main

import (
	"io"
	"strings"
	"testing"

	"github.com/creack/pty"
)

func TestImportShowsProgressOnlyOnATerminal(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	const issue = `{"id":"gw-1","title":"Limit requests"}`
	screen, terminal, err := pty.Open()
	if err != nil {
		t.Fatal(err)
	}
	defer screen.Close()
	cmd := m.command("dipper", "import", "-")
	cmd.Stdin = strings.NewReader(issue)
	cmd.Stderr = terminal
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	terminal.Close()
	shown, _ := io.ReadAll(screen) // A terminal that has closed ends in an error.
	if err := cmd.Wait(); err != nil || !strings.Contains(string(shown), "░  40% writing") || !strings.HasSuffix(string(shown), "\r\x1b[K") {
		t.Errorf("the terminal shows %q; %v", shown, err)
	}

	cmd = m.command("dipper", "import", "-")
	cmd.Stdin = strings.NewReader(issue)
	if out, err := cmd.CombinedOutput(); err != nil || strings.ContainsAny(string(out), "\r\x1b") {
		t.Errorf("a pipe gets %q; %v", out, err)
	}
}
