package tui

import "github.com/dipper/dipper/cards"

// A movable is a list with a cursor.
type movable interface{ moveCursor(by int) }

// openList returns the list of two-line items that the screen shows, or nil if it shows cards.
func (m *model) openList() movable {
	switch {
	case m.tab == inboxTab:
		return &m.inbox
	case m.tab == libraryTab:
		return &m.library
	case m.tab == notesTab:
		return &m.notes
	case m.tab == logTab:
		return &m.log
	case m.showsFound():
		return &m.found
	}
	return nil
}

// navigate moves if a key is one that moves, and reports whether it is.
func (m *model) navigate(key string) bool {
	if m.preview.whole && m.preview.text.key(key) {
		return true
	}
	main, _ := m.panes()
	list := m.openList()
	page := main.H - 3
	if list != nil {
		page = main.H / 3
	} else if m.tab == boardTab {
		page = main.H / 4
	}
	by, moves := moveBy(key, page)
	switch {
	case moves && list != nil:
		list.moveCursor(by)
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

// showCards goes to the list or the board, whichever was shown last.
func (m *model) showCards() {
	if m.cards.asBoard {
		m.show(boardTab)
	} else {
		m.show(listTab)
	}
}

// back undoes the latest narrowing of the screen.
func (m *model) back() {
	switch c := &m.cards; {
	case m.preview.whole:
		m.preview.whole = false
	case !m.onCards():
		m.showCards()
	case c.query != "":
		c.clearSearch()
	case m.actsOnMarks():
		m.marked = nil
	case c.family.id != "" || c.tranche.id != "":
		c.family = choice{}
		c.tranche = choice{}
	case m.Draft != nil:
		m.quit()
	}
}

// concernedCard returns the id of the card that the selected item is about, if the item is not a card itself.
func (m *model) concernedCard() string {
	switch {
	case m.tab == inboxTab:
		item, _ := m.inbox.current()
		return item.Card
	case m.tab == notesTab:
		n, _ := m.notes.current()
		return cardOfNote(n)
	case m.tab == logTab:
		g, _ := m.log.current()
		return cardOf(g)
	case m.showsFound():
		f, _ := m.found.current()
		return f.Card
	}
	return ""
}

// goToCard selects a card, and clears the filters that could hide it.
func (m *model) goToCard(id string) {
	await(m, bind(m, cards.Show, cards.CardRequest{Card: id}), func(card cards.CardDetail) {
		m.showCards()
		c := &m.cards
		c.clearSearch()
		c.family = choice{}
		c.tranche = choice{}
		c.retired = c.retired || card.Retired
		c.toSelect = id
		m.refresh()
	})
}
