package tui

import (
	"fmt"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/dipper/dipper/cards"
	"github.com/dipper/dipper/internal/ui/tui/paint"
	"github.com/dipper/dipper/internal/ui/views"
	"github.com/dipper/dipper/memory"
)

func (m *model) toggleRetired() { m.cards.retired = !m.cards.retired }

func (m *model) beginSearch() {
	if !m.onCards() {
		m.showCards()
	}
	m.preview.whole = false
	m.cards.searching = true
}

func (m *model) endSearch() {
	if c := &m.cards; c.searching {
		c.searching = false
		c.query = strings.TrimSpace(c.search.Text())
	}
}

// searchKey takes a key while the search is being typed, and reports false for one that means something else.
func (m *model) searchKey(key tea.KeyPressMsg) bool {
	c := &m.cards
	switch bindingName(key) {
	case "esc":
		c.search.Reset("")
		m.endSearch()
	case "enter":
		m.endSearch()
	case "up", "down", "pgup", "pgdown":
		return false
	default:
		if !edit(c.search, key) {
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

func filterOption(to *choice, by choice, done, total int) option {
	return option{
		label: paint.Plain.Text(by.title), pick: func() { *to = by }, chosen: *to == by,
		aside: paint.Join(paint.Muted.Text(fmt.Sprintf("%d/%d ", done, total)), progressBar(done, total, 8)),
	}
}

func (m *model) chooseFamily() {
	await(m, bind(m, views.ListFamilies, memory.Paging{Limit: new(0)}), func(families []views.FamilyProgress) {
		options := []option{{label: paint.Plain.Text("All families"), pick: func() { m.cards.family = choice{} }}}
		for _, f := range families {
			o := filterOption(&m.cards.family, choice{f.ID, f.Title}, f.Done, f.Total)
			o.label = paint.Join(paint.Muted.Text(f.Callsign).Pad(16), o.label)
			options = append(options, o)
		}
		m.open(newMenu("Family", options))
	})
}

func (m *model) chooseTranche() {
	await(m, bind(m, cards.ListTranches, memory.Paging{Limit: new(0)}), func(list cards.TrancheList) {
		options := []option{{label: paint.Plain.Text("All tranches"), pick: func() { m.cards.tranche = choice{} }}}
		for _, t := range list.Tranches {
			options = append(options, filterOption(&m.cards.tranche, choice{t.ID, t.Title}, t.Done, t.Total))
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
	m.drawEditor(c, field, m.cards.search, m.cards.searching)
	m.onClick(row, m.beginSearch)
}

// emptyNotice says why there are no cards to show.
func (m *model) emptyNotice() string {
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
