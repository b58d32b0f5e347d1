package tui

import (
	"strconv"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/ui/tui/editor"
	"github.com/dipper/dipper/internal/ui/tui/paint"
)

// formatCount writes a count with its thousands apart.
func formatCount(n int) string {
	s := strconv.Itoa(n)
	for i := len(s) - 3; i > 0; i -= 3 {
		s = s[:i] + "," + s[i:]
	}
	return s
}

func capitalize(s string) string {
	if s == "" || s[0] < 'a' || s[0] > 'z' {
		return s
	}
	return strings.ToUpper(s[:1]) + s[1:]
}

// keyName writes a key as it is on a keyboard.
func keyName(key string) string {
	if letter, ok := strings.CutPrefix(key, "ctrl+"); ok {
		return "Ctrl-" + strings.ToUpper(letter)
	}
	if len(key) > 1 {
		return capitalize(key)
	}
	return key
}

func keyHint(key, label string) paint.Line {
	return paint.Join(paint.Accent.Bold(key), paint.Muted.Text(" "+label))
}

func dot() paint.Line { return paint.Muted.Text(" · ") }

// highlight marks the selected item, with a bar as well as a colour.
func highlight(c *paint.Canvas, r paint.Rect) {
	c.Fill(r, paint.Selected)
	for y := range r.H {
		c.Put(r.Row(y), paint.Accent.Text("▌"))
	}
}

// drawEnds draws left and right at the two ends of a row. The left is cut to fit.
func drawEnds(c *paint.Canvas, row paint.Rect, left, right paint.Line) {
	if taken := c.PutRight(row, right.Clip(row.W/2)).W; taken > 0 {
		row.W -= taken + 1
	}
	c.Put(row, left)
}

// drawPosition tells, in a box's edges, where in a list its cursor is.
func drawPosition(c *paint.Canvas, box paint.Rect, cursor, top, shown, total int) {
	if total > shown {
		c.Scrollbar(box, top, shown, total)
		c.PutRight(box.Row(box.H-1).Inset(2, 0), paint.Muted.Textf(" %s of %s ", formatCount(cursor+1), formatCount(total)))
	}
}

// drawNotice says something in the middle of an empty area.
func drawNotice(c *paint.Canvas, area paint.Rect, notice string) {
	lines := paint.Muted.Wrap(notice, area.W-4)
	rows := area.Middle(area.W, len(lines))
	for i, l := range lines[:rows.H] {
		c.Put(rows.Row(i).Middle(l.Width(), 1), l)
	}
}

// errorLines gives an error as the command line does: the fact, then the way out.
func errorLines(err error, width int) []paint.Line {
	f := fault.From(err)
	lines := paint.Hang(paint.Red.Bold("✗ "), paint.Red.Wrap(capitalize(f.Message), width-2))
	for _, reason := range f.Reasons {
		lines = append(lines, paint.Hang(paint.Muted.Text("  • "), paint.Plain.Wrap(reason, width-4))...)
	}
	return append(lines, paint.Prefix(paint.Space(2), paint.Muted.Wrap(capitalize(f.Hint), width-2))...)
}

// edit gives a key or a paste to a text field, and reports whether the field had a use for it.
func edit(e *editor.Editor, key tea.KeyPressMsg) bool {
	if key.Code == pasted {
		e.Paste(key.Text)
		return true
	}
	return e.Key(key)
}

// drawEditor draws a text field, with the terminal's cursor in it if it has the focus.
func (m *model) drawEditor(c *paint.Canvas, r paint.Rect, e *editor.Editor, focused bool) {
	if r.W == 0 || r.H == 0 {
		return
	}
	lines, x, y := e.View(r.W, r.H)
	c.Lines(r, lines)
	if focused {
		m.cursor = tea.NewCursor(r.X+x, r.Y+y)
		m.cursor.Shape = tea.CursorBar
	}
}

// firstLines returns at most n of lines. If that is not all, the last says so, and that F1 shows the rest.
func firstLines(lines []paint.Line, n int) []paint.Line {
	if len(lines) <= n {
		return lines
	}
	kept := max(n-1, 0)
	return append(lines[:kept:kept], paint.Muted.Textf("… %s more lines: F1 shows all", formatCount(len(lines)-kept)))
}

// moveBy returns how far a key moves through a list of which page items are shown.
func moveBy(key string, page int) (by int, moves bool) {
	const far = 1 << 30
	switch key {
	case "up", "k":
		return -1, true
	case "down", "j":
		return 1, true
	case "pgup":
		return -max(page, 1), true
	case "pgdown":
		return max(page, 1), true
	case "home", "g":
		return -far, true
	case "end", "G":
		return far, true
	}
	return 0, false
}
