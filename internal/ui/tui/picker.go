package tui

import (
	"context"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/dipper/dipper/cards"
	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/ui/tui/paint"
	"github.com/dipper/dipper/internal/ui/views"
)

// A Draft is the prompt that an agent's owner has not sent yet.
type Draft interface {
	// Look names the agent, or says why nothing can be inserted just now.
	Look(ctx context.Context) (agent string, err error)
	// Insert looks again, and then adds the briefs of cards to the draft.
	Insert(ctx context.Context, briefs []string) error
}

// lookEvery is how often the line that tells of the draft is brought up to date.
const lookEvery = time.Second

// A picker is what is known of the draft that cards are picked for.
type picker struct {
	agent string
	why   error
	// checked is true from one look until the next is due.
	checked, inserting bool
}

func (m *model) lookAtDraft() {
	p := &m.picker
	if m.Draft == nil || p.checked {
		return
	}
	p.checked = true
	start(m, m.Draft.Look, func(agent string, err error) {
		p.agent = agent
		p.why = err
		m.pending = append(m.pending, tea.Tick(lookEvery, func(time.Time) tea.Msg { return effect(func() { p.checked = false }) }))
	})
}

// insert gives the draft the marked cards, or else the selected one, and leaves.
func (m *model) insert(selected cards.Card) {
	p := &m.picker
	if p.inserting {
		return
	}
	req := views.CardContextRequest{Cards: slices.Clone(m.marked)}
	if len(req.Cards) == 0 {
		req.Cards = []string{selected.ID}
	}
	p.inserting = true
	write(m, func(ctx context.Context) ([]string, error) {
		briefs, err := views.CardContext(ctx, m.memory, req)
		if err != nil {
			return nil, err
		}
		return briefs, m.Draft.Insert(ctx, briefs)
	}, func(_ []string, err error) {
		p.inserting = false
		if err != nil {
			m.fail(err)
			return
		}
		m.leaving = true
	})
}

func (m *model) drawDraft(c *paint.Canvas) {
	p, row := &m.picker, c.Row(c.H-2).Inset(1, 0)
	switch {
	case p.why != nil:
		c.Put(row, paint.Join(paint.Yellow.Bold("Browsing only: "), paint.Yellow.Text(fault.From(p.why).Message)))
	case p.agent != "":
		what := "this card"
		if len(m.marked) > 0 {
			what = text.Count(len(m.marked), "marked card")
		}
		c.Put(row, paint.Join(paint.Green.Bold(p.agent+" is idle: "), paint.Green.Textf("Enter puts %s in its draft, unsent", what)))
	}
}
