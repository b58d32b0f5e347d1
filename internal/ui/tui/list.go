package tui

import (
	"slices"

	"github.com/dipper/dipper/cards"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/ui/tui/paint"
)

// A symbol tells a stage by shape and by word, so that colour is only a help.
type symbol struct {
	ink          paint.Ink
	glyph, title string
}

func symbolOf(stage string) symbol {
	switch stage {
	case string(card.InProgress):
		return symbol{paint.Yellow, "◐", "In progress"}
	case string(card.Review):
		return symbol{paint.Violet, "◆", "Review"}
	case string(card.Blocked):
		return symbol{paint.Red, "■", "Blocked"}
	case "ready":
		return symbol{paint.Cyan, "●", "Ready"}
	case string(card.Done), "accepted":
		return symbol{paint.Green, "✓", capitalize(stage)}
	case "retired":
		return symbol{paint.Muted, "×", "Retired"}
	}
	return symbol{paint.Muted, "○", capitalize(stage)}
}

func (l symbol) mark() paint.Line { return l.ink.Text(l.glyph + " ") }

func (l symbol) badge() paint.Line { return l.ink.Bold(l.glyph + " " + l.title) }

// groupOf names the heading under which a card is listed.
func groupOf(c cards.CardSummary) string {
	if c.Accepted && !c.Retired {
		return string(card.Done)
	}
	return c.Stage()
}

// markOf is what stands before a card: its stage, unless it is marked.
func (m *model) markOf(c cards.CardSummary) paint.Line {
	if slices.Contains(m.marked, c.ID) {
		return paint.Accent.Bold("+ ")
	}
	return symbolOf(c.Stage()).mark()
}

func titleStyle(c cards.CardSummary) paint.Style {
	if c.Retired || c.Status == card.Done {
		return paint.Style{Ink: paint.Muted}
	}
	return paint.Style{}
}

// priorityOf shows a priority that is not the usual one, while it still matters.
func priorityOf(c cards.CardSummary) paint.Line {
	if c.Priority == card.DefaultPriority || c.Retired || c.Status == card.Done {
		return ""
	}
	return map[int]paint.Ink{0: paint.Red, 1: paint.Yellow, 3: paint.Muted, 4: paint.Muted}[c.Priority].Textf("P%d", c.Priority)
}

// flagOf is the one thing about a card that most needs attention.
func flagOf(c cards.Card) paint.Line {
	switch {
	case len(c.Conflicts) > 0:
		return paint.Red.Bold("conflict")
	case c.Drifted:
		return paint.Yellow.Text("changed")
	case c.Holder != nil:
		return paint.Violet.Text("@" + c.Holder.Actor).Clip(16)
	case len(c.Doubts) > 0 || c.Proof == card.Proven || c.Proof == card.Waived:
		return proofOf(c.CardSummary)
	case !c.DeferredUntil.IsZero():
		return paint.Muted.Text("deferred")
	}
	return ""
}

// A listRow is a card, the heading of its group, or the gap above a heading.
type listRow struct {
	place        int
	heading, gap bool
}

// listRows lays out the cards from top on, until height rows are full.
func listRows(lane *window[cards.Card], top, height int) (rows []listRow) {
	group := ""
	for place := top; place < lane.Total && len(rows) < height; place++ {
		if card, ok := lane.at(place); ok && groupOf(card.CardSummary) != group {
			if group != "" && height > 14 {
				rows = append(rows, listRow{gap: true})
			}
			rows = append(rows, listRow{place: place, heading: true})
			group = groupOf(card.CardSummary)
		}
		rows = append(rows, listRow{place: place})
	}
	for len(rows) > 0 && (len(rows) > height || rows[len(rows)-1].heading || rows[len(rows)-1].gap) {
		rows = rows[:len(rows)-1]
	}
	return rows
}

func (m *model) drawList(c *paint.Canvas, box paint.Rect) {
	c.Box(box, paint.Faint, "")
	area, lane := box.Inset(1, 1), m.cards.lane()
	if lane.Total == 0 {
		drawNotice(c, area, m.emptyNotice())
		return
	}
	lastFrom := func(top int) int {
		if rows := listRows(lane, top, area.H); len(rows) > 0 {
			return rows[len(rows)-1].place
		}
		return top
	}
	last := lane.scrollBy(lastFrom, area.H)

	m.onWheel(box, func(by int) { m.cards.moveTo(0, lane.cursor+by) })
	names := 0
	for _, card := range lane.items {
		names = max(names, len(card.Callsign))
	}
	for y, row := range listRows(lane, lane.top, area.H) {
		card, loaded := lane.at(row.place)
		switch r := area.Row(y); {
		case row.gap:
		case row.heading:
			group := groupOf(card.CardSummary)
			l := symbolOf(group)
			heading := paint.Join(l.ink.Bold(l.title), paint.Muted.Text(" "+formatCount(m.cards.board.Stages[group])+" "))
			c.Put(r.Inset(1, 0), paint.Join(heading, paint.Rule(r.W-2-heading.Width())))
		case loaded:
			m.drawRow(c, r, card, names, row.place == lane.cursor)
			m.onSelect(r, func() { m.cards.moveTo(0, row.place) })
		}
	}
	drawPosition(c, box, lane.cursor, lane.top, last-lane.top+1, lane.Total)
}

func (m *model) drawRow(c *paint.Canvas, r paint.Rect, card cards.Card, names int, selected bool) {
	title := titleStyle(card.CardSummary)
	if selected {
		highlight(c, r)
		title = paint.Style{Bold: true}
	}
	var name paint.Line
	if r.W >= 68 {
		name = paint.Muted.Text(card.Callsign).Pad(names + 1)
	}
	drawEnds(c, r.Inset(1, 0), paint.Join(paint.Space(1), m.markOf(card.CardSummary), name, title.Text(card.Title)),
		paint.Between(paint.Space(1), flagOf(card), priorityOf(card.CardSummary)))
}
