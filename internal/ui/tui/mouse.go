package tui

import (
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/dipper/dipper/internal/ui/tui/paint"
)

// doubleClick is the time within which a second click opens what the first selected.
const doubleClick = 400 * time.Millisecond

// A zone is a part of the screen that answers the mouse. Drawing lays them out,
// so they are always where their text is.
type zone struct {
	paint.Rect
	click func(x, y int)
	wheel func(by int)
}

// A pointer is what is known of the mouse.
type pointer struct {
	zones []zone
	// last and lastAt are the row that was last selected, and when.
	last   paint.Rect
	lastAt time.Time
}

// forgetClick keeps the next click from being the second of a double click.
func (p *pointer) forgetClick() { p.last = paint.Rect{} }

func (m *model) onClickAt(r paint.Rect, click func(x, y int)) {
	m.pointer.zones = append(m.pointer.zones, zone{Rect: r, click: click})
}

func (m *model) onClick(r paint.Rect, click func()) { m.onClickAt(r, func(_, _ int) { click() }) }

func (m *model) onWheel(r paint.Rect, wheel func(by int)) {
	m.pointer.zones = append(m.pointer.zones, zone{Rect: r, wheel: wheel})
}

// onSelect makes a click choose an item, and a double click do what Enter does.
func (m *model) onSelect(r paint.Rect, choose func()) {
	m.onClick(r, func() {
		choose()
		p, now := &m.pointer, m.memory.Now()
		if p.last == r && now.Sub(p.lastAt) < doubleClick {
			m.cards.drag = nil
			p.forgetClick()
			m.act("enter")
			return
		}
		p.last = r
		p.lastAt = now
	})
}

func (m *model) mouse(msg tea.MouseMsg) {
	at := msg.Mouse()
	switch msg.(type) {
	case tea.MouseMotionMsg:
		m.dragOver(at.X, at.Y)
	case tea.MouseReleaseMsg:
		m.dragOver(at.X, at.Y)
		m.drop()
	default:
		if m.awaited == 0 {
			m.press(at)
		}
	}
}

// press gives a click or a turn of the wheel to the topmost zone that takes it.
func (m *model) press(at tea.Mouse) {
	for _, z := range slices.Backward(m.pointer.zones) {
		switch {
		case !z.Has(at.X, at.Y):
			continue
		case at.Button == tea.MouseLeft && z.click != nil:
			m.status.clear()
			m.endSearch()
			z.click(at.X-z.X, at.Y-z.Y)
		case at.Button == tea.MouseWheelUp && z.wheel != nil:
			z.wheel(-1)
		case at.Button == tea.MouseWheelDown && z.wheel != nil:
			z.wheel(1)
		default:
			continue
		}
		return
	}
}
