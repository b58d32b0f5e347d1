package tui

import (
	"context"

	"github.com/dipper/dipper/cards"
	"github.com/dipper/dipper/internal/ui/tui/paint"
)

const (
	// scrollStep is the lines that one turn of the wheel scrolls.
	scrollStep = 3
	// widestText keeps lines short enough to read in a very wide window.
	widestText = 110
)

// A subject is something that the preview can show.
type subject struct {
	// id tells it from any other. It is empty if nothing is selected.
	id, title string
	// sketch is shown until read has returned.
	sketch func(width int) []paint.Line
	read   func(ctx context.Context, width int) ([]paint.Line, error)
}

type previewKey struct {
	id                string
	generation, width int
}

// A preview shows the whole of what is selected.
type preview struct {
	feed[previewKey]
	lines []paint.Line
	// top is the first line shown of the subject with the id scrolled.
	top      int
	scrolled string
	// whole is true while it has the screen to itself.
	whole bool
}

func (m *model) toggleWhole() { m.preview.whole = !m.preview.whole }

func (m *model) subject() subject {
	if card, ok := m.cards.selected(); ok && m.onCards() {
		return m.cardSubject(card)
	}
	if item, ok := m.inbox.current(); ok && m.tab == inboxTab {
		return m.inboxSubject(item)
	}
	if d, ok := m.library.current(); ok && m.tab == libraryTab {
		return m.documentSubject(d)
	}
	return subject{}
}

func (m *model) cardSubject(card cards.Card) subject {
	return subject{
		id: "card:" + card.ID, title: card.Callsign,
		sketch: func(width int) []paint.Line { return m.page(width).sketch(card) },
		read: func(ctx context.Context, width int) ([]paint.Line, error) {
			detail, err := cards.Show(ctx, m.memory, cards.CardRequest{Card: card.ID})
			return m.page(width).card(detail), err
		},
	}
}

// textAreas returns the columns through which the preview's text runs: two in a strip that is wide and low.
func (m *model) textAreas(box paint.Rect) []paint.Rect {
	const gutter = 4
	area := box.Inset(2, 1)
	if m.tab != boardTab || m.preview.whole || box.W < wide {
		return []paint.Rect{area.Middle(widestText, area.H)}
	}
	left, rest := area.Left((area.W - gutter) / 2)
	_, right := rest.Left(gutter)
	return []paint.Rect{left, right}
}

func (m *model) fetchPreview() {
	_, box := m.panes()
	p := &m.preview
	s := m.subject()
	width := m.textAreas(box)[0].W
	if s.id != p.scrolled {
		p.scrolled, p.top = s.id, 0
	}
	if s.id == "" {
		p.whole = false
	} else if width > 0 {
		read := func(ctx context.Context) ([]paint.Line, error) { return s.read(ctx, width) }
		follow(m, &p.feed, previewKey{s.id, m.generation, width}, read, func(lines []paint.Line) { p.lines = lines })
	}
}

func (m *model) drawPreview(c *paint.Canvas, box paint.Rect) {
	p := &m.preview
	s := m.subject()
	areas := m.textAreas(box)
	area, shown := areas[0], len(areas)*areas[0].H
	c.Box(box, paint.Faint, paint.Accent.Bold(s.title))
	switch {
	case s.id == "":
	case p.key.id != s.id:
		if s.sketch != nil {
			c.Lines(area, s.sketch(area.W))
		}
	case p.err != nil:
		c.Lines(area, troubleLines(p.err, area.W))
	default:
		p.top = max(min(p.top, len(p.lines)-shown), 0)
		for i, column := range areas {
			c.Lines(column, p.lines[min(p.top+i*area.H, len(p.lines)):])
		}
		c.Thumb(box, p.top, shown, len(p.lines))
		m.onWheel(box, func(by int) { p.top += by * scrollStep })
	}
}
