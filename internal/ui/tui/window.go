package tui

import (
	"context"
	"slices"

	"github.com/dipper/dipper/internal/ui/tui/paint"
	"github.com/dipper/dipper/memory"
)

// A window is a cursor in a long list, of which only the part around it is loaded.
type window[T any] struct {
	memory.Paged
	items []T
	// top is the first place on the screen, and anchor the one around which items are read.
	cursor, top, anchor int
}

func (w *window[T]) at(place int) (item T, loaded bool) {
	if i := place - w.Offset; i >= 0 && i < len(w.items) {
		return w.items[i], true
	}
	return item, false
}

func (w *window[T]) current() (T, bool) { return w.at(w.cursor) }

func (w *window[T]) moveTo(place int) { w.cursor = max(min(place, w.Total-1), 0) }

func (w *window[T]) moveCursor(by int) { w.moveTo(w.cursor + by) }

// around returns the place to read around. It moves before the screen runs out of what is loaded.
func (w *window[T]) around(reach int) int {
	if max(w.cursor-w.anchor, w.anchor-w.cursor) > reach/2 {
		w.anchor = w.cursor
	}
	return w.anchor
}

// fill replaces the items. If one of them is wanted, the cursor goes to it and
// keeps its row of the screen.
func (w *window[T]) fill(items []T, paged memory.Paged, wanted func(T) bool) (found bool) {
	w.items = items
	w.Paged = paged
	if i := slices.IndexFunc(items, wanted); i >= 0 {
		if w.top > 0 {
			w.top += w.Offset + i - w.cursor
		}
		w.cursor = w.Offset + i
		found = true
	}
	w.moveTo(w.cursor)
	return found
}

// scroll brings the cursor into a view of so many items.
func (w *window[T]) scroll(shown int) {
	w.top = max(min(max(w.top, w.cursor-shown+1), w.cursor, w.Total-shown), 0)
}

// scrollBy is scroll for items of unequal heights, of which at most most are
// shown. lastFrom gives the last place that is seen from a top; so does the result.
func (w *window[T]) scrollBy(lastFrom func(top int) int, most int) int {
	w.top = max(min(max(w.top, w.cursor-most), w.cursor), 0)
	for lastFrom(w.top) < w.cursor {
		w.top++
	}
	for w.top > 0 && lastFrom(w.top-1) == w.Total-1 {
		w.top--
	}
	return min(lastFrom(w.top), w.Total-1)
}

// A pagedList is a window that is read page by page, such as the inbox.
type pagedList[T any] struct {
	window[T]
	loader[pageKey]
	// restarts tells a page of the present list from one that was asked for before a restart.
	restarts int
}

type pageKey struct{ generation, offset, limit int }

// restart goes back to the top and reads again, after a change of what is listed.
func (s *pagedList[T]) restart(m *model) {
	s.window = window[T]{}
	s.loaded = false
	s.restarts++
	m.refresh()
}

// fetch keeps s read. name tells items apart, so that the cursor stays on its own.
func (s *pagedList[T]) fetch(m *model, name func(T) string, read func(context.Context, memory.Paging) ([]T, memory.Paged, error)) {
	type page struct {
		items []T
		memory.Paged
	}
	reach := 2 * m.screen.H
	key := pageKey{m.generation, max(s.around(reach)-reach, 0), 2 * reach}
	restarts := s.restarts
	load(m, &s.loader, key, func(ctx context.Context) (p page, err error) {
		p.items, p.Paged, err = read(ctx, memory.Paging{Offset: key.offset, Limit: &key.limit})
		return p, err
	}, func(p page) {
		if restarts != s.restarts {
			s.loaded = false
			return
		}
		was, had := s.current()
		s.fill(p.items, p.Paged, func(item T) bool { return had && name(item) == name(was) })
	})
}

// draw shows the list in a box, with two lines for each item.
func (s *pagedList[T]) draw(m *model, c *paint.Canvas, box paint.Rect, title, empty string, lines func(T) (head, aside, body paint.Line)) {
	c.Box(box, paint.Faint, paint.Muted.Text(title))
	area := box.Inset(1, 1)
	switch {
	case s.err != nil:
		c.Lines(area.Inset(1, 0), errorLines(s.err, area.W-2))
		return
	case s.loaded && s.Total == 0:
		drawNotice(c, area, empty)
	}
	tall := 2
	if area.H > 12 {
		tall = 3
	}
	shown := max((area.H+tall-2)/tall, 1)
	s.scroll(shown)
	m.onWheel(box, func(by int) { s.moveCursor(by) })
	for i := range min(shown, s.Total-s.top) {
		place, r := s.top+i, paint.Rect{X: area.X, Y: area.Y + i*tall, W: area.W, H: 2}
		if place == s.cursor {
			highlight(c, r)
		}
		if item, ok := s.at(place); ok {
			head, aside, body := lines(item)
			drawEnds(c, r.Inset(2, 0), head, aside)
			c.Put(r.Row(1).Inset(2, 0), body)
		}
		m.onSelect(r, func() { s.moveTo(place) })
	}
	drawPosition(c, box, s.cursor, s.top, shown, s.Total)
}
