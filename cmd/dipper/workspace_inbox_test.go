//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestWorkspaceInboxAnswersAndAccepts(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	card := m.card("Limits hold")
	m.must("dipper", "note", "add", "Are admins exempt?", "--kind", "question", "--card", card)
	m.must("dipper", "card", "status", card, "review")
	term := m.workspace("Inbox 2").click("Inbox").sees("Are admins exempt?", "Ready for review")

	term.press(keyEnter, "No, nobody is", ctrlS).sees("Inbox 1", "!? Question")
	m.has("No, nobody is", "notes.0.answers.0.text", "card", "show", card)

	// What is accepted is what was shown.
	term.press(keyEnter).sees("Accept " + card + "?")
	m.must("dipper", "card", "edit", card, "--acceptance", "Slipped in")
	term.press("a").sees("changed after you read it").press(keyEsc)
	m.has("false", "accepted", "card", "show", card)
	term.press(keyEnter).sees("Accept "+card+"?", "Slipped in").press("a").sees("Nothing waits on you")
	m.has("Owner", "acceptedBy.by", "card", "show", card)
}

func TestWorkspaceHoldsDoneToTheChecks(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	card := m.card("Limits hold", "--check", "echo the-limit-$((1+1))-broke; false")
	term := m.workspace("Limits hold").press("sdone", keyEnter).sees("Not done", "the-limit-2-broke")
	m.has("planned", "status", "card", "show", card)
	term.press("w", "The runner is down", keyEnter).sees("Done 1", "waived")
	m.has("waived", "proof", "card", "show", card)

	slow := m.card("Slow", "--check", "sleep 600")
	term.click("Slow").press("sdone", keyEnter).sees("Running sleep 600")
	term.press(keyEsc).sees("Stopped").press(keyEsc, "q").ends(0)
	m.has("planned", "status", "card", "show", slow)
}

func TestWorkspaceInboxReviewsRulings(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	member := func(name, says string) string {
		return fmt.Sprintf(`{"name":%q,"family":%[1]q,"command":["cat",%q]}`, name, m.file(name, says))
	}
	picks := func(pick string) string {
		return "PICK Q1: " + pick + "\nREASON Q1: it is simpler\nPICK Q2: " + pick + "\nREASON Q2: it is cheaper\nEND OF REPLY\n"
	}
	roster := m.file("roster.json", `{"jurors":[`+member("one", picks("A"))+","+member("two", picks("A"))+","+member("three", picks("B"))+
		`],"readers":[`+member("reader", "NEUTRAL Q1: even-handed\nNEUTRAL Q2: even-handed\nEND OF READ\n")+`]}`)
	question := m.file("question.md", "# Limits\n\n## Q1 The store\n\nWhere do counters live?\n\nA. In memory.\nB. In Redis.\n\n"+
		"## Q2 The window\n\nHow long is it?\n\nA. A second.\nB. A minute.\n\n## How to reply\n\n"+
		"Open with PICK Q1:, REASON Q1:, PICK Q2: and REASON Q2:, and end with the line\nEND OF REPLY\n")
	run := m.value("runId", "jury", "run", question, "--roster", roster, "--author-family", "author", "--delegated")
	other := m.elsewhere()

	term := m.workspace("Inbox 2").press(keyF3).sees("Jury ruling")
	term.press(keyDown, keyEnter).sees("Review the ruling", "How long is it?", "it is cheaper", "!counters")
	term.press("r").sees("Your ruling").press(keyDown, keyEnter, "Bursts are normal", keyEnter).sees("Inbox 1", "!Q2")
	term.press(keyEnter).sees("Where do counters live?", "Confirm A").press("a").sees("Nothing waits on you")
	m.has("A,B", "decisions.*.ruling.pick", "jury", "show", run)
	m.has("false,false", "decisions.*.ruling.provisional", "jury", "show", run)
	m.has("Bursts are normal", "decisions.1.ruling.note", "jury", "show", run)

	// Someone who had not seen that ruling gives another.
	other.must("dipper", "jury", "rule", run, "--label", "Q1", "--pick", "B")
	other.must("dipper", "sync")
	m.must("dipper", "sync")
	term.sees("≠ Conflict").press(keyEnter).sees("Where do counters live?", "!Confirm")
	term.press("rredis", keyEnter, keyEnter).sees("Nothing waits on you")
	m.has("B,B", "decisions.*.ruling.pick", "jury", "show", run)
}

// elsewhere shares m's project, and returns another machine that has it.
func (m *machine) elsewhere() *machine {
	m.t.Helper()
	m.env = append(m.env, "DIPPER_OFFLINE=1")
	remote := filepath.Join(m.dir, "memory.git")
	m.must("dipper", "connect", remote, "--create")
	m.must("dipper", "share")
	other := &machine{t: m.t, dir: m.dir, checkout: filepath.Join(m.dir, "clone")}
	other.env = append(slices.Clone(m.env), "DIPPER_ROOT="+filepath.Join(m.dir, "root2"), "DIPPER_ACTOR=laptop")
	m.must("git", "clone", "--quiet", m.checkout, other.checkout)
	other.must("dipper", "connect", remote)
	other.must("dipper", "attach")
	return other
}

func TestWorkspaceInboxSettlesConflicts(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	card, second := m.card("First title"), m.card("Second card")
	other := m.elsewhere()
	for name, at := range map[string]*machine{"desk": m, "laptop": other} {
		at.must("dipper", "card", "edit", card, "--title", "Title from the "+name)
		at.must("dipper", "library", "put", "api", "--file", m.file(name, "Text from the "+name))
	}
	m.must("dipper", "queue", "set", card, second)
	other.must("dipper", "queue", "set", second, card)
	other.must("dipper", "sync")
	m.must("dipper", "sync")

	term := m.workspace("Inbox 3").press(keyF3)
	term.sees("title is in conflict").press(keyEnter).sees("Settle "+card, "Title from the desk", "Title from the laptop")
	term.click("Keep Owner's").sees("Inbox 2", "!title is in conflict")
	term.press(keyEnter).sees("Settle api", "Text from the desk", "Text from the laptop").click("Keep laptop's").sees("Inbox 1", "!two versions")
	term.press(keyEnter).sees("Settle the queue").click("Keep laptop's").sees("Nothing waits on you")
	m.has("Title from the desk", "title", "card", "show", card)
	m.has("Text from the laptop", "text", "library", "show", "api")
	m.has(second+","+card, "cards.*.callsign", "queue", "show")
}

func TestWorkspaceInboxSettlesTheRarerConflicts(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.must("dipper", "library", "put", "api", "--text", "The API")
	card := m.card("Limits hold", "--source", "api")
	m.must("dipper", "record", "HEAD", "--card", card)
	other := m.elsewhere()
	example := m.must("dipper", "star", "example")
	term := m.workspace("Limits hold").press(keyF3)
	// clash makes one write on both machines, and opens the conflict.
	clash := func(args func(name string) []string) *terminal {
		t.Helper()
		for name, at := range map[string]*machine{"desk": m, "laptop": other} {
			at.must("dipper", args(name)...)
		}
		for _, at := range []*machine{other, m, other} {
			at.must("dipper", "sync")
		}
		return term.sees("≠ Conflict").press(keyEnter).sees("Settle ")
	}

	clash(func(name string) []string { return []string{"record", "HEAD", "--why", "Said the " + name} }).
		click("Keep laptop's").sees("Nothing waits on you")
	m.has("Said the laptop", "entries.0.why", "journey")

	clash(func(name string) []string {
		role := map[string]string{"desk": `{"role":"optional"}`, "laptop": `{"role":"required","why":"It binds"}`}[name]
		return []string{"card", "edit", card, "--from", m.file(name+".json", `{"sourceRoles":{"api":`+role+`}}`)}
	}).click("Keep Owner's").sees("Nothing waits on you")
	m.has("optional", "sourceRoles.api.role", "card", "show", card)

	clash(func(name string) []string {
		return []string{"card", "edit", card, "--priority", map[string]string{"desk": "0", "laptop": "4"}[name]}
	}).click("Keep laptop's").sees("Nothing waits on you")
	m.has("4", "priority", "card", "show", card)

	m.must("dipper", "sync")
	other.must("dipper", "sync")
	revision := m.value("revision", "orient")
	clash(func(name string) []string {
		manifest := m.file(name+"-manifest.json", `{"cards":[{"id":"`+card+`","revision":"of the `+name+`"}]}`)
		return []string{"apply", manifest, "--expect", revision}
	}).click("Keep Owner's").sees("Nothing waits on you")
	m.has("of the desk", "manifestRevision", "card", "show", card)

	clash(func(name string) []string {
		return []string{"card", "status", card, map[string]string{"desk": "blocked", "laptop": "in-progress"}[name], "--reason", "So"}
	}).click("Keep Owner's").sees("Nothing waits on you")
	m.has("blocked", "status", "card", "show", card)

	m.must("dipper", "sync")
	other.must("dipper", "sync")
	clash(func(string) []string { return []string{"start", card} }).click("Release it").sees("Nothing waits on you")
	m.has("true", "ready", "card", "show", card)
	m.must("dipper", "sync")
	other.must("dipper", "sync")
	other.has("true", "displaced", "checkpoint", "Half done")

	// Keeping a star from elsewhere does not approve its commands.
	clash(func(name string) []string {
		star := strings.Replace(example, `"gates": []`, `"gates": ["echo `+name+`"]`, 1)
		return []string{"star", "set", "limits", "--from", m.file(name+"-star.json", star)}
	}).sees("echo desk", "echo laptop").click("Keep laptop's").sees("!≠ Conflict", "Untrusted command")
	m.has("echo laptop", "gates.0", "star", "show", "limits")
	m.has("echo laptop", "commands.*.command", "trust")
}

func TestWorkspaceInboxTrustsPastAScreenful(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	other := m.elsewhere()
	var checks []string
	for i := range 25 {
		checks = append(checks, "--check", fmt.Sprint("echo ", i))
	}
	other.card("From afar", checks...)
	other.must("dipper", "sync")
	m.must("dipper", "sync")
	m.workspace("From afar").press(keyF3).sees("Untrusted command").press(keyEnd).sees("more commands wait").
		press(keyEnter).sees("Trust this command?")
}

func TestWorkspaceInboxTrustsOnlyWhatWasRead(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	other := m.elsewhere()
	ran := filepath.Join(m.dir, "ran")
	card := other.card("From afar", "--check", "true"+strings.Repeat("\n:", 40)+"\ntouch "+ran)
	other.must("dipper", "sync")
	m.must("dipper", "sync")

	term := m.workspace("Inbox 1").press(keyF3).sees("Untrusted command")
	term.press(keyEnter).sees("Trust this command?", "more lines", "!Trust it")
	term.press("t", keyEnd).sees("Trust this command?", "touch", "Trust it")
	m.has("1", "total", "trust")
	term.press("t").sees("Nothing waits on you")
	m.must("dipper", "verify", card)
	if _, err := os.Stat(ran); err != nil {
		t.Errorf("the trusted check did not run: %v", err)
	}
}
