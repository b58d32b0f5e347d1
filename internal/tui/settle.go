package tui

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/app"
	"github.com/dipper/dipper/internal/cards"
	"github.com/dipper/dipper/internal/memory/event"
	"github.com/dipper/dipper/internal/paint"
)

// A keeper writes a field again with one of its values, which ends its conflict.
type keeper func(ctx context.Context, value string) error

// A dispute is a conflict, and the way to end it. keep is nil if only the command line can.
type dispute struct {
	event.Conflict
	name string
	keep keeper
}

// settle sets the values of a conflict side by side, and lets the person keep one.
func (m *model) settle(item app.InboxItem) {
	if strings.HasPrefix(item.Hint, "dipper jury ") {
		m.reviewRuling(item)
		return
	}
	await(m, func(ctx context.Context) (dispute, error) { return m.disputeOf(ctx, item) }, func(d dispute) {
		if d.keep == nil || len(d.Values) == 0 {
			m.showHint(item)
			return
		}
		s := &sheet{title: "Settle " + d.name, width: 110, body: func(width int) []paint.Line {
			p := m.page(width)
			p.conflict(d.Conflict)
			return p.lines
		}}
		for i, w := range d.Values[:min(len(d.Values), 9)] {
			keep := func(ctx context.Context) (string, error) { return w.Value, d.keep(ctx, w.Value) }
			s.buttons = append(s.buttons, button{figure(i + 1), "Keep " + w.Actor + "'s", func() { change(m, keep, "Settled "+d.name) }})
		}
		m.open(s)
	})
}

func (m *model) disputeOf(ctx context.Context, item app.InboxItem) (dispute, error) {
	first := func(conflicts []event.Conflict) (c event.Conflict) {
		if len(conflicts) > 0 {
			c = conflicts[0]
		}
		return c
	}
	switch {
	case item.Card != "":
		c, err := m.app.ShowCard(ctx, app.CardRequest{Card: item.Card})
		// An item's text opens with the name of its field.
		conflict := first(slices.DeleteFunc(c.Conflicts, func(c event.Conflict) bool { return !strings.HasPrefix(item.Text, c.Field+" ") }))
		return dispute{conflict, c.Callsign, m.cardKeeper(c.Card, conflict.Field)}, err
	case strings.HasPrefix(item.Hint, "dipper library "):
		d, err := m.app.ShowDocument(ctx, app.ShowDocumentRequest{Name: item.ID})
		return dispute{first(d.Conflicts), d.Name, func(ctx context.Context, value string) error {
			return failure(m.app.PutDocument(ctx, app.PutDocumentRequest{Name: d.Name, Text: value, ExpectedRevision: d.Revision, Authored: alreadyStored()}))
		}}, err
	case strings.HasPrefix(item.Hint, "dipper queue "):
		q, err := m.app.ShowQueue(ctx, app.Paging{})
		return dispute{first(q.Conflicts), "the queue", func(ctx context.Context, value string) error {
			return failure(m.app.SetQueue(ctx, app.QueueRequest{Cards: strings.Fields(value)}))
		}}, err
	}
	return dispute{}, nil
}

// alreadyStored writes text that history holds already, so that refusing it would protect nothing.
func alreadyStored() app.Authored { return app.Authored{AllowSecret: true} }

func failure[R any](_ R, err error) error { return err }

func (m *model) cardKeeper(c app.Card, field string) keeper {
	var patch cards.Patch
	texts := map[string]**string{
		"title": &patch.Title, "purpose": &patch.Purpose, "whyNow": &patch.WhyNow,
		"parent": &patch.Parent, "tier": &patch.Tier, "integration": &patch.Integration,
	}
	switch {
	case field == "status":
		return func(ctx context.Context, value string) error {
			return failure(m.app.SetStatus(ctx, app.StatusRequest{Target: seen(c), Status: cards.Status(value), Proving: m.proving(nil)}))
		}
	case field == "retired":
		return func(ctx context.Context, value string) error {
			if value == "false" {
				return failure(m.app.Restore(ctx, app.ReasonRequest{Target: seen(c)}))
			}
			was := cmp.Or(c.Retirement, &cards.Retired{Reason: "retired on another machine"})
			return failure(m.app.Retire(ctx, app.RetireRequest{Target: seen(c), Reason: was.Reason, Replacement: was.Replacement, Authored: alreadyStored()}))
		}
	case field == "priority" || texts[field] != nil:
		return func(ctx context.Context, value string) error {
			if field != "priority" {
				*texts[field] = &value
			} else if err := setPriority(&patch, value); err != nil {
				return err
			}
			return failure(m.app.EditCard(ctx, app.EditCardRequest{Target: seen(c), Patch: patch, Authored: alreadyStored()}))
		}
	}
	return nil
}
