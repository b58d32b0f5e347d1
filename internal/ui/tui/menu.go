package tui

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/dipper/dipper/internal/ui/tui/editor"
	"github.com/dipper/dipper/internal/ui/tui/paint"
	"github.com/dipper/dipper/memory"
)

// An option is one line of a menu.
type option struct {
	label, aside paint.Line
	// chosen marks the option that is in force.
	chosen bool
	pick   func()
}

// A menu is a dialog of options, which typing narrows.
type menu struct {
	window[option]
	title  string
	all    []option
	filter *editor.Editor
}

func newMenu(title string, options []option) *menu {
	u := &menu{title: title, all: options, filter: editor.New("Type to narrow", true)}
	u.fill(options, memory.Paged{Total: len(options)}, func(o option) bool { return o.chosen })
	return u
}

func (u *menu) narrow() {
	typed := strings.ToLower(strings.TrimSpace(u.filter.Text()))
	label := func(o option) string { return strings.ToLower(o.label.Unstyled()) }
	kept := slices.DeleteFunc(slices.Clone(u.all), func(o option) bool { return !strings.Contains(label(o), typed) })
	// The cursor goes to the first option in which a word starts so.
	u.cursor, u.top = 0, 0
	u.fill(kept, memory.Paged{Total: len(kept)}, func(o option) bool { return strings.Contains(" "+label(o), " "+typed) })
}

func (u *menu) pick(m *model) {
	if o, ok := u.current(); ok {
		m.close(u)
		o.pick()
	}
}

func (u *menu) key(m *model, key tea.KeyPressMsg) {
	switch name := bindingName(key); name {
	case "esc", "ctrl+c":
		m.close(u)
	case "enter":
		u.pick(m)
	case "up", "down", "pgup", "pgdown", "home", "end":
		by, _ := moveBy(name, 10)
		u.moveTo(u.cursor + by)
	default:
		if edit(u.filter, key) {
			u.narrow()
		}
	}
}

func (u *menu) draw(m *model, c *paint.Canvas) {
	width := 40
	for _, o := range u.all[:min(len(u.all), 200)] {
		width = max(width, o.label.Width()+o.aside.Width()+8, 2*o.aside.Width()+8)
	}
	box := c.Middle(min(width, 76), min(len(u.all)+4, c.H-4))
	c.Box(box, paint.Accent, paint.Plain.Bold(u.title))
	m.onClick(c.Rect, func() { m.close(u) })
	m.onClick(box, func() {})
	m.onWheel(box, func(by int) { u.moveTo(u.cursor + by) })

	head, area := box.Inset(1, 1).Top(2)
	m.drawEditor(c, head.Row(0).Inset(2, 0), u.filter, true)
	c.Put(head.Row(1), paint.Rule(head.W))
	u.scroll(area.H)
	for y := range min(area.H, u.Total-u.top) {
		place, row := u.top+y, area.Row(y)
		if place == u.cursor {
			highlight(c, row)
		}
		drawEnds(c, row.Inset(2, 0), u.items[place].label, u.items[place].aside)
		m.onClick(row, func() {
			u.moveTo(place)
			u.pick(m)
		})
	}
	drawPosition(c, box, u.cursor, u.top, area.H, u.Total)
}
