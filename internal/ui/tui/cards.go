package tui

import (
	"github.com/dipper/dipper/cards"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/ui/tui/editor"
	"github.com/dipper/dipper/internal/ui/views"
)

// columns is how many statuses there are.
const columns = 5

func statusOf(column int) card.Status { return card.Status(card.Planned.Choices()[column]) }

// A choice is a family or a tranche that the cards are narrowed to.
type choice struct{ id, title string }

// A cardFilter says which cards are shown, and how.
type cardFilter struct {
	family, tranche choice
	query           string
	retired         bool
	asBoard         bool
}

type cardsKey struct {
	cardFilter
	generation, reach int
	around            [columns]int
}

// A cardsTab is the cards of the List and the Board. A list is a board of one lane.
type cardsTab struct {
	cardFilter
	loader[cardsKey]
	board  views.Board
	lanes  [columns]window[cards.Card]
	column int
	// toSelect is the id of the card to select once it has been read.
	toSelect string

	search    *editor.Editor
	searching bool
	drag      *drag
}

func (c *cardsTab) lane() *window[cards.Card] { return &c.lanes[c.column] }

func (c *cardsTab) selected() (cards.Card, bool) { return c.lane().current() }

// followed returns the id of the card that the cursor should stay on.
func (c *cardsTab) followed() string {
	if card, ok := c.selected(); ok && c.toSelect == "" {
		return card.ID
	}
	return c.toSelect
}

func (c *cardsTab) moveTo(column, place int) {
	c.column = column
	c.toSelect = ""
	c.lane().moveTo(place)
}

// nextColumn goes to the next column in a direction that has cards.
func (c *cardsTab) nextColumn(by int) {
	for column := c.column + by; column >= 0 && column < columns; column += by {
		if c.lanes[column].Total > 0 {
			c.moveTo(column, c.lanes[column].cursor)
			return
		}
	}
}

// arrange switches between a list and a board, and keeps the selected card.
func (c *cardsTab) arrange(asBoard bool) {
	if asBoard != c.asBoard {
		c.asBoard = asBoard
		c.toSelect = c.followed()
		c.lanes = [columns]window[cards.Card]{}
		c.column = 0
	}
}

func (c *cardsTab) clearSearch() {
	c.search.Reset("")
	c.query = ""
}

// current reports whether what was read is what the filters ask for.
func (c *cardsTab) current() bool { return c.loaded && c.key.cardFilter == c.cardFilter }

func (m *model) fetchCards() {
	c := &m.cards
	key := cardsKey{cardFilter: c.cardFilter, generation: m.generation, reach: 2 * m.screen.H}
	lanes := make([]views.LaneRequest, 1)
	if c.asBoard {
		lanes = make([]views.LaneRequest, columns)
		key.reach = 2 * m.screen.H / 3
	}
	for i := range lanes {
		key.around[i] = c.lanes[i].around(key.reach)
		lanes[i].Around = key.around[i]
		if c.asBoard {
			lanes[i].Status = statusOf(i)
		}
	}
	req := views.BoardRequest{
		Family: c.family.id, Tranche: c.tranche.id, Query: c.query, IncludeRetired: c.retired,
		Lanes: lanes, Reach: key.reach, Follow: c.followed(),
	}
	// A new search starts from its first card.
	anew := c.query != "" && c.query != c.key.query
	if anew {
		req.Follow = ""
		for i := range lanes {
			lanes[i].Around = 0
		}
	}
	load(m, &c.loader, key, bind(m, views.ReadBoard, req), func(b views.Board) {
		if key.asBoard != c.asBoard {
			return
		}
		if anew {
			c.lanes = [columns]window[cards.Card]{}
			c.toSelect = ""
		}
		c.fill(b)
		if req.Follow == c.toSelect {
			c.toSelect = ""
		}
	})
}

func (c *cardsTab) fill(b views.Board) {
	c.board = b
	id := c.followed()
	for i, lane := range b.Lanes {
		if c.lanes[i].fill(lane.Cards, lane.Paged, func(card cards.Card) bool { return card.ID == id }) {
			c.column = i
		}
	}
	for _, by := range []int{1, -1} {
		if c.lane().Total == 0 {
			c.nextColumn(by)
		}
	}
}
