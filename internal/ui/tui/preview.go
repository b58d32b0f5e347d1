package tui

import (
	"context"

	"github.com/dipper/dipper/cards"
	"github.com/dipper/dipper/internal/ui/tui/paint"
	"github.com/dipper/dipper/internal/ui/views"
)

// widestText keeps lines short enough to read in a very wide window.
const widestText = 110

// A subject is something that the preview can show.
type subject struct {
	// id tells it from any other. It is empty if nothing is selected.
	id, title string
	// version changes when a subject that needs no reading has other content.
	version int
	// outline is shown until read has returned.
	outline func(width int) []paint.Line
	read    func(ctx context.Context, width int) ([]paint.Line, error)
}

type previewKey struct {
	id                         string
	generation, version, width int
	whole                      bool
}

// A preview shows the whole of what is selected.
type preview struct {
	loader[previewKey]
	text scroller
	// scrolled is the id of the subject that the place in text belongs to.
	scrolled string
	// whole is true while it has the screen to itself.
	whole bool
}

func (m *model) toggleWhole() { m.preview.whole = !m.preview.whole }

func (m *model) subject() subject {
	if card, ok := m.cards.selected(); ok && m.onCards() {
		return m.cardSubject(card)
	}
	if item, ok := m.inbox.current(); ok && m.tab == inboxTab {
		return m.inboxSubject(item)
	}
	if d, ok := m.library.current(); ok && m.tab == libraryTab {
		return m.documentSubject(d)
	}
	if n, ok := m.notes.current(); ok && m.tab == notesTab {
		return m.noteSubject(n)
	}
	if g, ok := m.log.current(); ok && m.tab == logTab {
		return m.logSubject(g)
	}
	if f, ok := m.found.current(); ok && m.showsFound() {
		return m.foundSubject(f)
	}
	return subject{}
}

// previewCard returns the read of a card for the preview. Its lists are cut unless it is read in full.
func (m *model) previewCard(id string) call[views.Card] {
	return bind(m, views.ReadCard, views.CardRequest{Card: id, Whole: m.preview.whole})
}

func (m *model) cardSubject(card cards.Card) subject {
	show := m.previewCard(card.ID)
	return subject{
		id: "card:" + card.ID, title: card.Callsign,
		outline: func(width int) []paint.Line { return m.page(width).outline(card) },
		read: func(ctx context.Context, width int) ([]paint.Line, error) {
			detail, err := show(ctx)
			return m.page(width).card(detail), err
		},
	}
}

// textAreas returns the columns through which the preview's text runs: two in a strip that is wide and low.
func (m *model) textAreas(box paint.Rect) []paint.Rect {
	const gutter = 4
	area := box.Inset(2, 1)
	if m.tab != boardTab || m.showsFound() || m.preview.whole || box.W < wide {
		return []paint.Rect{area.Middle(widestText, area.H)}
	}
	left, rest := area.Left((area.W - gutter) / 2)
	_, right := rest.Left(gutter)
	return []paint.Rect{left, right}
}

func (m *model) fetchPreview() {
	_, box := m.panes()
	p := &m.preview
	s := m.subject()
	areas := m.textAreas(box)
	width := areas[0].W
	p.text.resize(width, len(areas)*areas[0].H)
	if s.id != p.scrolled {
		p.scrolled = s.id
		p.text.SetYOffset(0)
	}
	if s.id == "" {
		p.whole = false
	} else if width > 0 {
		read := func(ctx context.Context) ([]paint.Line, error) { return s.read(ctx, width) }
		load(m, &p.loader, previewKey{s.id, m.generation, s.version, width, p.whole}, read, p.text.setLines)
	}
}

func (m *model) drawPreview(c *paint.Canvas, box paint.Rect) {
	p := &m.preview
	s := m.subject()
	areas := m.textAreas(box)
	area := areas[0]
	c.Box(box, paint.Faint, paint.Accent.Bold(s.title))
	switch {
	case s.id == "":
	case p.key.id != s.id:
		if s.outline != nil {
			c.Lines(area, s.outline(area.W))
		}
	case p.err != nil:
		c.Lines(area, errorLines(p.err, area.W))
	default:
		p.text.draw(m, c, box, areas...)
		if below := p.text.linesBelow(); below > 0 && !p.whole {
			c.PutRight(box.Row(box.H-1).Inset(2, 0), paint.Muted.Textf(" %s more lines: v reads all ", formatCount(below)))
		}
	}
}
