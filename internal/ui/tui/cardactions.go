package tui

import (
	"context"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/dipper/dipper/cards"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/ui/tui/paint"
	"github.com/dipper/dipper/internal/ui/views"
	"github.com/dipper/dipper/memory"
)

// asShown names a card as the person saw it, so that a judgement of it is refused if it has changed.
func asShown(c cards.Card) cards.Target {
	return cards.Target{Card: c.ID, ExpectedRevision: c.Revision}
}

func (m *model) chooseStatus(c cards.Card) {
	var options []option
	for column := range columns {
		to := statusOf(column)
		options = append(options, option{label: symbolOf(string(to)).badge(), chosen: to == c.Status, pick: func() { m.move(c, to) }})
	}
	m.open(newMenu("Status of "+c.Callsign, options))
}

// move sets a card's status, after asking for whatever that status needs.
func (m *model) move(c cards.Card, to card.Status) {
	switch {
	case to == card.Planned && c.Status.Finishes():
		m.sendBack(c, func() {})
	case to == card.Blocked:
		m.moveWith(c, to, "", newField("Reason", oneLine, "", "What it is waiting for"))
	case to.Finishes() && c.Integration != "" && (!c.Status.Finishes() || c.Drifted):
		m.moveWith(c, to, "It must bring together: "+c.Integration, newField("How", manyLines, "", "How that was done"))
	default:
		m.attempt(m.statusMove(c, to, ""))
	}
}

// statusMove returns the move to a status, for a reason. If the status finishes
// the card, the reason says how its parts were brought together.
func (m *model) statusMove(c cards.Card, to card.Status, reason string) move {
	what := c.Callsign + " to " + symbolOf(string(to)).title
	return move{c, "Move " + what, "Moved " + what, func(ctx context.Context, proving cards.Proving, author memory.Authored) error {
		req := cards.StatusRequest{Target: cards.Target{Card: c.ID}, Status: to, Reason: reason, Proving: proving, Authored: author}
		if to.Finishes() {
			req.Target = asShown(c)
			req.Reason = ""
			req.Integration = reason
		}
		return onlyError(cards.SetStatus(ctx, m.memory, req))
	}}
}

func (m *model) moveWith(c cards.Card, to card.Status, intro string, reason *field) {
	m.open(&form{
		title: m.statusMove(c, to, "").title, intro: intro, verb: "Move", fields: []*field{reason},
		save: func(ctx context.Context, e entry) (effect, error) {
			mv := m.statusMove(c, to, strings.TrimSpace(e.values[0]))
			return m.saying(mv.done), mv.do(ctx, m.proving(nil), e.author)
		},
	})
}

// priorityMenu offers the priorities, with the cursor on the present one.
func priorityMenu(title string, present int, pick func(priority int)) *menu {
	var options []option
	for priority, word := range [card.LowestPriority + 1]string{"highest", "high", "usual", "low", "lowest"} {
		options = append(options, option{
			label: paint.Plain.Textf("P%d %s", priority, word), chosen: priority == present, pick: func() { pick(priority) },
		})
	}
	return newMenu(title, options)
}

func (m *model) choosePriority(c cards.Card) {
	m.open(priorityMenu("Priority of "+c.Callsign, c.Priority, func(priority int) {
		req := cards.EditRequest{Target: cards.Target{Card: c.ID}, Patch: card.Patch{Priority: &priority}}
		change(m, bind(m, cards.Edit, req), "Saved "+c.Callsign)
	}))
}

func retireFields() []*field {
	return []*field{
		newField("Reason", oneLine, "", "Why it is no longer wanted"),
		newField("Replacement", oneLine, "", "The card that takes its place, if any"),
	}
}

func retireRequest(target cards.Target, e entry) cards.RetireRequest {
	return cards.RetireRequest{Target: target, Reason: e.values[0], Replacement: strings.TrimSpace(e.values[1]), Authored: e.author}
}

func (m *model) retire(c cards.Card) {
	target := cards.Target{Card: c.ID}
	if c.Retired {
		change(m, bind(m, cards.Restore, cards.ReasonRequest{Target: target}), "Restored "+c.Callsign)
		return
	}
	m.open(&form{
		title: "Retire " + c.Callsign, verb: "Retire",
		intro:  text.Line(c.Title, 200) + "\nIt leaves the unfinished work. It is neither deleted nor done.",
		fields: retireFields(),
		save: func(ctx context.Context, e entry) (effect, error) {
			_, err := cards.Retire(ctx, m.memory, retireRequest(target, e))
			return m.saying("Retired " + c.Callsign + "; Ctrl-X shows retired cards"), err
		},
	})
}

func (m *model) history(c cards.Card) { m.showHistory(c, 200) }

// showHistory shows at most so many of a card's latest events, newest first, and offers the rest.
func (m *model) showHistory(c cards.Card, most int) {
	await(m, func(ctx context.Context) (memory.History, error) {
		return views.LatestOfCard(ctx, m.memory, c.ID, most)
	}, func(h memory.History) {
		s := &sheet{title: "History of " + c.Callsign, width: 96, body: func(width int) []paint.Line {
			p := m.page(width)
			for _, e := range slices.Backward(h.Events) {
				p.flow(paint.Accent.Text(e.Type), paint.Muted.Text("  "+p.byline(e.Stamp())))
				p.add(paint.Prefix(paint.Space(2), paint.Plain.Wrap(e.Summary, width-2))...)
			}
			return p.lines
		}}
		if h.Offset > 0 {
			s.buttons = []button{{"v", "Show " + formatCount(h.Offset) + " earlier events too", func() { m.showHistory(c, h.Total) }}}
		}
		m.open(s)
	})
}

func (m *model) copyCallsign(c cards.Card) {
	m.pending = append(m.pending, tea.SetClipboard(c.Callsign))
	m.say("Sent " + c.Callsign + " to the terminal's clipboard")
}
