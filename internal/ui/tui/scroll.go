package tui

import (
	"charm.land/bubbles/v2/viewport"

	"github.com/dipper/dipper/internal/ui/tui/paint"
)

// scrollStep is the lines that one turn of the wheel scrolls.
const scrollStep = 3

// A scroller is text that may be longer than the room for it.
type scroller struct{ viewport.Model }

func (s *scroller) setLines(lines []paint.Line) { s.SetContentLines(paint.Strings(lines)) }

func (s *scroller) resize(width, height int) {
	s.SetWidth(width)
	s.SetHeight(height)
	s.scroll(0)
}

// fit sizes s to an area, and lays its text out again if the width has changed.
func (s *scroller) fit(area paint.Rect, layOut func(width int) []paint.Line) {
	if area.W != s.Width() {
		s.setLines(layOut(area.W))
	}
	s.resize(area.W, area.H)
}

func (s *scroller) scroll(by int) { s.SetYOffset(s.YOffset() + by) }

// key scrolls if a key is one that moves, and reports whether it is.
func (s *scroller) key(name string) bool {
	by, moves := moveBy(name, s.Height()-1)
	s.scroll(by)
	return moves
}

// linesBelow counts the lines after the last one shown.
func (s *scroller) linesBelow() int { return max(s.TotalLineCount()-s.YOffset()-s.Height(), 0) }

// draw runs the text through one or more columns of a box, and lets the wheel scroll it.
func (s *scroller) draw(m *model, c *paint.Canvas, box paint.Rect, columns ...paint.Rect) {
	lines := paint.Split(s.View())
	for _, column := range columns {
		c.Lines(column, lines)
		lines = lines[min(column.H, len(lines)):]
	}
	c.Scrollbar(box, s.YOffset(), s.Height(), s.TotalLineCount())
	m.onWheel(box, func(by int) { s.scroll(by * scrollStep) })
}
