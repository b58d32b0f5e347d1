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

// drawButtons draws buttons from the left of a row, the first as the main one.
func (m *model) drawButtons(c *paint.Canvas, row paint.Rect, buttons []button) {
	for i, b := range buttons {
		label := paint.Join(paint.Space(1), keyed(keyName(b.key), b.label), paint.Space(1)).On(paint.Surface)
		if i == 0 && len(buttons) > 1 {
			label = label.On(paint.Primary)
		}
		at := c.Put(row, label)
		m.onClick(at, b.press)
		_, row = row.Left(at.W + 1)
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

	lines         []paint.Line
	laidOut       int
	top, rowsSeen int
}

func (s *sheet) offered(m *model) []button {
	var buttons []button
	for _, b := range s.buttons {
		if s.readWhole {
			break
		}
		buttons = append(buttons, button{b.key, b.label, func() {
			m.close(s)
			b.press()
		}})
	}
	return append(buttons, button{"esc", cmp.Or(s.leave, "Close"), func() { m.close(s) }})
}

func (s *sheet) key(m *model, key tea.KeyPressMsg) {
	name := named(key)
	if by, ok := stride(name, s.rowsSeen-1); ok {
		s.top += by
	} else if !pressed(s.offered(m), name) && (name == "ctrl+c" || len(s.buttons) == 0 && (name == "enter" || name == "q" || name == "f1")) {
		m.close(s)
	}
}

func (s *sheet) draw(m *model, c *paint.Canvas) {
	width := min(cmp.Or(s.width, 76), c.W)
	if width != s.laidOut {
		s.lines, s.laidOut = s.body(width-4), width
	}
	box := c.Middle(width, len(s.lines)+4)
	c.Box(box, paint.Accent, paint.Plain.Bold(s.title))
	area, foot := box.Inset(2, 1).Top(box.H - 4)
	s.top = max(min(s.top, len(s.lines)-area.H), 0)
	s.rowsSeen = area.H
	c.Lines(area, s.lines[s.top:])
	c.Thumb(box, s.top, area.H, len(s.lines))
	if below := len(s.lines) - s.top - area.H; below > 0 {
		c.PutRight(foot, paint.Yellow.Textf("↓ %s more lines", figure(below)))
	} else {
		s.readWhole = false
	}
	m.onWheel(box, func(by int) { s.top += by * scrollStep })
	m.drawButtons(c, foot.Row(1), s.offered(m))
}
