//go:build unix

package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"
)

// A herdrStandIn plays Herdr's command line and socket, as its documentation describes them.
type herdrStandIn struct {
	*machine
	// project is the checkout that the pane is in. The machine's own folder is the plugin's.
	project  string
	requests chan string
}

const herdrProgram = `#!/bin/sh
here=$(dirname "$0")
case "$*" in
"pane get w1:p2") cat "$here/pane.json" ;;
"plugin pane open "*)
	[ -e "$here/busy" ] && { echo '{"id":"1","error":{"code":"ui_busy","message":"busy"}}' >&2; exit 1; }
	printf '%s\n' "$@" > "$here/opened" ;;
"pane get "*) echo '{"id":"1","error":{"code":"pane_not_found","message":"no such pane"}}' >&2; exit 1 ;;
*) echo "usage" >&2; exit 2 ;;
esac
`

// inHerdr moves m into a plugin's surroundings. The socket gives answer to every request.
func inHerdr(m *machine, answer string) *herdrStandIn {
	m.t.Helper()
	// A socket's path must be short, and a test's own folder may not be.
	short, err := os.MkdirTemp("", "herdr")
	if err != nil {
		m.t.Fatal(err)
	}
	socket, err := net.Listen("unix", filepath.Join(short, "s"))
	if err != nil {
		m.t.Fatal(err)
	}
	m.t.Cleanup(func() {
		_ = socket.Close()
		_ = os.RemoveAll(short)
	})
	h := &herdrStandIn{m, m.checkout, make(chan string, 8)}
	go func() {
		for conn, err := socket.Accept(); err == nil; conn, err = socket.Accept() {
			request, _ := bufio.NewReader(conn).ReadString('\n')
			h.requests <- request
			fmt.Fprintln(conn, answer)
			_ = conn.Close()
		}
	}()
	m.checkout = m.value("path", "herdr", "path")
	m.env = append(m.env, "HERDR_ENV=1", "HERDR_PLUGIN_ID=dipper.cards", "HERDR_BIN_PATH="+m.file("herdr", herdrProgram),
		"HERDR_SOCKET_PATH="+socket.Addr().String(), "DIPPER_ROOT="+filepath.Join(m.dir, "not-the-root"))
	return h
}

const herdrOK = `{"id":"dipper","result":{"type":"ok"}}`

func (h *herdrStandIn) pane(agent, status, terminal string) {
	h.t.Helper()
	pane := h.file("pane.new", fmt.Sprintf(`{"id":"1","result":{"type":"pane_info","pane":{"pane_id":"w1:p2","terminal_id":%q,`+
		`"focused":true,"revision":1,"agent":%q,"agent_status":%q,"cwd":"/","foreground_cwd":%q}}}`, terminal, agent, status, h.project))
	if err := os.Rename(pane, filepath.Join(h.dir, "pane.json")); err != nil {
		h.t.Fatal(err)
	}
}

// manifestCommand returns the command of the manifest's only action, or of its only pane.
func (h *herdrStandIn) manifestCommand(table string) (argv []string) {
	h.t.Helper()
	manifest, err := os.ReadFile(filepath.Join(h.checkout, "herdr-plugin.toml"))
	if err == nil {
		err = json.Unmarshal(regexp.MustCompile(`(?s)\[\[` + table + `\]\].*?command = ([^\n]*)`).FindSubmatch(manifest)[1], &argv)
	}
	if err != nil {
		h.t.Fatal(err)
	}
	return argv
}

// invoke runs the action as Herdr would, and then the popup that it asks for.
func (h *herdrStandIn) invoke(pane string) *terminal {
	h.t.Helper()
	action, popup := *h.machine, *h.machine
	action.env = append(slices.Clone(h.env), fmt.Sprintf(`HERDR_PLUGIN_CONTEXT_JSON={"focused_pane_id":%q,"focused_pane_cwd":%q}`, pane, h.project))
	argv := h.manifestCommand("actions")
	action.must(argv[0], argv[1:]...)

	opened, err := os.ReadFile(filepath.Join(h.dir, "opened"))
	variables, ok := strings.CutPrefix(string(opened), "plugin\npane\nopen\n--plugin\ndipper.cards\n--entrypoint\npicker\n--env\n")
	if err != nil || !ok {
		h.t.Fatalf("the action ran herdr with %q: %v", opened, err)
	}
	popup.env = append(slices.Clone(h.env), strings.Split(strings.TrimSpace(variables), "\n--env\n")...)
	return popup.onTerminal(h.manifestCommand("panes")[1:]...)
}

func (h *herdrStandIn) wasSentNothing() {
	h.t.Helper()
	if len(h.requests) > 0 {
		h.t.Errorf("Herdr was sent %s", <-h.requests)
	}
}

func TestHerdrPastesBoundedContextWithoutEnter(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	first := m.card("/clear \x1b[201~\r the screen", "--purpose", "Line one\nline two\t\u0085"+strings.Repeat(" and on", 9000), "--acceptance", "It is clean")
	second := m.card("Second card")
	m.card("Left out")
	h := inHerdr(m, herdrOK)
	h.pane("claude", "done", "t1")
	h.invoke("w1:p2").sees("Claude Code is idle", "Second card").press(" j ").sees("2 marked cards").press(keyEnter).ends(0)

	var request struct {
		Method string
		Params map[string]string
	}
	if err := json.Unmarshal([]byte(<-h.requests), &request); err != nil {
		t.Fatal(err)
	}
	pasted := request.Params["text"]
	if request.Method != "pane.send_input" || request.Params["pane_id"] != "w1:p2" || len(request.Params) != 2 {
		t.Errorf("the request is %+v", request)
	}
	if strings.ContainsFunc(pasted, unicode.IsControl) || len(pasted) > 10<<10 || !strings.HasPrefix(pasted, "Context") || strings.Contains(pasted, "Left out") {
		t.Errorf("the paste is %q", pasted)
	}
	for _, want := range []string{first, second, "It is clean", "Second card"} {
		if !strings.Contains(pasted, want) {
			t.Errorf("the paste lacks %q: %q", want, pasted)
		}
	}
	h.wasSentNothing()
}

func TestHerdrBrowsesOnlyUnlessTheAgentIsIdle(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.card("A card")
	h := inHerdr(m, herdrOK)
	h.pane("codex", "working", "t1")
	term := h.invoke("w1:p2").sees("A card", "Browsing only: Codex is working")
	h.pane("codex", "idle", "t1")
	term.sees("Codex is idle")

	// Each of these comes about after the last look that the screen tells of.
	for _, pane := range [][4]string{
		{"codex", "working", "t1", "Codex is working"},
		{"claude", "blocked", "t1", "Claude Code has a dialog open"},
		{"claude", "unknown", "t1", "cannot tell"},
		{"gemini", "idle", "t1", "runs gemini, not Codex or Claude Code"},
		{"", "idle", "t1", "runs no agent"},
		{"codex", "idle", "t2", "pane has changed"},
	} {
		h.pane(pane[0], pane[1], pane[2])
		term.press(keyEnter).sees("Not done", "Nothing was inserted", pane[3]).press(keyEsc).sees("!Not done")
	}
	term.press(keyEsc).ends(0)
	h.invoke("gone").sees("A card", "Browsing only: Herdr refused: no such pane").press(keyEnter).sees("Not done")
	h.invoke("").sees("A card", "Browsing only: no pane had the focus")
	h.wasSentNothing()
}

func TestHerdrFailuresAreTold(t *testing.T) {
	t.Parallel()
	for answer, told := range map[string]string{
		`{"id":"dipper","error":{"code":"closed","message":"the pane is closed"}}`: "Herdr refused: the pane is closed",
		`{}`: "did not confirm the paste",
	} {
		m := newMachine(t)
		m.card("A card")
		h := inHerdr(m, answer)
		h.pane("codex", "idle", "t1")
		h.invoke("w1:p2").sees("A card").press(keyEnter).sees(told)

		h.file("busy", "")
		if out, _ := m.command("dipper", "herdr", "open").CombinedOutput(); !strings.Contains(string(out), "another dialog open") {
			t.Errorf("with Herdr busy, the action said %q", out)
		}
	}
}

func TestHerdrTellsHowToLinkACheckout(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.card("A card")
	project := m.value("projects.0.projectId", "project", "list")
	m.must("dipper", "unlink")
	m.onTerminal("tui").sees("not linked", "dipper init").ends(2)

	shell := *m
	h := inHerdr(m, herdrOK)
	h.pane("codex", "idle", "t1")
	term := h.invoke("w1:p2").sees("not linked", "dipper init")
	shell.must("dipper", "link", project)
	term.sees("A card", "!not linked")
}

func TestHerdrBrowseWritesNothing(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	card := m.card("A card")
	m.must("dipper", "note", "add", "Why?", "--kind", "question")
	before := m.must("git", "-C", m.store, "rev-parse", "main")
	term := m.onTerminal("herdr", "browse").sees("A card", "read-only", "!New", "!Edit")
	term.press(keyF2, keyF4, ctrlN, ctrlE, ctrlD, "spac", keyF5).sees("Planned 1", card)
	x, y := term.find(card)
	term.press(mouseDown(leftButton, x, y), mouseUp(78, y), keyF3).sees("Why?")
	term.press(keyEnter, ctrlL, keyF2, "q").ends(0)
	if after := m.must("git", "-C", m.store, "rev-parse", "main"); after != before {
		t.Error("the store has changed")
	}
}
