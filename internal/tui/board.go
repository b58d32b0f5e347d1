package tui

import (
	"github.com/dipper/dipper/internal/app"
	"github.com/dipper/dipper/internal/tui/paint"
)

// A drag is a card that the mouse has picked up.
type drag struct {
	card app.Card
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

// columnAreas shares the width among the columns. Empty ones give way where it is short.
func (m *model) columnAreas(area paint.Rect) (areas [columns]paint.Rect) {
	const roomy = 28
	var widths [columns]int
	left, full := area.W, columns
	if area.W < columns*roomy && area.W >= 80 {
		for i := range widths {
			if m.cards.lanes[i].Total == 0 && full > 1 {
				widths[i] = max(len(statusOf(i))+4, (area.W-(columns-1)*roomy)/2)
				left, full = left-widths[i], full-1
			}
		}
	}
	for i, w := range widths {
		if w == 0 {
			w = left / full
			left, full = left-w, full-1
		}
		areas[i], area = area.Left(w)
	}
	return areas
}

func (m *model) drawBoard(c *paint.Canvas, area paint.Rect) {
	if m.cards.lane().Total == 0 && m.emptiness() != "" {
		c.Box(area, paint.Faint, nil)
		drawNotice(c, area, m.emptiness())
		return
	}
	areas := m.columnAreas(area)
	for column, box := range areas {
		lane, l := &m.cards.lanes[column], lookOf(string(statusOf(column)))
		edge, title := paint.Faint, l.ink.Bold(l.title)
		if d := m.cards.drag; d != nil && d.over == column && d.over != d.from {
			edge, title = paint.Accent, paint.Accent.Bold("Drop here")
		}
		count := paint.Muted.Text(" " + figure(lane.Total))
		if title.Width()+count.Width() <= box.W-4 {
			title, count = paint.Join(title, count), nil
		}
		if c.Box(box, edge, title); count != nil && lane.Total > 0 {
			c.PutRight(box.Row(box.H-1).Inset(1, 0), paint.Join(count, paint.Space(1)))
		}

		// A tile is its callsign and its title, with a gap below.
		inner, tall := box.Inset(1, 1), 4
		if inner.W < 22 {
			tall++
		}
		shown := max((inner.H+1)/tall, 1)
		lane.scroll(shown)
		m.onWheel(box, func(by int) { m.cards.moveTo(column, lane.cursor+by) })
		for i := range shown {
			place := lane.top + i
			card, ok := lane.at(place)
			if !ok {
				continue
			}
			tile := paint.Rect{X: inner.X, Y: inner.Y + i*tall, W: inner.W, H: tall - 1}
			m.drawTile(c, tile, card, column == m.cards.column && place == lane.cursor)
			m.onSelect(tile, func() {
				if m.cards.moveTo(column, place); !m.ReadOnly {
					m.cards.drag = &drag{card, column, column, areas}
				}
			})
		}
		c.Thumb(box, lane.top, shown, lane.Total)
	}
}

func (m *model) drawTile(c *paint.Canvas, tile paint.Rect, card app.Card, selected bool) {
	style := titleStyle(card.CardSummary)
	if c.Fill(tile, paint.Surface); selected {
		highlight(c, tile)
		style = paint.Style{Bold: true}
	}
	_, area := tile.Left(1)
	if area.W > 16 {
		area.W--
	}
	head, body := area.Top(1)
	name, flag, priority := paint.Join(m.markOf(card.CardSummary), paint.Muted.Text(card.Callsign)), flagOf(card), priorityOf(card.CardSummary)
	if name.Width()+1+priority.Width() > head.W {
		priority = nil
	}
	spread(c, head, name, priority)

	lines := style.Text(card.Title).Wrap(body.W)
	if len(lines) > body.H {
		lines = append(lines[:body.H-1], paint.Between(paint.Space(1), lines[body.H-1:]...))
	}
	lines = append(lines, make([]paint.Line, body.H-len(lines))...)
	c.Lines(body, lines[:body.H-1])
	if last := body.Row(body.H - 1); flag.Width() > last.W/2 {
		c.PutRight(last, flag)
	} else {
		spread(c, last, lines[body.H-1], flag)
	}
}
