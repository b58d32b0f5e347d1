package tui

import (
	"cmp"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/dipper/dipper/internal/ui/tui/paint"
)

// The least size at which anything is drawn, and the width from which the preview stands beside its list.
const (
	leastWidth, leastHeight = 40, 12
	wide                    = 100
	// roomForTabs is the width from which every screen is named in the header.
	roomForTabs = 64
)

// View implements tea.Model.
func (m *model) View() tea.View {
	c := paint.NewCanvas(m.screen.W, m.screen.H)
	m.draw(c)
	return tea.View{Content: c.Render(m.palette), Cursor: m.cursor, AltScreen: true, MouseMode: tea.MouseModeCellMotion}
}

// panes divides the screen between the list or board and the preview. Either may get nothing.
func (m *model) panes() (main, preview paint.Rect) {
	body := m.screen.Inset(0, 1)
	if m.onCards() {
		_, body = body.Top(1)
	}
	if m.Draft != nil {
		body.H--
	}
	board := m.tab == boardTab && !m.showsFound()
	switch {
	case m.preview.whole:
		return paint.Rect{}, body
	case board && body.H < 30, body.W < wide && body.H < 14:
		return body, paint.Rect{}
	case board:
		return body.Top(body.H * 3 / 5)
	case body.W < wide:
		return body.Top(body.H / 2)
	case m.tab == inboxTab, m.tab == notesTab, m.tab == logTab:
		return body.Left(min(body.W*9/20, 80))
	case m.tab == libraryTab:
		return body.Left(min(body.W/3, 50))
	}
	return body.Left(min(body.W/2, 100))
}

func (m *model) draw(c *paint.Canvas) {
	m.pointer.zones = nil
	m.cursor = nil
	if c.W < leastWidth || c.H < leastHeight {
		c.Lines(c.Rect, paint.Muted.Wrap("The workspace needs a larger window.", c.W))
		return
	}
	m.drawHeader(c)
	main, preview := m.panes()
	if m.onCards() {
		m.drawToolbar(c)
	}
	switch {
	case m.cards.err != nil:
		preview = paint.Rect{}
		area := c.Middle(min(c.W-4, 72), c.H/2)
		c.Lines(area, errorLines(m.cards.err, area.W))
	case main.H == 0:
	case m.showsFound():
		m.drawFound(c, main)
	case m.tab == listTab:
		m.drawList(c, main)
	case m.tab == boardTab:
		m.drawBoard(c, main)
	case m.tab == inboxTab:
		m.drawInbox(c, main)
	case m.tab == notesTab:
		m.drawNotes(c, main)
	case m.tab == logTab:
		m.drawLog(c, main)
	default:
		m.drawLibrary(c, main)
	}
	if preview.H > 0 {
		m.drawPreview(c, preview)
	}
	m.drawDraft(c)
	m.drawHints(c)
	for _, d := range m.dialogs {
		c.Fade()
		m.pointer.zones = nil
		m.cursor = nil
		d.draw(m, c)
	}
	m.drawStatus(c)
}

func (m *model) drawHeader(c *paint.Canvas) {
	row := c.Row(0).Inset(1, 0)
	name := paint.Plain.Bold(cmp.Or(m.cards.board.Name, "Dipper")).Clip(max(c.W/6, 8))
	at := c.Put(row, paint.Accent.Text("✦ ")+name)
	m.onClick(at, func() { m.act("ctrl+p") })
	_, row = row.Left(at.W + 2)
	for t := range tabs {
		// A narrow window names only the screen that it shows, and the inbox for its count.
		if c.W < roomForTabs && t != m.tab && t != inboxTab {
			continue
		}
		at := c.Put(row, m.tabLabel(t))
		m.onClick(at, func() { m.show(t) })
		_, row = row.Left(at.W)
	}
	if progress := m.progress(row.W); progress.Width() <= row.W {
		c.PutRight(row, progress)
	}
}

func (m *model) tabLabel(t tab) paint.Line {
	var count paint.Line
	if waiting := m.cards.board.Waiting; t == inboxTab && waiting > 0 {
		count = paint.Yellow.Bold(formatCount(waiting) + " ")
	}
	if t == m.tab {
		return (" " + paint.Plain.Bold(t.String()) + " " + count).On(paint.Primary)
	}
	return " " + paint.Muted.Text(t.String()) + " " + count
}

// progress says how many of the selected cards are done, with a bar if there is room.
func (m *model) progress(room int) paint.Line {
	stages, total := m.cards.board.Stages, 0
	for stage, n := range stages {
		if stage != "retired" {
			total += n
		}
	}
	var words paint.Line
	if total > 0 {
		words = paint.Muted.Textf("%s of %s done", formatCount(stages["done"]), formatCount(total))
	}
	if m.ReadOnly {
		readOnly := paint.Yellow.Text("read-only")
		words = paint.Between("  ", words, readOnly)
		if words.Width() > room {
			return readOnly
		}
	}
	if bar := min(room-words.Width()-3, 20); total > 0 && bar >= 8 {
		return paint.Join(progressBar(stages["done"], total, bar), paint.Space(1), words)
	}
	return words
}

func progressBar(done, total, width int) paint.Line {
	full := width * done / max(total, 1)
	return paint.Join(paint.Green.Text(strings.Repeat("━", full)), paint.Faint.Text(strings.Repeat("─", width-full)))
}

// drawHints lists the main keys of the moment, as many as fit. Each is also a button.
func (m *model) drawHints(c *paint.Canvas) {
	row := c.Row(c.H-1).Inset(1, 0)
	if m.cards.searching {
		c.Put(row, paint.Between(paint.Space(2), keyHint("Enter", "Keep"), keyHint("Esc", "Clear"), keyHint("↑↓", "Move")))
		return
	}
	quit := c.PutRight(row, keyHint("q", "Quit"))
	m.onClick(quit, m.quit)
	row.W -= quit.W + 2
	if m.actsOnMarks() {
		_, row = row.Left(c.Put(row, paint.Yellow.Bold(formatCount(len(m.marked))+" marked")).W + 2)
	}
	topics := m.topics()
	for _, key := range m.hinted() {
		if a, ok := actionFor(topics, key); ok {
			hint := keyHint(keyName(key), a.label)
			if hint.Width() > row.W {
				continue
			}
			m.onClick(c.Put(row, hint), a.run)
			_, row = row.Left(hint.Width() + 2)
		}
	}
}
