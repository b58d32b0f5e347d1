package tui

import (
	"context"
	"slices"
	"strings"

	"github.com/dipper/dipper/cards"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/logbook"
	"github.com/dipper/dipper/internal/ui/tui/paint"
	"github.com/dipper/dipper/memory"
)

// A period is how far back the log reaches.
type period struct{ since, title string }

func lastWeek() period { return period{"7d", "The last 7 days"} }

// A logFilter says which entries the log shows.
type logFilter struct {
	period
	by string
}

// A logScreen is what happened, card by card.
type logScreen struct {
	pagedList[cards.LogGroup]
	filter logFilter
}

func (f logFilter) request(paging memory.Paging) cards.LogRequest {
	return cards.LogRequest{Since: f.since, By: f.by, Scope: cards.Scope{NoFetch: true}, Paging: paging}
}

// cardOf returns the id of a group's card, which is empty for the whole project.
func cardOf(g cards.LogGroup) string {
	if g.Card == nil {
		return ""
	}
	return g.Card.ID
}

func (m *model) fetchLog() {
	filter := m.log.filter
	m.log.fetch(m, cardOf, func(ctx context.Context, paging memory.Paging) ([]cards.LogGroup, memory.Paged, error) {
		log, err := cards.ShowLog(ctx, m.memory, filter.request(paging))
		return log.Groups, log.Paged, err
	})
}

func (m *model) filterLog(filter logFilter) {
	m.log.filter = filter
	m.log.restart(m)
}

func (m *model) choosePeriod() {
	var options []option
	for _, p := range []period{{"24h", "The last 24 hours"}, lastWeek(), {"30d", "The last 30 days"}, {"1971-01-01", "All time"}} {
		options = append(options, option{
			label: paint.Plain.Text(p.title), chosen: p == m.log.filter.period,
			pick: func() { m.filterLog(logFilter{p, m.log.filter.by}) },
		})
	}
	m.open(newMenu("Period", options))
}

func (m *model) chooseActor() {
	m.open(&form{
		title: "Whose entries", verb: "Show",
		fields: []*field{newField("Name", oneLine, m.log.filter.by, "An actor, or a person; empty for everyone")},
		save: func(_ context.Context, e entry) (effect, error) {
			return func() { m.filterLog(logFilter{m.log.filter.period, strings.TrimSpace(e.values[0])}) }, nil
		},
	})
}

func logKindOf(e cards.LogEntry) paint.Line {
	ink := paint.Cyan
	switch e.Kind {
	case logbook.Finished, logbook.Accepted:
		ink = paint.Green
	case logbook.Blocked, logbook.Rejected:
		ink = paint.Red
	case logbook.Asked:
		ink = paint.Yellow
	}
	return ink.Text(string(e.Kind))
}

func logHeading(g cards.LogGroup) paint.Line {
	if g.Card == nil {
		return paint.Plain.Bold("The whole project")
	}
	return symbolOf(g.Card.Stage()).mark() + paint.Plain.Bold(text.Line(g.Card.Title, 200))
}

func (m *model) drawLog(c *paint.Canvas, box paint.Rect) {
	title := text.Join(", by ", m.log.filter.title, m.log.filter.by)
	m.log.draw(m, c, box, title, "Nothing happened.\nt looks further back.", func(g cards.LogGroup) (head, aside, body paint.Line) {
		last := g.Entries[len(g.Entries)-1]
		body = "  " + logKindOf(last) + paint.Muted.Text(" "+text.Line(last.Text, 300))
		return logHeading(g), paint.Muted.Text(text.Ago(last.Time, m.memory.Now())), body
	})
}

// logSubject shows every entry of a group in the period, newest first.
func (m *model) logSubject(g cards.LogGroup) subject {
	filter := m.log.filter
	title := "Log"
	if g.Card != nil {
		title = g.Card.Callsign
	}
	return subject{id: "log:" + cardOf(g), title: title, read: func(ctx context.Context, width int) ([]paint.Line, error) {
		entries, err := m.allEntries(ctx, filter, g)
		p := m.page(width)
		p.flow(logHeading(g))
		for _, e := range slices.Backward(entries) {
			p.gap()
			p.flow(logKindOf(e), paint.Muted.Text("  "+p.byline(e.Stamp)))
			if e.Text != "" {
				p.item("  ", e.Text)
			}
		}
		return p.lines, err
	}}
}

// allEntries reads a group again, with the entries that the list of all groups leaves out.
func (m *model) allEntries(ctx context.Context, filter logFilter, g cards.LogGroup) ([]cards.LogEntry, error) {
	req := filter.request(memory.Paging{Limit: new(0)})
	req.Card = cardOf(g)
	log, err := cards.ShowLog(ctx, m.memory, req)
	at := slices.IndexFunc(log.Groups, func(other cards.LogGroup) bool { return cardOf(other) == req.Card })
	if at < 0 {
		return nil, err
	}
	return log.Groups[at].Entries, nil
}
