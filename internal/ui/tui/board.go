package tui

import (
	"strings"

	"github.com/dipper/dipper/cards"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/ui/tui/paint"
)

// A drag is a card that the mouse has picked up.
type drag struct {
	card cards.Card
	// from is its column, and over the one that the mouse is in.
	from, over int
	areas      [columns]paint.Rect
}

func (m *model) dragOver(x, y int) {
	d := m.cards.drag
	if d == nil {
		return
	}
	d.over = d.from
	for column, area := range d.areas {
		if area.Has(x, y) {
			d.over = column
		}
	}
}

func (m *model) drop() {
	if d := m.cards.drag; d != nil && d.over != d.from && len(m.dialogs) == 0 {
		m.move(d.card, statusOf(d.over))
	}
	m.cards.drag = nil
}

// columnAreas shares the width among the columns. Empty ones give way where it is
// short. Where not all can be read, only those around the selected one get any.
func (m *model) columnAreas(area paint.Rect) (areas [columns]paint.Rect) {
	const roomy, legible = 30, 14
	if shown := (area.W + 1) / (legible + 1); shown < columns {
		first := min(max(m.cards.column-shown/2, 0), columns-shown)
		for i := range shown {
			areas[first+i], area = area.Left((area.W+1)/(shown-i) - 1)
			_, area = area.Left(1)
		}
		return areas
	}
	gap := 1
	if area.W >= wide {
		gap = 2
	}
	var widths [columns]int
	left, full := area.W-(columns-1)*gap, columns
	for i := range widths {
		slim := len(statusOf(i)) + 2
		if m.cards.lanes[i].Total == 0 && full > 1 && left/full < roomy && slim < left/full {
			widths[i] = slim
			left -= slim
			full--
		}
	}
	for i, w := range widths {
		if w == 0 {
			w = left / full
			left -= w
			full--
		}
		areas[i], area = area.Left(w)
		_, area = area.Left(gap)
	}
	return areas
}

func (m *model) drawBoard(c *paint.Canvas, area paint.Rect) {
	if m.cards.lane().Total == 0 && m.emptyNotice() != "" {
		c.Box(area, paint.Faint, "")
		drawNotice(c, area, m.emptyNotice())
		return
	}
	if c.H > 26 {
		_, area = area.Top(1)
	}
	areas := m.columnAreas(area.Inset(1, 0))
	for column, own := range areas {
		if own.W == 0 {
			continue
		}
		lane := &m.cards.lanes[column]
		l := symbolOf(string(statusOf(column)))
		title := paint.Join(l.ink.Bold(l.title), paint.Muted.Text(" "+formatCount(lane.Total)))
		rule := l.ink.Text(strings.Repeat("─", own.W))
		if d := m.cards.drag; d != nil && d.over == column && d.over != d.from {
			rule = paint.Plain.Bold("Drop here").Pad(own.W).On(paint.Primary)
		}
		head, tiles := own.Top(2)
		c.Lines(head, []paint.Line{title, rule})
		if column > 0 && areas[column-1].W == 0 {
			c.Put(head.Row(1), paint.Plain.Bold("‹"))
		}
		if column+1 < columns && areas[column+1].W == 0 {
			c.PutRight(head.Row(1), paint.Plain.Bold("›"))
		}
		m.onWheel(own, func(by int) { m.cards.moveTo(column, lane.cursor+by) })
		m.drawColumn(c, tiles, column, func(card cards.Card) {
			if !m.ReadOnly {
				m.cards.drag = &drag{card, column, column, areas}
			}
		})
	}
}

// drawColumn draws the tiles around a column's cursor, and counts those below.
func (m *model) drawColumn(c *paint.Canvas, area paint.Rect, column int, pickUp func(cards.Card)) {
	lane := &m.cards.lanes[column]
	tile := func(place int) []paint.Line {
		card, loaded := lane.at(place)
		if !loaded {
			return make([]paint.Line, 3)
		}
		return m.tile(card, area.W-1, column == m.cards.column && place == lane.cursor)
	}
	lastFrom := func(top int) int {
		place := top
		for used := len(tile(top)) + 1; place+1 < lane.Total; place++ {
			used += len(tile(place+1)) + 1
			if used > area.H {
				break
			}
		}
		return place
	}
	last := lane.scrollBy(lastFrom, area.H)
	for place := lane.top; place <= last; place++ {
		card, loaded := lane.at(place)
		if !loaded {
			return
		}
		lines := tile(place)
		r, rest := area.Top(len(lines))
		if below := lane.Total - 1 - last; place == last && below > 0 && rest.H > 0 {
			c.Put(rest, paint.Muted.Textf(" ↓ %s more", formatCount(below)))
		}
		_, area = rest.Top(1)
		c.Fill(r, paint.Surface)
		if column == m.cards.column && place == lane.cursor {
			highlight(c, r)
		}
		_, inside := r.Left(1)
		c.Lines(inside, lines)
		m.onSelect(r, func() {
			m.cards.moveTo(column, place)
			pickUp(card)
		})
	}
}

// tile lays out a card for the board: its callsign, at most three lines of its title, and its flag.
func (m *model) tile(card cards.Card, width int, selected bool) []paint.Line {
	const mostLines = 3
	style := titleStyle(card.CardSummary)
	if selected {
		style = paint.Style{Bold: true}
	}
	if width > 16 {
		width--
	}
	name := paint.Join(m.markOf(card.CardSummary), paint.Muted.Text(card.Callsign))
	if priority := priorityOf(card.CardSummary); name.Width()+1+priority.Width() <= width {
		name = paint.Join(name.Pad(width-priority.Width()), priority)
	}
	title := style.Text(text.Line(card.Title, 400)).Wrap(width)
	if len(title) > mostLines {
		title = append(title[:mostLines-1], paint.Between(paint.Space(1), title[mostLines-1:]...).Clip(width))
	}
	lines := append([]paint.Line{name}, title...)
	if flag := flagOf(card); flag != "" {
		lines = append(lines, flag)
	}
	return lines
}
