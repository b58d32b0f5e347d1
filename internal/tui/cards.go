package tui

import (
	"fmt"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/dipper/dipper/cards"
	"github.com/dipper/dipper/internal/app"
	"github.com/dipper/dipper/internal/tui/editor"
	"github.com/dipper/dipper/internal/tui/paint"
)

// columns is how many statuses there are.
const columns = 5

func statusOf(column int) cards.Status { return cards.Status(cards.Planned.Choices()[column]) }

// A choice is a family or a tranche that the cards are narrowed to.
type choice struct{ id, title string }

// A sieve says which cards are shown, and how.
type sieve struct {
	family, tranche choice
	query           string
	retired         bool
	asBoard         bool
}

type cardsKey struct {
	sieve
	generation, reach int
	around            [columns]int
}

// A cardsTab is the cards of the List and the Board. A list is a board of one lane.
type cardsTab struct {
	sieve
	feed[cardsKey]
	board  app.Board
	lanes  [columns]window[app.Card]
	column int
	// sought is the id of the card to select once it has been read.
	sought string

	search    editor.Editor
	searching bool
	drag      *drag
}

func (c *cardsTab) lane() *window[app.Card] { return &c.lanes[c.column] }

func (c *cardsTab) selected() (app.Card, bool) { return c.lane().current() }

// followed returns the id of the card that the cursor should stay on.
func (c *cardsTab) followed() string {
	if card, ok := c.selected(); ok && c.sought == "" {
		return card.ID
	}
	return c.sought
}

func (c *cardsTab) moveTo(column, place int) {
	c.column, c.sought = column, ""
	c.lane().moveTo(place)
}

// sidestep goes to the next column in a direction that has cards.
func (c *cardsTab) sidestep(by int) {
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
		c.asBoard, c.sought = asBoard, c.followed()
		c.lanes, c.column = [columns]window[app.Card]{}, 0
	}
}

// current reports whether what was read is what the filters ask for.
func (c *cardsTab) current() bool { return c.loaded && c.key.sieve == c.sieve }

func (m *model) fetchCards() {
	c := &m.cards
	key := cardsKey{sieve: c.sieve, generation: m.generation, reach: 2 * m.screen.H}
	lanes := make([]app.LaneRequest, 1)
	if c.asBoard {
		lanes, key.reach = make([]app.LaneRequest, columns), 2*m.screen.H/3
	}
	for i := range lanes {
		key.around[i] = c.lanes[i].around(key.reach)
		if lanes[i].Around = key.around[i]; c.asBoard {
			lanes[i].Status = statusOf(i)
		}
	}
	req := app.BoardRequest{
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
	follow(m, &c.feed, key, ask(m, (*app.App).Board, req), func(b app.Board) {
		if key.asBoard != c.asBoard {
			return
		}
		if anew {
			c.lanes, c.sought = [columns]window[app.Card]{}, ""
		}
		c.fill(b)
		if req.Follow == c.sought {
			c.sought = ""
		}
	})
}

func (c *cardsTab) fill(b app.Board) {
	c.board = b
	id := c.followed()
	for i, lane := range b.Lanes {
		if c.lanes[i].fill(lane.Cards, lane.Paged, func(card app.Card) bool { return card.ID == id }) {
			c.column = i
		}
	}
	for _, by := range []int{1, -1} {
		if c.lane().Total == 0 {
			c.sidestep(by)
		}
	}
}

func (m *model) toggleRetired() { m.cards.retired = !m.cards.retired }

func (m *model) beginSearch() {
	if !m.onCards() {
		m.preview.whole = false
		m.back()
	}
	m.preview.whole, m.cards.searching, m.cards.search.OneLine = false, true, true
}

func (m *model) endSearch() {
	if c := &m.cards; c.searching {
		c.searching, c.query = false, strings.TrimSpace(c.search.Text())
	}
}

// searchKey takes a key while the search is being typed, and reports false for one that means something else.
func (m *model) searchKey(key tea.KeyPressMsg) bool {
	c := &m.cards
	switch named(key) {
	case "esc":
		c.search.Reset("")
		m.endSearch()
	case "enter":
		m.endSearch()
	case "up", "down", "pgup", "pgdown":
		return false
	default:
		if !edit(&c.search, key) {
			m.endSearch()
			return false
		}
		// A word finds those that start with it only from its third letter, so a shorter one waits.
		typed := c.search.Text()
		whole := strings.TrimRight(typed, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ")
		if len(typed)-len(whole) < 3 && (whole == "" || strings.HasSuffix(whole, " ")) {
			typed = whole
		}
		c.query = strings.TrimSpace(typed)
	}
	return true
}

func narrowing(to *choice, by choice, done, total int) option {
	return option{
		label: paint.Plain.Text(by.title), pick: func() { *to = by }, chosen: *to == by,
		aside: paint.Join(paint.Muted.Text(fmt.Sprintf("%d/%d ", done, total)), meter(done, total, 8)),
	}
}

func (m *model) chooseFamily() {
	await(m, ask(m, (*app.App).ListFamilies, app.Paging{Limit: new(0)}), func(families []app.FamilyProgress) {
		options := []option{{label: paint.Plain.Text("All families"), pick: func() { m.cards.family = choice{} }}}
		for _, f := range families {
			o := narrowing(&m.cards.family, choice{f.ID, f.Title}, f.Done, f.Total)
			o.label = paint.Join(paint.Muted.Text(f.Callsign).Pad(16), o.label)
			options = append(options, o)
		}
		m.open(newMenu("Family", options))
	})
}

func (m *model) chooseTranche() {
	await(m, ask(m, (*app.App).ListTranches, app.Paging{Limit: new(0)}), func(list app.TrancheList) {
		options := []option{{label: paint.Plain.Text("All tranches"), pick: func() { m.cards.tranche = choice{} }}}
		for _, t := range list.Tranches {
			options = append(options, narrowing(&m.cards.tranche, choice{t.ID, t.Title}, t.Done, t.Total))
		}
		m.open(newMenu("Tranche", options))
	})
}

// drawToolbar draws the search, the filters and the buttons.
func (m *model) drawToolbar(c *paint.Canvas) {
	row := c.Row(1).Inset(1, 0)
	button := func(label paint.Line, key string) {
		if row.W > label.Width()+12 {
			at := c.PutRight(row, paint.Join(paint.Space(1), label, paint.Space(1)))
			m.onClick(at, func() { m.act(key) })
			row.W -= at.W
		}
	}
	filter := func(name string, by choice, key string) {
		label := paint.Muted.Text(name + " ▾")
		if by.id != "" {
			label = paint.Join(paint.Accent.Bold(by.title).Clip(c.W/7), paint.Accent.Text(" ▾"))
		}
		button(label, key)
	}
	if !m.ReadOnly {
		button(paint.Accent.Text("Edit"), "f4")
		button(paint.Accent.Text("+ New"), "f2")
	}
	if m.cards.retired {
		button(paint.Accent.Bold("[x] Show retired"), "ctrl+x")
	} else {
		button(paint.Muted.Text("[ ] Show retired"), "ctrl+x")
	}
	filter("Tranche", m.cards.tranche, "t")
	filter("Family", m.cards.family, "f")

	c.Put(row, paint.Accent.Bold("/"))
	_, field := row.Left(2)
	m.drawEditor(c, field, &m.cards.search, "Search", m.cards.searching)
	m.onClick(row, m.beginSearch)
}

// emptiness says why there are no cards to show.
func (m *model) emptiness() string {
	switch c := &m.cards; {
	case !c.current():
		return ""
	case c.query != "" || c.family.id != "" || c.tranche.id != "":
		return "No cards match.\nEsc clears the search and the filters."
	case m.ReadOnly:
		return "No cards yet."
	}
	return "No cards yet.\nF2 writes the first."
}
