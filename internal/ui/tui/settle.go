package tui

import (
	"context"

	"github.com/dipper/dipper/cards"
	"github.com/dipper/dipper/internal/rules/jury"
	"github.com/dipper/dipper/internal/ui/tui/paint"
	"github.com/dipper/dipper/internal/ui/views"
)

// settle sets the values of a conflict side by side, and offers the ways to end it.
func (m *model) settle(item cards.InboxItem) {
	if item.Subject == jury.SubjectKind {
		m.reviewRuling(item)
		return
	}
	await(m, bind(m, views.ReadDispute, item), func(d views.Dispute) {
		s := &sheet{title: "Settle " + d.Name, width: 110, body: func(width int) []paint.Line {
			p := m.page(width)
			p.conflict(d.Conflict)
			return p.lines
		}}
		for i, way := range d.Ways {
			take := func(ctx context.Context) (struct{}, error) { return struct{}{}, way.Take(ctx, m.proving(nil)) }
			s.buttons = append(s.buttons, button{formatCount(i + 1), way.Label, func() { change(m, take, "Settled "+d.Name) }})
		}
		m.open(s)
	})
}
