package tui

import (
	"context"
	"strings"

	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/fingerprint"
	"github.com/dipper/dipper/internal/ui/tui/paint"
	"github.com/dipper/dipper/internal/ui/views"
	"github.com/dipper/dipper/memory"
	"github.com/dipper/dipper/sessions"
)

// A finding is what a search of the whole project found.
type finding struct {
	memory.Recollection
	// closest is true if it comes from recall, because nothing has all the words.
	closest bool
}

// caution says in a word why f may not hold, or is empty.
func (f finding) caution() string {
	switch {
	case f.State == fingerprint.Stale:
		return "stale"
	case f.Warning != "":
		return "may not hold"
	}
	return ""
}

// A foundList stands in for the cards while none of them matches the search.
type foundList struct {
	pagedList[finding]
	query string
}

// showsFound reports whether the search has found no card to show.
func (m *model) showsFound() bool {
	c := &m.cards
	return m.onCards() && c.loaded && c.query != "" && c.key.query != "" && c.lane().Total == 0
}

func (m *model) fetchFound() {
	query := m.cards.query
	if query != m.found.query {
		m.found.query = query
		m.found.restart(m)
	}
	m.found.fetch(m, func(f finding) string { return f.Ref }, func(ctx context.Context, paging memory.Paging) ([]finding, memory.Paged, error) {
		found, err := views.Search(ctx, m.memory, memory.SearchRequest{Query: query, Paging: paging})
		if found.Total > 0 {
			return lists.Map(found.Results, func(r memory.Recollection) finding { return finding{Recollection: r} }), found.Paged, err
		}
		closest := lists.Map(found.Closest, func(r memory.Recollection) finding { return finding{Recollection: r, closest: true} })
		return closest, memory.Paged{Total: len(closest)}, err
	})
}

func (m *model) drawFound(c *paint.Canvas, box paint.Rect) {
	title := "No cards match. Elsewhere in the project:"
	if f, ok := m.found.current(); !ok {
		title = ""
	} else if f.closest {
		title = "No cards match. The closest:"
	}
	m.found.draw(m, c, box, title, m.emptyNotice(), func(f finding) (head, aside, body paint.Line) {
		var name paint.Line
		if f.Title != f.Kind {
			name = paint.Plain.Bold(text.Line(f.Title, 200))
		}
		head = paint.Between(" ", paint.Violet.Text(f.Kind), name, paint.Yellow.Text(f.caution()))
		return head, paint.Muted.Text(f.Callsign), paint.Muted.Text("  " + text.Line(f.Snippet, 300))
	})
}

func (m *model) foundSubject(f finding) subject {
	s := subject{id: "found:" + f.Ref, title: text.Join(" ", f.Kind, f.Callsign)}
	if f.Kind == card.SubjectKind {
		show := m.previewCard(f.Card)
		s.read = func(ctx context.Context, width int) ([]paint.Line, error) {
			detail, err := show(ctx)
			return m.page(width).card(detail), err
		}
		return s
	}
	s.read = func(ctx context.Context, width int) ([]paint.Line, error) {
		p := m.page(width)
		if f.Warning != "" {
			p.warning(paint.Yellow, capitalize(f.Warning))
		}
		err := m.readEntry(ctx, p, f.Ref)
		return p.lines, err
	}
	return s
}

// readEntry adds what a ref names to p: a note or a handoff with its author and standing, and anything else as text.
func (m *model) readEntry(ctx context.Context, p *page, ref string) error {
	entry, err := views.ReadEntry(ctx, m.memory, ref)
	switch {
	case err != nil:
		return err
	case entry.Note != nil:
		p.note(*entry.Note)
		if entry.Note.Personal {
			p.fact("Kept in", "your personal memory")
		}
	case entry.Progress != nil:
		p.progress(capitalize(entry.Progress.Type), entry.Progress)
		p.prose("Next", "", entry.Progress.Next)
	default:
		whole, err := m.readWhole(ctx, ref)
		p.add(paint.Plain.Wrap(whole, p.width)...)
		return err
	}
	return nil
}

// readWhole returns every page of what a ref names.
func (m *model) readWhole(ctx context.Context, ref string) (string, error) {
	var whole strings.Builder
	for page := 1; ; page++ {
		reading, err := sessions.Read(ctx, m.memory, sessions.ReadRequest{Ref: ref, Page: &page})
		whole.WriteString(reading.Text)
		if err != nil || page >= reading.Pages {
			return whole.String(), err
		}
	}
}
