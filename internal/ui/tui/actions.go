package tui

import (
	"slices"

	"github.com/dipper/dipper/cards"
	"github.com/dipper/dipper/internal/rules/fingerprint"
	"github.com/dipper/dipper/memory"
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

// The values of an action's writes.
const writes, reads = true, false

func keys(names ...string) []string { return names }

// A topic is actions that the help lists together.
type topic struct {
	title   string
	actions []action
}

// topics lists every action. Of those that apply and share a key, the first has it.
func (m *model) topics() []topic {
	topics := []topic{
		m.goTopic(), m.marksTopic(), m.cardsTopic(), m.findTopic(), m.inboxTopic(), m.libraryTopic(), m.notesTopic(), m.logTopic(),
	}
	for i := range topics {
		topics[i].actions = slices.DeleteFunc(topics[i].actions, func(a action) bool { return a.writes && m.ReadOnly })
	}
	return slices.DeleteFunc(topics, func(t topic) bool { return len(t.actions) == 0 })
}

func (m *model) goTopic() topic {
	other := boardTab
	if m.cards.asBoard == m.onCards() {
		other = listTab
	}
	return topic{"Go", []action{
		{keys("f5", "b"), other.String(), "List or Board", true, reads, func() { m.show(other) }},
		{keys("f3", "i"), "Inbox", "Inbox", true, reads, func() { m.show(inboxTab) }},
		{keys("ctrl+l", "L"), "Library", "Library", true, reads, func() { m.show(libraryTab) }},
		{keys("f6", "N"), "Notes", "Notes", true, reads, func() { m.show(notesTab) }},
		{keys("f7", "H"), "Log", "Log of what happened", true, reads, func() { m.show(logTab) }},
		{keys("ctrl+p", "P"), "Project", "Another project", m.Draft == nil, reads, m.chooseProject},
		{keys("tab"), "Next", "Next screen", true, reads, func() { m.show((m.tab + 1) % tabs) }},
		{keys("esc"), "Back", "Back, unmark, clear", true, reads, m.back},
		{keys("f1", "?"), "Help", "This help", true, reads, m.help},
		{keys("q", "ctrl+c"), "Quit", "Quit", true, reads, m.quit},
	}}
}

func (m *model) findTopic() topic {
	concerned := m.concernedCard()
	return topic{"Find", []action{
		{keys("/"), "Search", "Search", true, reads, m.beginSearch},
		{keys("f"), "Family", "Filter by family", m.onCards(), reads, m.chooseFamily},
		{keys("t"), "Tranche", "Filter by tranche", m.onCards(), reads, m.chooseTranche},
		{keys("ctrl+x"), "Retired", "Show or hide retired", m.onCards(), reads, m.toggleRetired},
		{keys("v"), "Read", "Read in full", m.subject().id != "", reads, m.toggleWhole},
		{keys("o"), "Card", "Go to the item's card", concerned != "", reads, func() { m.goToCard(concerned) }},
		{keys("J", "K"), "Scroll", "Scroll the preview", true, reads, func() { m.preview.text.scroll(scrollStep) }},
	}}
}

// selectedCard returns the card under the cursor, if the screen shows cards.
func (m *model) selectedCard() (cards.Card, bool) {
	card, selected := m.cards.selected()
	return card, selected && m.onCards()
}

func (m *model) cardsTopic() topic {
	card, selected := m.selectedCard()
	finished := selected && card.Status.Finishes()
	with := func(do func(cards.Card)) func() { return func() { do(card) } }
	retire := "Retire"
	if card.Retired {
		retire = "Restore"
	}
	return topic{"Cards", []action{
		{keys("f2", "ctrl+n", "n"), "New", "New card", m.onCards() || m.tab == inboxTab, writes, m.newCard},
		{keys("f4", "ctrl+e", "e"), "Edit", "Edit", selected, writes, with(m.editCard)},
		{keys("s"), "Status", "Set the status", selected, writes, with(m.chooseStatus)},
		{keys("p"), "Priority", "Set the priority", selected, writes, with(m.choosePriority)},
		{keys("a"), "Review", "Accept or send back", finished, writes, func() { m.review(card.ID) }},
		{keys("d"), "Diff", "The work's diff", selected, reads, with(m.showDiff)},
		{keys("c"), "Note", "Add a note", selected, writes, func() { m.addNote(card.ID) }},
		{keys("C"), "Notes", "The card's notes", selected, reads, with(m.showNotesOf)},
		{keys("ctrl+d"), retire, "Retire or restore", selected, writes, with(m.retire)},
		{keys("r"), "History", "History", selected, reads, with(m.history)},
		{keys("y"), "Copy", "Copy the callsign", selected, reads, with(m.copyCallsign)},
	}}
}

func (m *model) marksTopic() topic {
	card, selected := m.selectedCard()
	if m.Draft != nil {
		return topic{"Agent", []action{
			{keys("space"), "Mark", "Mark a card", selected, reads, func() { m.toggleMark(card) }},
			{keys("enter"), "Insert", "Insert into the draft", selected, reads, func() { m.insert(card) }},
		}}
	}
	marked := m.actsOnMarks()
	return topic{"Several cards", []action{
		{keys("space"), "Mark", "Mark or unmark a card", selected, writes, func() { m.toggleMark(card) }},
		{keys("a"), "Accept", "Accept the marked", marked, writes, m.withMarked(m.acceptMarked)},
		{keys("p"), "Priority", "Set their priority", marked, writes, m.prioritizeMarked},
		{keys("f4", "ctrl+e", "e"), "Edit", "Label or link them", marked, writes, m.withMarked(m.editMarked)},
		{keys("ctrl+d"), "Retire", "Retire them", marked, writes, m.withMarked(m.retireMarked)},
	}}
}

func (m *model) inboxTopic() topic {
	item, waiting := m.inbox.current()
	kind := kindOf(item)
	return topic{"Inbox", []action{
		{keys("enter"), kind.verb, "Deal with the item", waiting && m.tab == inboxTab, writes, func() { kind.dealWith(m, item) }},
	}}
}

func (m *model) libraryTopic() topic {
	document, selected := m.library.current()
	selected = selected && m.tab == libraryTab
	return topic{"Library", []action{
		{keys("f2", "ctrl+n", "n"), "New", "New document", m.tab == libraryTab, writes, m.newDocument},
		{keys("f4", "ctrl+e", "e"), "Edit", "Edit", selected, writes, func() { m.editDocument(document.Name, false) }},
		{keys("ctrl+o", "E"), "$EDITOR", "Edit in $EDITOR", selected, writes, func() { m.editDocument(document.Name, true) }},
		{keys("r"), "Revisions", "Revisions", selected, reads, func() { m.revisions(document.Name) }},
	}}
}

func (m *model) notesTopic() topic {
	here := m.tab == notesTab
	n, selected := m.notes.current()
	selected = selected && here && stands(n)
	with := func(do func(memory.Note)) func() { return func() { do(n) } }
	return topic{"Notes", []action{
		{keys("f"), "Filter", "By kind, or only stale", here, reads, m.chooseNoteFilter},
		{keys("f2", "ctrl+n", "n"), "New", "New note", here, writes, func() { m.addNote(m.notes.filter.card) }},
		{keys("f4", "ctrl+e", "e"), "Correct", "Replace with a new one", selected, writes, with(m.correctNote)},
		{keys("a"), "Answer", "Answer a question", selected && isOpenQuestion(n), writes, func() { m.answer(n.ID, callsignOf(cardOfNote(n)), n.Text) }},
		{keys("c"), "Confirm", "A stale one still holds", selected && n.State == fingerprint.Stale, writes, with(m.confirmNote)},
		{keys("ctrl+d"), "Retract", "Retract", selected, writes, with(m.retractNote)},
	}}
}

func (m *model) logTopic() topic {
	return topic{"Log", []action{
		{keys("t"), "Period", "How far back", m.tab == logTab, reads, m.choosePeriod},
		{keys("f"), "Who", "Only one actor", m.tab == logTab, reads, m.chooseActor},
	}}
}

// actionFor returns the action that a key has just now.
func actionFor(topics []topic, key string) (action, bool) {
	for _, t := range topics {
		for _, a := range t.actions {
			if a.applies && slices.Contains(a.keys, key) {
				return a, true
			}
		}
	}
	if key == "enter" {
		return actionFor(topics, "v")
	}
	return action{}, false
}

// act does what a key means when no dialog or field has it.
func (m *model) act(key string) {
	if m.navigate(key) {
		return
	}
	if a, ok := actionFor(m.topics(), key); ok {
		a.run()
	}
}

// hinted lists the keys worth showing, the most useful first.
func (m *model) hinted() []string {
	switch {
	case m.preview.whole:
		return keys("f1", "esc", "f4", "s", "a", "d", "c", "r", "o")
	case m.actsOnMarks():
		return keys("space", "a", "p", "f4", "ctrl+d", "esc", "f1")
	case m.showsFound():
		return keys("f1", "enter", "o", "esc")
	case m.tab == inboxTab:
		return keys("f1", "enter", "v", "o", "f5", "ctrl+p")
	case m.tab == libraryTab:
		return keys("f1", "f2", "f4", "ctrl+o", "r", "enter", "f5")
	case m.tab == notesTab:
		return keys("f1", "f", "a", "c", "f2", "f4", "ctrl+d", "o", "enter")
	case m.tab == logTab:
		return keys("f1", "t", "f", "o", "enter", "ctrl+p")
	case m.Draft != nil:
		return keys("f1", "enter", "space", "v", "/", "f5", "f2", "f4")
	}
	return keys("f1", "f2", "f4", "f5", "a", "s", "enter", "space", "d", "ctrl+p", "ctrl+d", "c", "r")
}
