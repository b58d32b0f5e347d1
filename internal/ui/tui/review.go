package tui

import (
	"context"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/dipper/dipper/cards"
	"github.com/dipper/dipper/internal/ui/tui/paint"
	"github.com/dipper/dipper/internal/ui/views"
	"github.com/dipper/dipper/memory"
)

// reviewSideBySide is the width from which a review shows the card and its diff at once.
const reviewSideBySide = 120

// A review is a dialog that shows finished work, to be accepted as it is shown or sent back.
type review struct {
	card     views.Card
	diff     workDiff
	diffSize paint.Line

	cardText, diffText scroller
	// onDiff is true while the keys scroll the diff. In a narrow window, only then is it shown.
	onDiff bool
}

func (m *model) review(id string) {
	await(m, func(ctx context.Context) (*review, error) {
		card, err := views.ReadCard(ctx, m.memory, views.CardRequest{Card: id, Whole: true})
		if err != nil {
			return nil, err
		}
		diff := m.readDiff(ctx, id)
		return &review{card: card, diff: diff, diffSize: diff.size()}, nil
	}, func(r *review) { m.open(r) })
}

func (r *review) buttons(m *model) []button {
	var buttons []button
	if r.card.Status.Finishes() {
		buttons = m.closing(r, []button{{"a", "Accept", func() { m.accept(r.card.Card) }}})
		// The review stays under the form, so that cancelling comes back to it.
		buttons = append(buttons, button{"b", "Send back", func() { m.sendBack(r.card.Card, func() { m.close(r) }) }})
	}
	other := "Diff"
	if r.onDiff {
		other = "Card"
	}
	return append(buttons, button{"d", other, r.switchSide}, button{"esc", "Close", func() { m.close(r) }})
}

func (r *review) switchSide() { r.onDiff = !r.onDiff }

func (r *review) focused() *scroller {
	if r.onDiff {
		return &r.diffText
	}
	return &r.cardText
}

func (r *review) key(m *model, key tea.KeyPressMsg) {
	r.layOut(m) // A key that was typed ahead comes before the first frame.
	switch name := bindingName(key); name {
	case "tab", "shift+tab", "left", "right":
		r.switchSide()
	case "ctrl+c", "q":
		m.close(r)
	default:
		if !r.focused().key(name) {
			pressed(r.buttons(m), name)
		}
	}
}

// layOut fits both texts to the screen. In a narrow window their boxes are the same.
func (r *review) layOut(m *model) (cardBox, diffBox, foot paint.Rect) {
	body, foot := m.screen.Top(m.screen.H - len(buttonRows(r.buttons(m), m.screen.W-2)))
	cardBox, diffBox = body, body
	if body.W >= reviewSideBySide {
		cardBox, diffBox = body.Left(min(body.W*2/5, widestText))
	}
	r.cardText.fit(cardBox.Inset(2, 1), func(width int) []paint.Line { return m.page(width).card(r.card) })
	r.diffText.fit(diffBox.Inset(2, 1), func(width int) []paint.Line { return m.page(width).diff(r.diff) })
	return cardBox, diffBox, foot
}

func (r *review) draw(m *model, c *paint.Canvas) {
	cardBox, diffBox, foot := r.layOut(m)
	title := paint.Plain.Bold(r.card.Callsign)
	if r.card.Status.Finishes() {
		title = paint.Plain.Bold("Accept " + r.card.Callsign + "?")
	}
	diffTitle := paint.Plain.Bold("Diff ") + r.diffSize
	if cardBox == diffBox {
		r.drawSide(m, c, cardBox, title+dot()+diffTitle, r.focused())
	} else {
		r.drawSide(m, c, cardBox, title, &r.cardText)
		r.drawSide(m, c, diffBox, diffTitle, &r.diffText)
	}
	c.Fill(foot, paint.NoFill)
	m.drawButtons(c, foot.Inset(1, 0), r.buttons(m))
}

func (r *review) drawSide(m *model, c *paint.Canvas, box paint.Rect, title paint.Line, text *scroller) {
	ink := paint.Faint
	if text == r.focused() {
		ink = paint.Accent
	}
	c.Box(box, ink, title)
	text.draw(m, c, box, box.Inset(2, 1))
	drawLinesBelow(c, box.Row(box.H-1).Inset(2, 0), text.linesBelow())
	m.onClick(box, func() { r.onDiff = text == &r.diffText })
}

func (m *model) accept(c cards.Card) {
	m.attempt(move{c, "Accept " + c.Callsign, "Accepted " + c.Callsign, func(ctx context.Context, proving cards.Proving, author memory.Authored) error {
		return onlyError(cards.Accept(ctx, m.memory, cards.AcceptRequest{Target: asShown(c), Proving: proving, Authored: author}))
	}})
}

// sendBack rejects finished work, for a reason that leads its next brief. It calls sent once that is stored.
func (m *model) sendBack(c cards.Card, sent func()) {
	m.open(&form{
		title: "Send back " + c.Callsign, verb: "Send back", intro: "The card is planned again, and your reason leads its next brief.",
		fields: []*field{newField("Reason", manyLines, "", "What is missing")},
		save: func(ctx context.Context, e entry) (effect, error) {
			// A card that has changed meanwhile can still be sent back, so no revision is expected.
			req := cards.RejectRequest{Target: cards.Target{Card: c.ID}, Reason: strings.TrimSpace(e.values[0]), Authored: e.author}
			_, err := cards.Reject(ctx, m.memory, req)
			return func() {
				sent()
				m.say("Sent back " + c.Callsign)
			}, err
		},
	})
}
