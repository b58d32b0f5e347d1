package tui

import (
	"slices"

	"github.com/dipper/dipper/cards"
)

// An action is something that the person can ask for. The keys, the hints at
// the foot of the screen and the help all come from the one list of them.
type action struct {
	keys []string
	// label names it in a hint, and help in the help.
	label, help string
	// applies is false if it has nothing to act on just now.
	applies bool
	writes  bool
	run     func()
}

// A topic is actions that the help lists together.
type topic struct {
	title   string
	actions []action
}

func (m *model) topics() []topic {
	card, selected := m.cards.selected()
	selected = selected && m.onCards()
	document, onDocument := m.library.current()
	onDocument = onDocument && m.tab == libraryTab
	item, waiting := m.inbox.current()
	waiting = waiting && m.tab == inboxTab

	const writes, reads = true, false
	with := func(do func(cards.Card)) func() { return func() { do(card) } }
	keys := func(keys ...string) []string { return keys }
	retire, other := "Retire", boardTab
	if card.Retired {
		retire = "Restore"
	}
	if m.cards.asBoard == m.onCards() {
		other = listTab
	}
	topics := []topic{
		{"Go", []action{
			{keys("f5", "b"), other.String(), "List or Board", true, reads, func() { m.show(other) }},
			{keys("f3", "i"), "Inbox", "Inbox", true, reads, func() { m.show(inboxTab) }},
			{keys("ctrl+l", "L"), "Library", "Library", true, reads, func() { m.show(libraryTab) }},
			{keys("tab"), "Next", "Next screen", true, reads, func() { m.show((m.tab + 1) % tabs) }},
			{keys("esc"), "Back", "Back, clear filters", true, reads, m.back},
			{keys("f1", "?"), "Help", "This help", true, reads, m.help},
			{keys("q", "ctrl+c"), "Quit", "Quit", true, reads, m.quit},
		}},
		{"Find", []action{
			{keys("/"), "Search", "Search cards", true, reads, m.beginSearch},
			{keys("f"), "Family", "Filter by family", m.onCards(), reads, m.chooseFamily},
			{keys("t"), "Tranche", "Filter by tranche", m.onCards(), reads, m.chooseTranche},
			{keys("ctrl+x"), "Retired", "Show or hide retired", m.onCards(), reads, m.toggleRetired},
			{keys("v"), "Read", "Read in full", selected || onDocument || waiting, reads, m.toggleWhole},
			{keys("J", "K"), "Scroll", "Scroll the preview", true, reads, func() { m.preview.text.scroll(scrollStep) }},
		}},
		{"Cards", []action{
			{keys("f2", "ctrl+n", "n"), "New", "New card", m.tab != libraryTab, writes, m.newCard},
			{keys("f4", "ctrl+e", "e"), "Edit", "Edit", selected, writes, with(m.editCard)},
			{keys("s"), "Status", "Set the status", selected, writes, with(m.chooseStatus)},
			{keys("p"), "Priority", "Set the priority", selected, writes, with(m.choosePriority)},
			{keys("a"), "Accept", "Accept finished work", selected && card.Status.Finishes(), writes, func() { m.review(card.ID) }},
			{keys("c"), "Note", "Add a note", selected, writes, with(m.addNote)},
			{keys("ctrl+d"), retire, "Retire or restore", selected, writes, with(m.retire)},
			{keys("r"), "History", "History", selected, reads, with(m.history)},
			{keys("y"), "Copy", "Copy the callsign", selected, reads, with(m.copyCallsign)},
		}},
		{"Library", []action{
			{keys("f2", "ctrl+n", "n"), "New", "New document", m.tab == libraryTab, writes, m.newDocument},
			{keys("f4", "ctrl+e", "e"), "Edit", "Edit", onDocument, writes, func() { m.editDocument(document.Name, false) }},
			{keys("ctrl+o", "E"), "$EDITOR", "Edit in $EDITOR", onDocument, writes, func() { m.editDocument(document.Name, true) }},
			{keys("r"), "Revisions", "Revisions", onDocument, reads, func() { m.revisions(document.Name) }},
		}},
		{"Inbox", []action{
			{keys("enter"), kindOf(item).verb, "Deal with the item", waiting, writes, func() { m.dealWith(item) }},
		}},
	}
	if m.Draft != nil {
		topics = append(topics, topic{"Agent", []action{
			{keys("space"), "Mark", "Mark a card", selected, reads, with(m.mark)},
			{keys("enter"), "Insert", "Insert into the draft", selected, reads, with(m.insert)},
		}})
	}
	for i := range topics {
		topics[i].actions = slices.DeleteFunc(topics[i].actions, func(a action) bool { return a.writes && m.ReadOnly })
	}
	return slices.DeleteFunc(topics, func(t topic) bool { return len(t.actions) == 0 })
}

// actionFor returns the action that a key has just now.
func (m *model) actionFor(key string) (action, bool) {
	for _, t := range m.topics() {
		for _, a := range t.actions {
			if a.applies && slices.Contains(a.keys, key) {
				return a, true
			}
		}
	}
	if key == "enter" {
		return m.actionFor("v")
	}
	return action{}, false
}

// hinted lists the keys worth showing, the most useful first.
func (m *model) hinted() []string {
	switch {
	case m.preview.whole:
		return []string{"f1", "esc", "f4", "s", "a", "c", "r"}
	case m.tab == inboxTab:
		return []string{"f1", "enter", "v", "f5", "ctrl+l"}
	case m.tab == libraryTab:
		return []string{"f1", "f2", "f4", "ctrl+o", "r", "enter", "f5"}
	case m.Draft != nil:
		return []string{"f1", "enter", "space", "v", "/", "f5", "f2", "f4"}
	}
	return []string{"f1", "f2", "f4", "f5", "s", "a", "enter", "ctrl+l", "ctrl+d", "c", "r", "f3"}
}

// act does what a key means when no dialog or field has it.
func (m *model) act(key string) {
	if m.navigate(key) {
		return
	}
	if a, ok := m.actionFor(key); ok {
		a.run()
	}
}

func (m *model) navigate(key string) bool {
	if m.preview.whole && m.preview.text.key(key) {
		return true
	}
	main, _ := m.panes()
	page := map[tab]int{listTab: main.H - 3, boardTab: main.H / 4, inboxTab: main.H / 3, libraryTab: main.H / 3}[m.tab]
	by, moves := moveBy(key, page)
	switch {
	case moves && m.tab == inboxTab:
		m.inbox.moveTo(m.inbox.cursor + by)
	case moves && m.tab == libraryTab:
		m.library.moveTo(m.library.cursor + by)
	case moves:
		m.cards.moveTo(m.cards.column, m.cards.lane().cursor+by)
	case key == "K":
		m.preview.text.scroll(-scrollStep)
	case key == "shift+tab":
		m.show((m.tab + tabs - 1) % tabs)
	case m.tab == boardTab && (key == "left" || key == "h"):
		m.cards.nextColumn(-1)
	case m.tab == boardTab && (key == "right" || key == "l"):
		m.cards.nextColumn(1)
	default:
		return false
	}
	return true
}

// back undoes the latest narrowing of the screen.
func (m *model) back() {
	switch c := &m.cards; {
	case m.preview.whole:
		m.preview.whole = false
	case !m.onCards() && c.asBoard:
		m.show(boardTab)
	case !m.onCards():
		m.show(listTab)
	case c.query != "":
		c.search.Reset("")
		c.query = ""
	case c.family.id != "" || c.tranche.id != "":
		c.family, c.tranche = choice{}, choice{}
	case m.Draft != nil:
		m.quit()
	}
}
