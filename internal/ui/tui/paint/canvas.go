package paint

import "strings"

// A cell is one character. The cells that a wide one covers have no glyph.
type cell struct {
	glyph string
	width int
	style Style
}

// A Rect is an area of a canvas.
type Rect struct{ X, Y, W, H int }

// Has reports whether a point lies in r.
func (r Rect) Has(x, y int) bool { return x >= r.X && x < r.X+r.W && y >= r.Y && y < r.Y+r.H }

// Inset returns r without dx columns on each side, and dy rows above and below.
func (r Rect) Inset(dx, dy int) Rect {
	return Rect{r.X + dx, r.Y + dy, max(r.W-2*dx, 0), max(r.H-2*dy, 0)}
}

// Row returns r's nth row.
func (r Rect) Row(n int) Rect { return Rect{r.X, r.Y + n, r.W, 1} }

// Left splits r into its first w columns and the rest.
func (r Rect) Left(w int) (left, rest Rect) {
	w = min(max(w, 0), r.W)
	return Rect{r.X, r.Y, w, r.H}, Rect{r.X + w, r.Y, r.W - w, r.H}
}

// Top splits r into its first h rows and the rest.
func (r Rect) Top(h int) (top, rest Rect) {
	h = min(max(h, 0), r.H)
	return Rect{r.X, r.Y, r.W, h}, Rect{r.X, r.Y + h, r.W, r.H - h}
}

// Middle returns an area of at most w by h in the middle of r.
func (r Rect) Middle(w, h int) Rect {
	w, h = min(w, r.W), min(h, r.H)
	return Rect{r.X + (r.W-w)/2, r.Y + (r.H-h)/2, w, h}
}

// A Canvas is one frame. Whatever is drawn outside it is dropped.
type Canvas struct {
	Rect
	cells []cell
}

// NewCanvas returns a blank canvas.
func NewCanvas(w, h int) *Canvas {
	c := &Canvas{Rect{W: w, H: h}, make([]cell, w*h)}
	for i := range c.cells {
		c.cells[i] = cell{glyph: " ", width: 1}
	}
	return c
}

func (c *Canvas) set(x, y int, put cell) {
	if !c.Has(x, y) || x+put.width > c.W {
		return
	}
	row := c.cells[y*c.W : (y+1)*c.W]
	// No part of a wide character may stay behind.
	start, end := x, x+put.width
	for row[start].glyph == "" {
		start--
	}
	for end < c.W && row[end].glyph == "" {
		end++
	}
	for i := start; i < end; i++ {
		row[i].glyph, row[i].width = " ", 1
	}
	row[x] = put
	for i := 1; i < put.width; i++ {
		row[x+i] = cell{style: put.style}
	}
}

// Fill blanks an area.
func (c *Canvas) Fill(r Rect, fill Fill) {
	for y := r.Y; y < r.Y+r.H; y++ {
		for x := r.X; x < r.X+r.W; x++ {
			c.set(x, y, cell{" ", 1, Style{Fill: fill}})
		}
	}
}

// Put draws l at the start of r's first row, cut to fit, and returns the area that it took.
func (c *Canvas) Put(r Rect, l Line) Rect {
	x := r.X
	for put := range l.Clip(r.W).cells() {
		if put.style.Fill == NoFill && c.Has(x, r.Y) {
			put.style.Fill = c.cells[r.Y*c.W+x].style.Fill
		}
		c.set(x, r.Y, put)
		x += put.width
	}
	return Rect{r.X, r.Y, x - r.X, 1}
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
	if r.W < 2 || r.H < 2 {
		return
	}
	c.Fill(r, NoFill)
	edge := strings.Repeat("─", r.W-2)
	side := cell{"│", 1, Style{Ink: ink}}
	c.Put(r, ink.Text("╭"+edge+"╮"))
	c.Put(r.Row(r.H-1), ink.Text("╰"+edge+"╯"))
	for y := r.Y + 1; y < r.Y+r.H-1; y++ {
		c.set(r.X, y, side)
		c.set(r.X+r.W-1, y, side)
	}
	if title.Width() > 0 {
		c.Put(r.Inset(1, 0), Join(Space(1), title.Clip(r.W-4), Space(1)))
	}
}

// Thumb marks, in the right edge of a box, which part of a long list it shows.
func (c *Canvas) Thumb(box Rect, first, shown, total int) {
	track := box.H - 2
	if shown >= total || track < 1 {
		return
	}
	size := max(track*shown/total, 1)
	at := min((track-size)*first/(total-shown), track-size)
	for i := range size {
		c.set(box.X+box.W-1, box.Y+1+at+i, cell{"┃", 1, Style{Ink: Ghost}})
	}
}

// Fade greys all that is drawn, so that what is drawn next stands out.
func (c *Canvas) Fade() {
	for i := range c.cells {
		c.cells[i].style = Style{Ink: Faint}
	}
}

// Render returns the frame as a terminal takes it.
func (c *Canvas) Render(p Palette) string {
	var b strings.Builder
	for y := range c.H {
		if y > 0 {
			b.WriteByte('\n')
		}
		var pen Style
		for _, at := range c.cells[y*c.W : (y+1)*c.W] {
			if at.style != pen {
				pen = at.style
				p.write(&b, pen)
			}
			b.WriteString(at.glyph)
		}
		if pen != (Style{}) {
			p.write(&b, Style{})
		}
	}
	return b.String()
}
