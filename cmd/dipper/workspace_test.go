//go:build unix

package main

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
)

func TestWorkspaceCommands(t *testing.T) { runScripts(t, "workspace", nil, nil) }

func TestWorkspaceMovesByKeysAndMouse(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.card("Parse the file", "--purpose", "# Why\n\nThe **old** parser is `slow`.")
	second := m.card("Write the file", "--purpose", "Saves are lost"+strings.Repeat("\n\nmore", 30)+"\n\nThe very end")
	term := m.workspace("The old parser is slow.").sees("Ready 2", "!**", "!# Why")

	term.press(keyDown).sees("Saves are lost", "!old parser", "!The very end")
	x, y := term.find("Saves are lost")
	term.press(strings.Repeat(mouseDown(wheelDown, x, y), 30)).sees("The very end", "!Saves are lost")
	term.click("Parse the file").sees("old parser")
	term.press(keyEnter).sees("old parser", "!Write the file").press(keyEsc).sees("Write the file")

	term.press(keyF5).sees("Planned 2", "In progress 0", "Blocked 0", "Review 0", "Done 0", second)
	x, y = term.find("Write the file")
	toX, toY := term.find("In progress")
	term.press(mouseDown(leftButton, x, y), mouseDown(leftHeld, toX, toY+4)).sees("Drop here")
	term.press(mouseUp(toX, toY+4)).sees("Planned 1", "In progress 1")
	m.has("in-progress", "status", "card", "show", second)

	// The selection has followed the card, and stays on it in the list.
	term.press(keyF5).sees("Saves are lost", "Ready 1")
	term.press("sblo", keyEnter, "No disk", keyEnter).sees("Blocked 1", "No disk")
	term.press("r").sees("History of "+second, "blocked: No disk").press(keyEsc)
	term.press(keyF1).sees("Every action", "List or Board", "Ctrl-L", "Ctrl-D", "Ctrl-X", "Ctrl-N", "Ctrl-E")
	term.resize(120, 40).sees("Deal with the item", "Another project", "Only one actor", "!↓")
	term.press(keyEsc, "q").ends(0)
}

func TestWorkspaceFollowsOtherWritersAndFilters(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	term := m.workspace("No cards yet")
	top := m.card("Billing works")
	m.card("Invoices add up", "--parent", top)
	m.must("dipper", "tranche", "create", "--from", m.file("t.json", `{"title":"Spring","nodes":[{"key":"a","title":"Search is quick"}]}`))
	term.sees("Billing works", "Invoices add up", "Search is quick")
	m.must("dipper", "start", "--next", "--actor", "codex")
	term.sees("In progress 1", "@codex")

	term.press("/invo").sees("0 of 1 done", "Invoices add up", "!Search is quick")
	term.press(ctrlU, "nowhere", keyEnter).sees("No cards match")
	term.press(keyEsc).sees("0 of 3 done")
	term.press("fbill", keyEnter).sees("0 of 2 done", "!Search is quick")
	term.press(keyEsc).sees("0 of 3 done")
	term.click("Tranche").click("Spring").sees("0 of 1 done", "Search is quick", "!Invoices")
}

func TestWorkspaceWritesCards(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	other := m.card("The other way")
	term := m.workspace("The other way")

	term.press(keyF2, keyEnter).sees("Title is missing")
	term.press("日本語 works", keyTab, pasteStart+"One\r\ttwo\rq"+pasteEnd, keyTab, "It loads", keyEnter, "It saves", ctrlS).sees("Created", "It saves")
	m.has("One\n\ttwo\nq", "cards.0.purpose", "card", "search", "日本語")
	m.has("It loads,It saves", "cards.0.acceptance.*", "card", "search", "日本語")
	made := m.value("cards.0.callsign", "card", "search", "日本語")

	term.click("Edit").sees("Edit "+made).press(" well", keyEsc).sees("Unsaved text")
	term.press(keyEsc, ctrlC).sees("Unsaved text").press("d").sees("!Unsaved text", "!Edit "+made)
	m.has("日本語 works", "title", "card", "show", made)
	term.press(ctrlE, " well").click("Ctrl-S Save").sees("Saved "+made, "日本語 works well")
	m.has("card-created,card-updated", "events.*.type", "card", "history", made)

	term.press(ctrlN, "Use ghp_"+strings.Repeat("a1B2", 9), keyEnter).sees("looks like a credential")
	term.press(keyEsc, keyEsc, "d")
	m.must("dipper", "card", "edit", other, "--depends-on", made)
	term.sees("Planned 1").press(ctrlD, "Not needed", keyTab, other, keyEnter).sees("still wait for it", "0 of 1 done", "!Retired 1")
	m.has("Not needed", "retirement.reason", "card", "show", made)
	m.has(m.value("id", "card", "show", other), "retirement.replacement", "card", "show", made)
	term.click("Show retired").sees("Retired 1").press(keyEnd).sees("Replaced by " + other)
	term.press(ctrlX).sees("[ ] Show retired", "!Retired 1")
	term.press(ctrlX).sees("Retired 1").press(keyEnd, ctrlD).sees("Restored " + made)
	m.has("false", "retired", "card", "show", made)
}

func TestWorkspaceEditThatRacesAWriteKeepsBoth(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	card := m.card("Old title", "--acceptance", "Shared")
	term := m.workspace("Old title")
	term.press(keyF4, ctrlU, "My title", keyTab, keyTab, keyEnter, "Mine too").sees("My title", "Mine too")

	m.must("dipper", "card", "edit", card, "--title", "Their title", "--purpose", "Their purpose", "--acceptance", "Theirs too", "--actor", "codex")
	term.press(ctrlS).sees("changed while you were editing", "codex", "Their title", "My title", "Their purpose")
	m.has("Their title", "title", "card", "show", card)

	term.press(keyEsc).sees("Edit "+card, "My title", "Their title", "Mine too", "Theirs too")
	// A second race is caught as the first was.
	m.must("dipper", "card", "edit", card, "--title", "A third title")
	term.press(ctrlS).sees("changed while you were editing", "A third title", "My title")
	term.press(ctrlS).sees("Saved " + card)
	m.has("My title", "title", "card", "show", card)
	m.has("Their purpose", "purpose", "card", "show", card)
	m.has("Shared,Mine too,Theirs too", "acceptance.*", "card", "show", card)
}

func TestWorkspaceLibrary(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.env = append(m.env, "TMPDIR="+m.dir, "EDITOR=sh "+m.file("editor", `printf '\tFrom outside\n' >> "$1"`))
	term := m.workspace("No cards yet").press(ctrlL).sees("The Library is empty")

	term.press(keyF2, "api", keyTab, "# The API", keyEnter, "First words", keyEnter, ctrlS).sees("Saved api", "First words", "!# The API")
	term.press(ctrlO).sees("Edit api", "From outside").press(ctrlS).sees("2 versions")
	m.has("# The API\nFirst words\n\tFrom outside\n", "text", "library", "show", "api")

	term.press(keyF4, "Mine ").sees("Mine # The API")
	m.must("dipper", "library", "put", "api", "--file", m.file("api.md", "Their words\n"))
	term.press(ctrlS).sees("api changed while you were editing", "Their words", "Mine # The API")
	term.press(keyEsc, keyEsc, "d")

	term.press(keyF2, "api", keyTab, "A namesake", ctrlS).sees("api changed while you were editing", "Their words", "A namesake")
	term.press(keyEsc, keyEsc, "d")
	m.has("Their words\n", "text", "library", "show", "api")

	term.press("r").sees("Revisions of api").press(keyEnd, keyEnter).sees("api, version 1", "First words")
	term.press("e", ctrlS).sees("4 versions")
	m.has("# The API\nFirst words\n", "text", "library", "show", "api")
}

func TestWorkspaceShowsStoredTextSafelyAtAnySize(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.card("Red \x1b]0;taken\a title", "--purpose", "Also &#27;]0;taken&#7; here \u202e")
	m.card(strings.Repeat("漢字", 60))
	term := m.workspace(`Red \x1b]0;taken\x07 title`).sees(`Also \x1b]0;taken\x07 here \u202e`)

	// However wide its characters, a row ends at the frame.
	framed := func(column int) func() bool {
		return func() bool {
			lines := strings.Split(term.screen.String(), "\n")
			return strings.Contains(lines[5], "漢") && []rune(lines[5])[column-1] == '│' && []rune(lines[2])[column-1] == '╮'
		}
	}
	term.until("the wide title fitted", framed(80))
	term.resize(121, 40).until("the preview stood beside the list", framed(60))
	term.resize(30, 8).sees("larger")
	term.resize(80, 24).until("the list came back", framed(80))
	term.press(keyF4).sees("Ctrl-S Save").press(keyEsc, "q").ends(0)
	if strings.Contains(term.output(), "\x1b]0;taken") {
		t.Error("stored text reached the terminal raw")
	}
}

func TestWorkspaceBoardShowsFewerColumnsInANarrowWindow(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.card("Still to do")
	m.must("dipper", "card", "status", m.card("Long finished"), "done")
	term := m.workspace("Still to do").resize(40, 12).press(keyF5).sees("Planned 1", "Still to do", "›", "!Long finished")
	term.press("l").sees("Done 1", "Long finished", "‹", "!Still to do")
}

func TestWorkspaceSuitsTheBackgroundOrDoesWithoutColour(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.card("A card")
	for ground, accent := range map[string]string{"ffff/ffff/ffff": "38;2;29;86;201", "0000/0000/0000": "38;2;130;170;255"} {
		term := m.workspace("A card")
		term.until("it asked for the background", func() bool { return strings.Contains(term.output(), askBackground) })
		term.press("\x1b]11;rgb:" + ground + "\a")
		term.until("it had colours for "+ground, func() bool { return strings.Contains(term.output(), accent) })
		x, y := term.press(keyF5).sees("Planned 1").find("A card")
		term.until("the selected tile was filled past its text", func() bool {
			term.screen.Lock()
			defer term.screen.Unlock()
			fill := term.screen.Cell(x, y-1).BG
			return fill == term.screen.Cell(x+15, y-1).BG && fill != term.screen.Cell(78, y-1).BG
		})
		term.press("q").ends(0)
	}

	m.env = append(m.env, "NO_COLOR=1")
	term := m.onTerminal("tui", "--theme", "dark").sees("▌ ● ", "A card")
	term.press("q").ends(0)
	if colour := regexp.MustCompile(`\x1b\[(\d+;)*(3[0-8]|4[0-8]|9\d|10\d)[;m]`).FindString(term.output()); colour != "" {
		t.Errorf("it wrote the colour %q", colour)
	}
}

func TestWorkspacePagesThroughManyCards(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	nodes := make([]string, 600)
	for i := range nodes {
		nodes[i] = fmt.Sprintf(`{"key":"k%d","title":"Card number %[1]d.","purpose":"Purpose %[1]d."}`, i+1)
	}
	m.must("dipper", "tranche", "create", "--from", m.file("t.json", `{"title":"Many","nodes":[`+strings.Join(nodes, ",")+`]}`))
	term := m.workspace("1 of 600")
	term.press(strings.Repeat("j", 149)).sees("150 of 600", "Purpose 150.")
	term.press(keyEnd).sees("600 of 600", "Card number 599.", "Purpose 600.")

	// The cursor stays on its card when another writer moves it far away.
	m.must("dipper", "card", "status", m.value("cards.0.id", "card", "list", "--offset", "599"), "in-progress")
	term.sees(" 1 of 600", "In progress 1", "Purpose 600.")
	term.press(keyF5).sees("Planned 599", "Card number 600.").press("h", keyEnd).sees("Card number 599.")
}
