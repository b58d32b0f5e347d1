package tui

import (
	"cmp"

	tea "charm.land/bubbletea/v2"

	"github.com/dipper/dipper/internal/ui/tui/paint"
)

// A button is a thing that a dialog offers.
type button struct {
	key, label string
	press      func()
}

func (b button) line() paint.Line { return " " + keyHint(keyName(b.key), b.label) + " " }

// buttonRows divides buttons among as many rows as they need.
func buttonRows(buttons []button, width int) [][]button {
	var rows [][]button
	left := 0
	for _, b := range buttons {
		if rows == nil || b.line().Width() > left {
			rows = append(rows, nil)
			left = width
		}
		rows[len(rows)-1] = append(rows[len(rows)-1], b)
		left -= b.line().Width() + 1
	}
	return rows
}

// drawButtons draws buttons from the top left of an area, the first as the main one.
func (m *model) drawButtons(c *paint.Canvas, area paint.Rect, buttons []button) {
	for y, inRow := range buttonRows(buttons, area.W) {
		row := area.Row(y)
		for x, b := range inRow {
			fill := paint.Surface
			if x == 0 && y == 0 && len(buttons) > 1 {
				fill = paint.Primary
			}
			at := c.Put(row, b.line().On(fill))
			m.onClick(at, b.press)
			_, row = row.Left(at.W + 1)
		}
	}
}

// pressed presses the button that has a key, and reports whether there is one.
func pressed(buttons []button, key string) bool {
	for _, b := range buttons {
		if b.key == key {
			b.press()
			return true
		}
	}
	return false
}

// A sheet is a dialog of text to read, and of things to do about it. Any of its
// buttons closes it.
type sheet struct {
	title   string
	body    func(width int) []paint.Line
	buttons []button
	// width is the most that it takes, and leave what Esc is called. Both may be left out.
	width int
	leave string
	// readWhole holds the buttons back until the last line has been on the screen.
	readWhole bool

	text scroller
}

func (s *sheet) offered(m *model) []button {
	var buttons []button
	if !s.readWhole {
		buttons = m.closing(s, s.buttons)
	}
	return append(buttons, button{"esc", cmp.Or(s.leave, "Close"), func() { m.close(s) }})
}

// closing returns buttons that close a dialog before they act.
func (m *model) closing(d dialog, buttons []button) []button {
	var wrapped []button
	for _, b := range buttons {
		wrapped = append(wrapped, button{b.key, b.label, func() {
			m.close(d)
			b.press()
		}})
	}
	return wrapped
}

func (s *sheet) key(m *model, key tea.KeyPressMsg) {
	s.layOut(m) // A key that was typed ahead comes before the first frame.
	name := bindingName(key)
	if s.text.key(name) || pressed(s.offered(m), name) {
		return
	}
	onlyText := len(s.buttons) == 0
	if name == "ctrl+c" || onlyText && (name == "enter" || name == "q" || name == "f1") {
		m.close(s)
	}
}

// layOut fits the text to the screen, and returns the sheet's box.
func (s *sheet) layOut(m *model) paint.Rect {
	width := min(cmp.Or(s.width, 76), m.screen.W)
	inner := max(width-4, 1)
	if inner != s.text.Width() {
		s.text.setLines(s.body(inner))
	}
	// The frame takes two rows, and the gap above the buttons one.
	around := 3 + len(buttonRows(s.offered(m), inner))
	box := m.screen.Middle(width, s.text.TotalLineCount()+around)
	s.text.resize(inner, max(box.H-around, 1))
	return box
}

func (s *sheet) draw(m *model, c *paint.Canvas) {
	box := s.layOut(m)
	if s.readWhole && s.text.AtBottom() {
		s.readWhole = false
		box = s.layOut(m)
	}
	c.Box(box, paint.Accent, paint.Plain.Bold(s.title))
	area, foot := box.Inset(2, 1).Top(s.text.Height())
	s.text.draw(m, c, box, area)
	gap, buttons := foot.Top(1)
	drawLinesBelow(c, gap, s.text.linesBelow())
	m.drawButtons(c, buttons, s.offered(m))
}

func drawLinesBelow(c *paint.Canvas, row paint.Rect, below int) {
	if below > 0 {
		c.PutRight(row, paint.Yellow.Textf(" ↓ %s more lines ", formatCount(below)))
	}
}
