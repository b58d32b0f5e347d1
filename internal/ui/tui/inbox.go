package tui

import (
	"context"
	"strings"
	"time"

	"github.com/dipper/dipper/cards"
	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/ui/tui/paint"
	"github.com/dipper/dipper/internal/ui/views"
	"github.com/dipper/dipper/memory"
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
	case views.WaitQuestion:
		return inboxKind{symbol{paint.Yellow, "?", "Question"}, "Answer", (*model).answerItem}
	case views.WaitBlocked:
		return inboxKind{symbol{paint.Red, "■", "Blocked"}, "Reply", (*model).unblock}
	case views.WaitConflict:
		return inboxKind{symbol{paint.Red, "≠", "Conflict"}, "Settle", (*model).settle}
	case views.WaitCycle:
		return inboxKind{symbol{paint.Red, "↻", "Cycle"}, "Edit", (*model).editWaiting}
	case views.WaitReview:
		return inboxKind{symbol{paint.Violet, "◆", "Ready for review"}, "Review", review}
	case views.WaitDone:
		return inboxKind{symbol{paint.Green, "✓", "Done, not accepted"}, "Review", review}
	case views.WaitRuling:
		return inboxKind{symbol{paint.Violet, "§", "Jury ruling"}, "Review", (*model).reviewRuling}
	case views.WaitTrust:
		return inboxKind{symbol{paint.Yellow, "$", "Untrusted command"}, "Trust", (*model).trust}
	case views.WaitWaived:
		if item.Settled {
			return inboxKind{symbol{paint.Muted, "!", "Checks waived, on record"}, "Review", review}
		}
		return inboxKind{symbol{paint.Red, "!", "Checks waived"}, "Review", review}
	case views.WaitUnmet:
		return inboxKind{symbol{paint.Red, "!", "Goal not met"}, "How", (*model).showHint}
	case views.WaitErased:
		return inboxKind{symbol{paint.Red, "×", "Text erased elsewhere"}, "How", (*model).showHint}
	case views.WaitChecks:
		return inboxKind{symbol{paint.Yellow, "!", "Checks changed"}, "Review", review}
	case views.WaitChanged:
		return inboxKind{symbol{paint.Yellow, "!", "Changed since judged"}, "Review", review}
	}
	return inboxKind{symbol{paint.Cyan, "•", capitalize(string(item.Kind))}, "How", (*model).showHint}
}

// fetchEvery is how often the remote is asked for news while the inbox is shown.
const fetchEvery = time.Minute

// An inboxScreen is what waits on a person.
type inboxScreen struct {
	pagedList[cards.InboxItem]
	// remoteAsked is when the remote was last asked for news.
	remoteAsked time.Time
	// caveat says why the list may lack what other machines wrote.
	caveat string
}

func itemName(item cards.InboxItem) string {
	return text.Join(" ", string(item.Kind), item.ID, item.Field, item.Label)
}

// fetchRemote fetches a shared project as `dipper inbox` does, while the list shows what this machine has.
func (m *model) fetchRemote() {
	m.inbox.remoteAsked = m.memory.Now()
	start(m, bind(m, cards.ShowInbox, cards.InboxRequest{Paging: memory.Paging{Limit: new(1)}}), func(inbox cards.Inbox, err error) {
		m.inbox.caveat = strings.Join(lists.Map(inbox.Caveats, func(c cards.Caveat) string { return c.Message }), " ")
		if err != nil {
			m.inbox.caveat = err.Error()
		}
	})
}

func (m *model) fetchInbox() {
	if m.memory.Now().Sub(m.inbox.remoteAsked) >= fetchEvery {
		m.fetchRemote()
	}
	m.inbox.fetch(m, itemName, func(ctx context.Context, page memory.Paging) ([]cards.InboxItem, memory.Paged, error) {
		inbox, err := cards.ShowInbox(ctx, m.memory, cards.InboxRequest{Scope: cards.Scope{NoFetch: true}, Paging: page})
		return inbox.Items, inbox.Paged, err
	})
}

func (m *model) drawInbox(c *paint.Canvas, box paint.Rect) {
	empty := "Nothing waits on you."
	if m.inbox.caveat != "" {
		empty = "Nothing waits on you, as far as this machine knows.\n" + m.inbox.caveat
	}
	m.inbox.draw(m, c, box, m.inbox.caveat, empty, func(item cards.InboxItem) (head, aside, body paint.Line) {
		return kindOf(item).badge(), paint.Muted.Text(item.Callsign), paint.Plain.Text("  " + text.Line(item.Text, 600))
	})
}

// inboxSubject shows an item, and under it the card that it concerns.
func (m *model) inboxSubject(item cards.InboxItem) subject {
	show := m.previewCard(item.Card)
	opening := func(width int) *page {
		p := m.page(width)
		p.add(paint.Plain.Wrap(item.Text, p.width)...)
		p.verbatim(paint.Muted.Text("$ "), paint.Muted, m.commandFor(item.Hint))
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
			card, err := show(ctx)
			p.add(paint.Rule(p.width))
			return p.card(card), err
		},
	}
}

func (m *model) showHint(item cards.InboxItem) {
	m.open(&sheet{title: kindOf(item).title, body: func(width int) []paint.Line {
		p := m.page(width)
		p.add(paint.Plain.Wrap(item.Text, width)...)
		p.heading("On the command line", "")
		p.verbatim(paint.Muted.Text("$ "), paint.Cyan, m.commandFor(item.Hint))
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

func (m *model) answerItem(item cards.InboxItem) {
	await(m, func(ctx context.Context) (string, error) { return m.readWhole(ctx, "note:"+item.ID) }, func(question string) {
		m.answer(item.ID, item.Callsign, question)
	})
}
