package tui

import (
	"context"
	"strings"

	"github.com/dipper/dipper/cards"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/ui/tui/paint"
	"github.com/dipper/dipper/memory"
	"github.com/dipper/dipper/sessions"
)

// An inboxKind is how one kind of inbox item looks, and is dealt with.
type inboxKind struct {
	symbol
	verb     string
	dealWith func(*model, cards.InboxItem)
}

// kindOf knows every item: one of a kind that has no action here shows the command that deals with it.
func kindOf(item cards.InboxItem) inboxKind {
	review := func(m *model, item cards.InboxItem) { m.review(item.Card) }
	switch item.Kind {
	case "question":
		return inboxKind{symbol{paint.Yellow, "?", "Question"}, "Answer", (*model).answer}
	case "blocked":
		return inboxKind{symbol{paint.Red, "■", "Blocked"}, "Reply", (*model).unblock}
	case "conflict":
		return inboxKind{symbol{paint.Red, "≠", "Conflict"}, "Settle", (*model).settle}
	case "cycle":
		return inboxKind{symbol{paint.Red, "↻", "Cycle"}, "Edit", (*model).editWaiting}
	case "review":
		return inboxKind{symbol{paint.Violet, "◆", "Ready for review"}, "Review", review}
	case "done":
		return inboxKind{symbol{paint.Green, "✓", "Done, not accepted"}, "Review", review}
	case "ruling":
		return inboxKind{symbol{paint.Violet, "§", "Jury ruling"}, "Review", (*model).reviewRuling}
	case "trust":
		return inboxKind{symbol{paint.Yellow, "$", "Untrusted command"}, "Trust", (*model).trust}
	case "waived":
		if item.Settled {
			return inboxKind{symbol{paint.Muted, "!", "Checks waived, on record"}, "Review", review}
		}
		return inboxKind{symbol{paint.Red, "!", "Checks waived"}, "Review", review}
	case "unmet":
		return inboxKind{symbol{paint.Red, "!", "Goal not met"}, "How", (*model).showHint}
	case "checks-changed":
		return inboxKind{symbol{paint.Yellow, "!", "Checks changed"}, "Review", review}
	case "changed":
		return inboxKind{symbol{paint.Yellow, "!", "Changed since judged"}, "Review", review}
	}
	return inboxKind{symbol{paint.Cyan, "•", capitalize(string(item.Kind))}, "How", (*model).showHint}
}

func itemName(item cards.InboxItem) string {
	return text.Join(" ", string(item.Kind), item.ID, item.Field, item.Label)
}

func (m *model) fetchInbox() {
	m.inbox.fetch(m, itemName, func(ctx context.Context, page memory.Paging) ([]cards.InboxItem, memory.Paged, error) {
		inbox, err := cards.ShowInbox(ctx, m.memory, cards.InboxRequest{Scope: cards.Scope{NoFetch: true}, Paging: page})
		return inbox.Items, inbox.Paged, err
	})
}

func (m *model) drawInbox(c *paint.Canvas, box paint.Rect) {
	m.inbox.draw(m, c, box, "Nothing waits on you.", func(item cards.InboxItem) (head, aside, body paint.Line) {
		return kindOf(item).badge(), paint.Muted.Text(item.Callsign), paint.Plain.Text("  " + text.Line(item.Text, 600))
	})
}

// inboxSubject shows an item, and under it the card that it concerns.
func (m *model) inboxSubject(item cards.InboxItem) subject {
	opening := func(width int) *page {
		p := m.page(width)
		p.add(paint.Plain.Wrap(item.Text, p.width)...)
		p.verbatim(paint.Muted.Text("$ "), paint.Muted, item.Hint)
		return p
	}
	return subject{
		id: itemName(item), title: kindOf(item).title,
		outline: func(width int) []paint.Line { return opening(width).lines },
		read: func(ctx context.Context, width int) ([]paint.Line, error) {
			p := opening(width)
			if item.Card == "" {
				return p.lines, nil
			}
			card, err := cards.Show(ctx, m.memory, cards.CardRequest{Card: item.Card})
			if item.Text == card.Title {
				return m.page(width).card(card), err
			}
			p.add(paint.Rule(p.width))
			return p.card(card), err
		},
	}
}

func (m *model) dealWith(item cards.InboxItem) { kindOf(item).dealWith(m, item) }

func (m *model) showHint(item cards.InboxItem) {
	m.open(&sheet{title: kindOf(item).title, body: func(width int) []paint.Line {
		p := m.page(width)
		p.add(paint.Plain.Wrap(item.Text, width)...)
		p.heading("On the command line", "")
		p.verbatim(paint.Muted.Text("$ "), paint.Cyan, item.Hint)
		return p.lines
	}})
}

func (m *model) editWaiting(item cards.InboxItem) {
	await(m, bind(m, cards.Show, cards.CardRequest{Card: item.Card}), func(c cards.CardDetail) { m.editCard(c.Card) })
}

// unblock frees a card that a handoff left blocked with no question.
func (m *model) unblock(item cards.InboxItem) {
	await(m, bind(m, cards.Show, cards.CardRequest{Card: item.Card}), func(c cards.CardDetail) {
		m.moveWith(c.Card, card.Planned, "", newField("Reason", manyLines, "", "What the next agent should know"))
	})
}

func (m *model) answer(item cards.InboxItem) {
	await(m, bind(m, sessions.Read, sessions.ReadRequest{Ref: "note:" + item.ID}), func(question sessions.Reading) {
		m.open(&form{
			title: text.Join(" on ", "Question", item.Callsign), intro: question.Text, verb: "Answer",
			fields: []*field{newField("Answer", manyLines, "", "It goes into the brief of whoever works on this next")},
			save: func(ctx context.Context, e entry) (effect, error) {
				_, err := memory.AnswerNote(ctx, m.memory, memory.AnswerRequest{Note: item.ID, Text: strings.TrimSpace(e.values[0]), Authored: e.author})
				return m.saying("Answered"), err
			},
		})
	})
}
