package tui

import (
	"cmp"
	"context"
	"slices"

	"github.com/dipper/dipper/cards"
	"github.com/dipper/dipper/freshness"
	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/fingerprint"
	"github.com/dipper/dipper/internal/ui/tui/paint"
	"github.com/dipper/dipper/memory"
)

func proofOf(c cards.CardSummary) paint.Line {
	if len(c.Doubts) > 0 {
		return paint.Yellow.Text("doubted")
	}
	return map[card.Backing]paint.Ink{card.Proven: paint.Green, card.Waived: paint.Red, card.Unproven: paint.Muted}[c.Proof].Text(string(c.Proof))
}

// proof lays out a card's checks with the last result of each, and every way in which it got round them.
func (p *page) proof(c cards.CardDetail) {
	if len(c.Checks)+len(c.Evidence)+len(c.Waivers)+len(c.DroppedChecks)+len(c.Doubts) == 0 {
		return
	}
	p.heading("Checks", "")
	for _, check := range c.Checks {
		at := slices.IndexFunc(c.Evidence, func(e freshness.Evidence) bool { return e.Run != nil && e.Command == check })
		if at >= 0 {
			p.result(c.Evidence[at])
			continue
		}
		p.verbatim(paint.Muted.Text("○ "), paint.Cyan, check)
		p.verbatim(paint.Space(2), paint.Muted, "no recent run")
	}
	told := slices.Clone(c.Checks)
	for _, e := range c.Evidence {
		if e.Run == nil || !slices.Contains(told, e.Command) {
			told = append(told, e.Command)
			p.result(e)
		}
	}
	p.rest(c.EvidenceTotal - len(c.Evidence))
	for _, d := range c.Doubts {
		p.verbatim(paint.Yellow.Bold("? "), paint.Yellow, d.Text)
	}
	for _, check := range c.FailedFirst {
		p.verbatim(paint.Green.Text("✓ "), paint.Green, "Seen to fail, then pass: "+check)
	}
	for _, w := range c.Waivers {
		p.warning(paint.Red, w.String())
	}
	for _, d := range c.DroppedChecks {
		p.warning(paint.Yellow, capitalize(d.String()))
	}
}

// result shows a tick only for a pass that Dipper saw, on the code as it is now.
func (p *page) result(e freshness.Evidence) {
	l := symbol{ink: paint.Yellow, glyph: "~"}
	switch {
	case e.Run == nil:
		l = symbol{ink: paint.Muted, glyph: "?"}
	case !e.Passed:
		l = symbol{ink: paint.Red, glyph: "✗"}
	case e.State == fingerprint.Fresh:
		l = symbol{ink: paint.Green, glyph: "✓"}
	}
	p.verbatim(l.mark(), paint.Cyan, cmp.Or(e.Command, text.Line(e.Summary, 200), e.Source))
	p.verbatim(paint.Space(2), l.ink, text.Join(" · ", e.Outcome, e.String()))
}

// proving tells the status line of each check as it starts.
func (m *model) proving(waiver *string) cards.Proving {
	return cards.Proving{Waive: waiver, Running: cards.Running{Starting: func(command string) {
		m.send(effect(func() { m.running = command }))
	}}}
}

// A move is a change of a card's status, which may have to pass its checks first.
type move struct {
	card        cards.Card
	title, done string
	do          func(context.Context, cards.Proving, memory.Authored) error
}

// attempt makes a move, and if the card's checks may be what refuses it, offers to waive them.
func (m *model) attempt(mv move) {
	write(m, func(ctx context.Context) (string, error) {
		return mv.done, mv.do(ctx, m.proving(nil), memory.Authored{})
	}, func(done string, err error) {
		switch {
		case err == nil:
			m.say(done)
		case fault.Is(err, fault.CodeRefused) && len(mv.card.Checks) > 0:
			m.open(&sheet{
				title: "Not done", width: 96, body: func(width int) []paint.Line { return errorLines(err, width) },
				buttons: []button{{"w", "Waive the checks", func() { m.waive(mv) }}},
			})
		default:
			m.fail(err)
		}
	})
}

func (m *model) waive(mv move) {
	m.open(&form{
		title: mv.title, intro: "The card will show for good that its checks were waived.", verb: "Waive",
		fields: []*field{newField("Reason", oneLine, "", "Why they cannot pass")},
		save: func(ctx context.Context, e entry) (effect, error) {
			return m.saying(mv.done), mv.do(ctx, m.proving(&e.values[0]), e.author)
		},
	})
}

// trust shows the commands of a card or a star that this machine has not
// approved, one at a time. What is approved is the exact text that was shown.
func (m *model) trust(item cards.InboxItem) {
	var req freshness.UntrustedRequest // An item with no id stands for all the rest.
	switch {
	case item.Card != "":
		req.Name = "card:" + item.Card
	case item.ID != "":
		req.Name = "star:" + item.ID
	}
	await(m, bind(m, freshness.ListUntrusted, req), func(list freshness.UntrustedList) { m.approve(list.Commands) })
}

func (m *model) approve(waiting []freshness.StoredCommand) {
	if len(waiting) == 0 {
		return
	}
	c, rest := waiting[0], waiting[1:]
	buttons := []button{{"t", "Trust it", func() {
		change(m, bind(m, freshness.Trust, freshness.TrustRequest{Commands: []string{c.Command}}), "Trusted on this machine")
		m.approve(rest)
	}}}
	if len(rest) > 0 {
		buttons = append(buttons, button{"s", "Skip", func() { m.approve(rest) }})
	}
	m.open(&sheet{title: "Trust this command?", buttons: buttons, readWhole: true, body: func(width int) []paint.Line {
		p := m.page(width)
		p.flow(paint.Plain.Textf("It belongs to %s, and has not been approved on this machine. Once trusted, it runs here with your rights.", c.Owners()))
		p.gap()
		p.add(paint.Prefix(paint.Yellow.Text("▎ "), paint.Cyan.Wrap(c.Command, width-2))...)
		return p.lines
	}})
}
