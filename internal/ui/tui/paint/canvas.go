package paint

import (
	"iter"

	"charm.land/lipgloss/v2"
	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
)

// A Canvas is one frame. Whatever is drawn outside it is dropped.
type Canvas struct {
	Rect
	// buffer is what a lipgloss.Canvas wraps. Used directly, it measures text as Bubble Tea does.
	buffer uv.ScreenBuffer
}

// NewCanvas returns a blank canvas.
func NewCanvas(w, h int) *Canvas { return &Canvas{Rect{W: w, H: h}, uv.NewScreenBuffer(w, h)} }

// cells yields the cells of an area, except the second halves of wide characters.
func (c *Canvas) cells(r Rect) iter.Seq[*uv.Cell] {
	return func(yield func(*uv.Cell) bool) {
		for y := r.Y; y < r.Y+r.H; y++ {
			for x := r.X; x < r.X+r.W; x++ {
				cell := c.buffer.CellAt(x, y)
				if cell != nil && cell.Width > 0 && !yield(cell) {
					return
				}
			}
		}
	}
}

// Fill blanks an area.
func (c *Canvas) Fill(r Rect, fill Fill) {
	blank := uv.EmptyCell
	if fill != NoFill {
		blank.Style.Bg = ansi.BasicColor(fill)
	}
	c.buffer.FillArea(&blank, uv.Rect(r.X, r.Y, max(r.W, 0), max(r.H, 0)))
}

// Put draws l at the start of r's first row, cut to fit, and returns the area that
// it took. Text with no fill of its own keeps the one that it is drawn on.
func (c *Canvas) Put(r Rect, l Line) Rect {
	l = l.Clip(r.W)
	taken := Rect{r.X, r.Y, l.Width(), 1}
	var under uv.Style
	if cell := c.buffer.CellAt(r.X, r.Y); cell != nil {
		under = cell.Style
	}
	uv.NewStyledString(string(l)).Draw(c.buffer, uv.Rect(taken.X, taken.Y, taken.W, 1))
	for cell := range c.cells(taken) {
		if cell.Style.Bg == nil {
			cell.Style.Bg = under.Bg
		}
	}
	return taken
}

// PutRight is Put at the end of the row.
func (c *Canvas) PutRight(r Rect, l Line) Rect {
	_, end := r.Left(r.W - l.Width())
	return c.Put(end, l)
}

// Lines draws as many of lines as r has rows.
func (c *Canvas) Lines(r Rect, lines []Line) {
	for i, l := range lines[:min(len(lines), r.H)] {
		c.Put(r.Row(i), l)
	}
}

// Box blanks r and draws a frame round it, with a title in its top edge.
func (c *Canvas) Box(r Rect, ink Ink, title Line) {
	if r.W < 3 || r.H < 3 {
		return
	}
	frame := lipgloss.NewStyle().Border(lipgloss.RoundedBorder()).BorderForeground(ansi.BasicColor(ink))
	uv.NewStyledString(frame.Width(r.W).Height(r.H).Render()).Draw(c.buffer, uv.Rect(r.X, r.Y, r.W, r.H))
	if title != "" {
		c.Put(r.Inset(1, 0), " "+title.Clip(r.W-4)+" ")
	}
}

// Scrollbar marks, in the right edge of a box, which part of a long list it shows.
func (c *Canvas) Scrollbar(box Rect, first, shown, total int) {
	track := box.H - 2
	if shown >= total || track < 1 {
		return
	}
	size := max(track*shown/total, 1)
	at := min((track-size)*first/(total-shown), track-size)
	for i := range size {
		c.PutRight(box.Row(1+at+i), Ghost.Text("┃"))
	}
}

// Fade greys all that is drawn, so that what is drawn next stands out.
func (c *Canvas) Fade() {
	for cell := range c.cells(c.Rect) {
		cell.Style = uv.Style{Fg: ansi.BasicColor(Faint)}
	}
}

// Render returns the frame as a terminal takes it. Nothing may be drawn afterwards.
func (c *Canvas) Render(p Palette) string {
	for cell := range c.cells(c.Rect) {
		p.apply(&cell.Style)
	}
	return c.buffer.Render()
}
