package editor

import (
	"strings"

	"github.com/dipper/dipper/internal/ui/tui/paint"
)

// A row is the part of the text that one line of the screen shows.
type row struct {
	start, end int
	// next is where the following row starts, or -1 after the last.
	next int
}

func cells(s string) int {
	if len(s) == 1 && s[0] >= ' ' && s[0] < 0x7f {
		return 1
	}
	return paint.Plain.Text(s).Width()
}

// rowFrom returns the row that starts at an offset. It leaves a cell for the cursor.
func (e *Editor) rowFrom(start int) row {
	used, cut := 0, start
	for at := start; at < len(e.text); {
		glyph := paint.Cluster(e.text[at:])
		if strings.HasSuffix(glyph, "\n") {
			return row{start, at, at + len(glyph)}
		}
		used += cells(glyph)
		if used >= e.width && at > start {
			if cut == start {
				cut = at
			}
			return row{start, cut, cut}
		}
		at += len(glyph)
		if glyph == " " {
			cut = at
		}
	}
	return row{start, len(e.text), -1}
}

// rowOf returns the row that holds an offset.
func (e *Editor) rowOf(at int) row {
	r := e.rowFrom(e.lineStart(at))
	for r.next >= 0 && r.next <= at {
		r = e.rowFrom(r.next)
	}
	return r
}

// rowsFrom returns the row n rows below r, or above it, as far as there are any.
func (e *Editor) rowsFrom(r row, n int) row {
	for ; n > 0 && r.next >= 0; n-- {
		r = e.rowFrom(r.next)
	}
	for n < 0 && r.start > 0 {
		above := []row{e.rowFrom(e.lineStart(r.start - 1))}
		for next := above[0].next; next >= 0 && next < r.start; next = above[len(above)-1].next {
			above = append(above, e.rowFrom(next))
		}
		r, n = above[max(len(above)+n, 0)], n+len(above)
	}
	return r
}

// offsetIn returns the offset in r that is nearest to a column.
func (e *Editor) offsetIn(r row, column int) int {
	at := r.start
	for at < r.end {
		next := e.after(at)
		column -= cells(e.text[at:next])
		if column < 0 || next == r.next {
			break
		}
		at = next
	}
	return at
}

// Climb moves the cursor n rows down, or up, and reports whether it moved.
func (e *Editor) Climb(n int) bool {
	if e.width == 0 {
		return false
	}
	from := e.rowOf(e.at)
	to := e.rowsFrom(from, n)
	if to != from {
		e.at = e.offsetIn(to, cells(e.text[from.start:e.at]))
		e.typing = false
	}
	return to != from
}

// Click puts the cursor at a cell of what View last returned.
func (e *Editor) Click(x, y int) {
	e.at = e.offsetIn(e.rowsFrom(e.rowOf(min(e.top, len(e.text))), y), x)
	e.typing = false
}

// Height returns how many rows the text takes at a width, up to most.
func (e *Editor) Height(width, most int) int {
	e.width = max(width, 2)
	n := 1
	for r := e.rowFrom(0); r.next >= 0 && n < most; r = e.rowFrom(r.next) {
		n++
	}
	return n
}

// View returns the rows around the cursor, and the cursor's cell among them.
func (e *Editor) View(width, height int) (lines []paint.Line, x, y int) {
	fits := e.Height(width, height+1) <= height
	e.height = height
	cursor := e.rowOf(e.at)
	top := e.rowOf(min(max(e.top, e.rowsFrom(cursor, 1-height).start), cursor.start))
	if fits {
		top = e.rowFrom(0)
	}
	e.top = top.start
	for r := top; ; r = e.rowFrom(r.next) {
		if r == cursor {
			x, y = cells(e.text[r.start:e.at]), len(lines)
		}
		lines = append(lines, paint.Plain.Text(e.text[r.start:r.end]))
		if r.next < 0 || len(lines) >= height {
			return lines, x, y
		}
	}
}
