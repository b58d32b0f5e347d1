package tui

import (
	"context"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/dipper/dipper/cards"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/note"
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
	case to == card.Blocked:
		m.moveWith(c, to, "", newField("Reason", oneLine, "", "What it is waiting for"))
	case to.Finishes() && c.Integration != "" && (!c.Status.Finishes() || c.Drifted):
		m.moveWith(c, to, "It must bring together: "+c.Integration, newField("How", manyLines, "", "How that was done"))
	default:
		m.attempt(m.statusMove(c, to, ""))
	}
}

// statusMove takes account as the reason for a status, or for one that finishes
// the card, as the account of its integration.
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

func (m *model) choosePriority(c cards.Card) {
	var options []option
	for priority, word := range [card.LowestPriority + 1]string{"highest", "high", "usual", "low", "lowest"} {
		req := cards.EditRequest{Target: cards.Target{Card: c.ID}, Patch: card.Patch{Priority: &priority}}
		options = append(options, option{
			label: paint.Plain.Textf("P%d %s", priority, word), chosen: priority == c.Priority,
			pick: func() { change(m, bind(m, cards.Edit, req), "Saved "+c.Callsign) },
		})
	}
	m.open(newMenu("Priority of "+c.Callsign, options))
}

// review shows finished work, to be accepted as it is shown or sent back.
func (m *model) review(id string) {
	await(m, bind(m, cards.Show, cards.CardRequest{Card: id}), func(c cards.CardDetail) {
		if !c.Status.Finishes() {
			m.open(&sheet{title: c.Callsign, width: 96, body: func(width int) []paint.Line { return m.page(width).card(c) }})
			return
		}
		accept := move{c.Card, "Accept " + c.Callsign, "Accepted " + c.Callsign, func(ctx context.Context, proving cards.Proving, author memory.Authored) error {
			return onlyError(cards.Accept(ctx, m.memory, cards.AcceptRequest{Target: asShown(c.Card), Proving: proving, Authored: author}))
		}}
		m.open(&sheet{
			title: "Accept " + c.Callsign + "?", width: 96,
			body: func(width int) []paint.Line { return m.page(width).card(c) },
			buttons: []button{
				{"a", "Accept", func() { m.attempt(accept) }},
				{"b", "Send back", func() { m.moveWith(c.Card, card.Planned, "", newField("Reason", manyLines, "", "What is missing")) }},
			},
		})
	})
}

func (m *model) addNote(c cards.Card) {
	fields := []*field{
		newField("Note", manyLines, "", "What the next agent should know"),
		newField("Kind", oneLine, "", strings.Join(note.Observation.Choices(), ", ")),
	}
	m.open(&form{title: "Note on " + c.Callsign, verb: "Add", fields: fields, save: func(ctx context.Context, e entry) (effect, error) {
		note, err := memory.AddNote(ctx, m.memory, memory.AddNoteRequest{
			Card: c.ID, Text: strings.TrimSpace(e.values[0]), Kind: note.Kind(strings.TrimSpace(e.values[1])), Authored: e.author,
		})
		return m.saying("Added the " + string(note.Kind) + " to " + c.Callsign), err
	}})
}

func (m *model) retire(c cards.Card) {
	target := cards.Target{Card: c.ID}
	if c.Retired {
		change(m, bind(m, cards.Restore, cards.ReasonRequest{Target: target}), "Restored "+c.Callsign)
		return
	}
	m.open(&form{
		title: "Retire " + c.Callsign, verb: "Retire",
		intro: text.Line(c.Title, 200) + "\nIt leaves the unfinished work. It is neither deleted nor done.",
		fields: []*field{
			newField("Reason", oneLine, "", "Why it is no longer wanted"),
			newField("Replacement", oneLine, "", "The card that takes its place, if any"),
		},
		save: func(ctx context.Context, e entry) (effect, error) {
			_, err := cards.Retire(ctx, m.memory, cards.RetireRequest{Target: target, Reason: e.values[0], Replacement: strings.TrimSpace(e.values[1]), Authored: e.author})
			return m.saying("Retired " + c.Callsign + "; Ctrl-X shows retired cards"), err
		},
	})
}

// history shows a card's latest events, newest first.
func (m *model) history(c cards.Card) {
	const most = 200
	await(m, func(ctx context.Context) (memory.History, error) {
		return views.LatestOfCard(ctx, m.memory, c.ID, most)
	}, func(h memory.History) {
		m.open(&sheet{title: "History of " + c.Callsign, width: 96, body: func(width int) []paint.Line {
			p := m.page(width)
			for _, e := range slices.Backward(h.Events) {
				p.flow(paint.Accent.Text(e.Type), paint.Muted.Text("  "+p.byline(e.Stamp())))
				p.add(paint.Prefix(paint.Space(2), paint.Plain.Wrap(e.Summary, width-2))...)
			}
			p.rest(h.Offset)
			return p.lines
		}})
	})
}

func (m *model) copyCallsign(c cards.Card) {
	m.pending = append(m.pending, tea.SetClipboard(c.Callsign))
	m.say("Sent " + c.Callsign + " to the terminal's clipboard")
}
