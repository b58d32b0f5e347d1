package tui

import "github.com/dipper/dipper/internal/ui/tui/paint"

// labelWidth is the room for a field's label.
const labelWidth = 14

func (f *form) draw(m *model, c *paint.Canvas) {
	width := min(c.W, 100)
	if len(f.fields) <= 3 && !f.tall {
		width = min(c.W, 76)
	}
	inner := width - 4
	above := firstLines(paint.Plain.Wrap(f.intro, inner), c.H/3)
	if len(above) > 0 {
		above = append(above, "")
	}
	var below []paint.Line
	if f.err != nil {
		below = firstLines(errorLines(f.err, inner), c.H/3)
	}

	// The frame takes two rows, and the gap above the buttons one.
	around := 3 + len(buttonRows(f.buttons(m), inner)) + len(above) + len(below)
	room := max(c.H-around, 1)
	heights := make([]int, len(f.fields))
	notes := make([][]paint.Line, len(f.fields))
	total := 0
	for i, field := range f.fields {
		if t := field.theirs; t != nil {
			notes[i] = paint.Hang(paint.Yellow.Text(t.title).Pad(labelWidth), paint.Yellow.Wrap(t.text, inner-labelWidth))
			notes[i] = firstLines(notes[i], room/3)
		}
		most := max(room-len(notes[i]), 1)
		heights[i] = field.Height(inner-labelWidth, most)
		if f.tall && i == len(f.fields)-1 {
			heights[i] = max(most-total, 1)
		} else if len(f.fields) <= 3 && field.shape != oneLine {
			heights[i] = min(max(heights[i], 3), most)
		}
		total += heights[i] + len(notes[i])
	}
	gap := 0
	if total+len(f.fields)-1 <= room {
		gap = 1
		total += len(f.fields) - 1
	}

	box := c.Middle(width, min(total, room)+around)
	c.Box(box, paint.Accent, paint.Plain.Bold(f.title))
	intro, area := box.Inset(2, 1).Top(len(above))
	area, foot := area.Top(min(total, room))
	c.Lines(intro, above)
	_, foot = foot.Top(1)
	c.Lines(foot, below)
	m.drawButtons(c, foot.Row(len(below)), f.buttons(m))

	f.top = min(f.top, f.focus)
	for used, i := 0, f.focus; i >= f.top; i-- {
		used += heights[i] + len(notes[i])
		if used > area.H && i < f.focus {
			f.top = i + 1
		}
	}
	if total <= room {
		f.top = 0
	}
	shown := 0
	for i := f.top; i < len(f.fields) && area.H > 0; i, shown = i+1, shown+1 {
		var own, note paint.Rect
		own, area = area.Top(heights[i])
		note, area = area.Top(len(notes[i]))
		f.drawField(m, c, own, i)
		c.Lines(note, notes[i])
		_, area = area.Top(gap)
	}
	c.Scrollbar(box, f.top, shown, len(f.fields))
}

func (f *form) drawField(m *model, c *paint.Canvas, r paint.Rect, i int) {
	field := f.fields[i]
	label, value := r.Left(labelWidth)
	name := paint.Muted.Text(field.label)
	edge := paint.Faint.Text("│")
	if i == f.focus {
		name = paint.Accent.Bold(field.label)
		edge = paint.Accent.Text("┃")
	}
	c.Put(label, name)
	if i == f.focus {
		c.Fill(value, paint.Surface)
	}
	for y := range r.H {
		c.PutRight(label.Row(y).Inset(1, 0), edge)
	}
	m.drawEditor(c, value, field.Editor, i == f.focus && !f.saving)
	m.onClickAt(r, func(x, y int) {
		f.focus = i
		field.Click(x-labelWidth, y)
	})
	m.onWheel(r, func(by int) {
		if !f.fields[f.focus].Move(by * scrollStep) {
			f.focus = min(max(f.focus+by, 0), len(f.fields)-1)
		}
	})
}
