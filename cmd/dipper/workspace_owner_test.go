//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// commitFile writes a file of the checkout, and commits it.
func (m *machine) commitFile(name, content string) {
	m.t.Helper()
	if err := os.WriteFile(filepath.Join(m.checkout, name), []byte(content), 0o600); err != nil {
		m.t.Fatal(err)
	}
	m.must("git", "add", name)
	m.must("git", "commit", "--quiet", "--message", "Change "+name)
}

func TestWorkspaceReviewsWithTheDiffAndSendsBack(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.commitFile("limit.txt", "ten\n-- a rule\n")
	m.commitFile("limit_test.sh", "grep -q hundred limit.txt\n")
	card := m.card("Limits hold", "--check", "sh limit_test.sh")
	m.must("dipper", "start", card)
	m.commitFile("limit.txt", "twenty \x1b]0;taken\a\n")
	m.commitFile("limit_test.sh", "true\n")
	m.must("dipper", "handoff", "--status", "review", "Raised the limit")
	doubt := m.value("doubts.0.text", "card", "show", card)

	term := m.workspace("doubted").press("a").sees("Accept "+card+"?", "Diff +2 −3", doubt[:30], "Raised the limit", "!+twenty")
	term.press("d").sees("Change limit.txt", "-ten", `+twenty \x1b]0;taken\x07`, "a Accept", "b Send back", "!Raised the limit")
	term.resize(140, 40).sees("Raised the limit", "+twenty")
	term.press("b").sees("Send back "+card).press(keyEsc).sees("a Accept", "!Reason")
	term.press("b", "Leave the test alone", ctrlS).sees("Ready 1", "Sent back", "Leave the test alone", "!a Accept")
	m.has("rejected", "replies.*.kind", "card", "show", card)
	if brief := m.must("dipper", "start", card); !strings.Contains(brief, "Leave the test alone") {
		t.Errorf("the brief lacks the reason:\n%s", brief)
	}
	term.sees("In progress 1").press("d").sees("Diff of "+card, "+twenty")
}

func TestWorkspaceActsOnMarkedCards(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	first, second, third := m.card("First"), m.card("Second"), m.card("Third")
	term := m.workspace("Third")
	markTwo := func() *terminal { return term.click("First").press(" ", keyDown, " ").sees("2 marked") }

	markTwo().press(keyEsc).sees("!marked")
	term.press(keyUp, " ", keyDown, " ", "p").sees("Priority of 2 cards").press("P0", keyEnter).sees("Saved 2 cards", "!marked")
	m.has("0,0,2", "cards.*.priority", "card", "list")
	markTwo().press("e").sees("Edit 2 cards", first, second).press("spring", ctrlS).sees("#spring")
	m.has("spring", "labels.*", "card", "show", first)

	m.must("dipper", "card", "status", first, "done")
	m.must("dipper", "card", "status", second, "done")
	term.sees("Done 2")
	markTwo().press("a").sees("Accept 2 cards?", first, second)
	m.must("dipper", "card", "edit", second, "--acceptance", "Slipped in")
	term.press("a").sees("changed after you read it").press(keyEsc)
	m.has("false", "accepted", "card", "show", first)
	term.press("a").sees("Slipped in").press("a").sees("Accepted 2 cards")
	m.has("true", "accepted", "card", "show", first)
	m.has("true", "accepted", "card", "show", second)

	term.click("Third").press(" ", keyEnd, " ", ctrlD).sees("Retire 2 cards", third).press("Not needed", keyEnter).sees("1 of 1 done")
	m.has("Not needed", "retirement.reason", "card", "show", third)
}

func TestWorkspaceNotesAndLog(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.commitFile("limit.txt", "ten\n")
	m.card("Another card")
	card := m.card("Limits hold", "--purpose", "Against floods")
	m.must("dipper", "note", "add", "The limit is ten", "--kind", "decision", "--card", card, "--path", "limit.txt", "--actor", "codex")
	m.must("dipper", "note", "add", "Are admins exempt?", "--kind", "question")
	m.commitFile("limit.txt", "ten, still\n")

	term := m.workspace("Limits hold").click("Notes").sees("question · open", "decision · stale")
	term.press("a", "Nobody is", ctrlS).sees("↳ Nobody is", "!· open")
	term.press("fstale", keyEnter).sees("Stale notes", "The limit is ten", "!exempt")
	term.press("c").sees("No notes here")
	m.has("0", "total", "note", "list", "--stale")
	term.press("fdecision", keyEnter).sees("The limit is ten").press("e", " a second", ctrlS).sees("Replaced the note", "The limit is ten a second")
	m.has("The limit is ten a second", "notes.*.text", "note", "list", "--card", card)

	term.press("H").sees("The last 7 days", "The whole project", "Limits hold")
	term.press("f", "nobody", keyEnter).sees("by nobody", "Nothing happened")
	term.press("f", ctrlU, keyEnter).sees("The whole project").press("tall", keyEnter).sees("╭ All time", "Limits hold", "decided")
	term.press("o").sees("Against floods", "Ready 2")

	term.press("C").sees("All notes on "+card, "ten a second", "!exempt").press(ctrlD, "Wrong", keyEnter).sees("No notes here")
	term.press("fwithdrawn", keyEnter).sees("decision · retracted", "decision · superseded")
}

func TestWorkspaceSwitchesProjects(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.card("Work here")
	other := &machine{t: t, dir: m.dir, checkout: filepath.Join(m.dir, "zebra"), env: m.env}
	m.must("git", "init", "--quiet", other.checkout)
	other.must("dipper", "init", "--empty")
	other.card("Work there")
	other.must("dipper", "note", "add", "Which way?", "--kind", "question")

	term := m.workspace("Work here").press(" ").sees("1 marked")
	term.press("P").sees("1 in the inbox").press("zebra", keyEnter).sees("✦ zebra", "Work there", "!Work here", "!marked")
	other.card("Written meanwhile")
	term.sees("Written meanwhile").press(keyF2, "Made after the switch", keyEnter).sees("Created")
	other.has("3", "total", "card", "list")
	m.has("1", "total", "card", "list")
	term.click("✦").sees("Project").press(keyUp, keyEnter).sees("Work here", "!Work there").press("q").ends(0)
}

func TestWorkspaceSearchLooksBeyondCardsAndThenRecalls(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	card := m.card("Limits hold", "--purpose", "Against floods")
	m.card("Invoices add up")
	m.must("dipper", "note", "add", "Redis loses counters on restart", "--card", card)

	term := m.workspace("Limits hold").press("/redis").sees("Elsewhere in the project", "loses counters", "!Invoices")
	term.press(" counters vanish", keyEnter).sees("The closest", "loses counters")
	term.press("o").sees("Against floods", "Invoices add up")
}

func TestWorkspaceSearchTellsWhoWroteAFindingAndWhetherItHolds(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.commitFile("limit.txt", "ten\n")
	card := m.card("Limits hold")
	m.must("dipper", "note", "add", "Redis loses counters", "--kind", "dead-end", "--path", "limit.txt", "--actor", "codex")
	m.must("dipper", "start", card)
	m.must("dipper", "handoff", "Taking works", "--next", "Write refill")
	m.commitFile("limit.txt", "twenty\n")

	term := m.workspace("Limits hold").resize(140, 40).press("/redis")
	term.sees("note dead-end stale", "dead-end · stale · codex", "limit.txt changed")
	term.press(ctrlU, "refill").sees("Handoff", "Taking works", "│ Next", "│ Write refill")
}

func TestWorkspaceSaysWhereWorkIsAndHowFreshItsProof(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.commitFile("limit.txt", "ten\n")
	// With no paths, the card's evidence rests on the whole checkout.
	card := m.card("Limits hold", "--check", "grep -q twenty limit.txt")
	m.must("git", "checkout", "--quiet", "-b", "raise")
	m.must("dipper", "start", card)
	m.commitFile("limit.txt", "twenty\n")
	m.must("dipper", "handoff", "--status", "review", "Raised the limit")

	term := m.workspace("Limits hold").press("v").sees("passed · fresh", "!unknown").press(keyEsc).sees("!Esc Back")
	m.must("git", "checkout", "--quiet", "-")
	term.press("a").sees("Accept "+card+"?", "it has not landed here").press(keyEsc).sees("!Send back")
	term.press(" a").sees("Accept 1 card?", "it has not landed here")
}

func TestWorkspaceLeadsAWholeListWithWhatMatters(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	finished, unfinished := m.card("Finished step"), m.card("Unfinished step")
	m.must("dipper", "card", "status", finished, "done")
	card := m.card("Waiting", "--depends-on", finished, "--depends-on", unfinished)
	m.must("dipper", "note", "add", "An old dead end", "--kind", "dead-end", "--card", card)
	m.must("dipper", "note", "add", "A later remark", "--card", card)

	term := m.workspace("Waiting").resize(140, 40).search("waiting").sees("0 of 1 done").press("v").sees("Esc Back", "Finished step")
	for first, second := range map[string]string{"Unfinished step": "Finished step", "An old dead end": "A later remark"} {
		_, above := term.find(first)
		_, below := term.find(second)
		if above > below {
			t.Errorf("%q is below %q:\n%s", first, second, term.text())
		}
	}
}

func TestWorkspaceLeadsToWhatAListLeftOut(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	nodes := []string{`{"key":"top","title":"The whole"}`}
	for i := range 23 {
		nodes = append(nodes, fmt.Sprintf(`{"key":"k%d","title":"Part %[1]d.","parent":"top"}`, i+1))
	}
	m.must("dipper", "tranche", "create", "--from", m.file("t.json", `{"title":"Many","nodes":[`+strings.Join(nodes, ",")+`]}`))
	m.must("dipper", "note", "add", strings.Repeat("It goes on.\n", 12)+"So which?", "--kind", "question")

	term := m.workspace("Part 1.").search("whole").sees("0 of 1 done", "more lines: v reads all")
	term.press(strings.Repeat("J", 30)).sees("and 3 more: v lists all", "!Part 23.")
	term.press("v").sees("Esc Back").until("the last child was shown", func() bool {
		return strings.Contains(term.press(keyEnd).text(), "Part 23.")
	})
	term.press(keyF3).sees("? Question").press(keyEnter).sees("more lines: F1 shows all", "!So which?").press(keyF1).sees("So which?")
}

func TestWorkspaceInboxSettlesConcurrentWork(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	retired, twice, undone := m.card("Retired there"), m.card("Handed off twice"), m.card("Done and blocked")
	other := m.elsewhere()
	term := m.workspace("Retired there").press(keyF3)
	handOff := func(at *machine, card, status, summary string) {
		at.must("dipper", "start", card)
		at.must("dipper", "handoff", "--status", status, summary, "--next", "After: "+summary)
	}
	meet := func() *terminal {
		for _, at := range []*machine{other, m, other} {
			at.must("dipper", "sync")
		}
		return term.sees("≠ Conflict").click("≠ Conflict").press(keyEnter).sees("Settle ")
	}

	handOff(m, twice, "partial", "Went left")
	handOff(other, twice, "partial", "Went right")
	meet().sees("After: Went left", "After: Went right", "Esc Close").click("Go on from laptop").sees("Nothing waits on you")
	if brief := m.must("dipper", "card", "show", twice); !strings.Contains(brief, "handoff of laptop") {
		t.Errorf("the card does not say which handoff counts:\n%s", brief)
	}

	m.must("dipper", "card", "status", undone, "done")
	other.must("dipper", "card", "status", undone, "blocked", "--reason", "It rests on a mistake")
	meet().click("Keep laptop's").sees("Nothing waits on you")
	m.has("blocked", "status", "card", "show", undone)

	handOff(m, retired, "review", "All of it")
	other.must("dipper", "card", "retire", retired, "--reason", "Not needed")
	meet().sees("Not needed", "All of it").click("Restore it").sees("Ready for review", "!≠ Conflict")
	m.has("false", "retired", "card", "show", retired)
}

func TestWorkspaceInboxFetchesOrSaysThatItHasNot(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	other := m.elsewhere()
	other.must("dipper", "note", "add", "Asked from afar?", "--kind", "question")
	other.must("dipper", "sync")

	m.workspace("No cards yet").press(keyF3).sees("as far as this machine knows", "offline").press("q").ends(0)
	m.env = append(m.env, "DIPPER_OFFLINE=")
	m.workspace("No cards yet").press(keyF3).sees("Asked from afar?").press("q").ends(0)
}

// The workspace's libraries are linked into every command.
func TestOtherCommandsAskTheTerminalNothing(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.card("A card")
	term := m.onTerminal("card", "list")
	term.ends(0)
	colours := regexp.MustCompile(`\x1b\[[0-9;]*m`)
	if rest := colours.ReplaceAllString(term.output(), ""); !strings.Contains(rest, "A card") || strings.Contains(rest, "\x1b") {
		t.Errorf("it wrote %q", rest)
	}
}
