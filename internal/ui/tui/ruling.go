package tui

import (
	"context"
	"slices"
	"strings"

	"github.com/dipper/dipper/cards"
	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/ui/tui/paint"
	"github.com/dipper/dipper/stars/jury"
)

// decisionOf returns the decision of a run that an inbox item is about.
func decisionOf(run jury.Run, item cards.InboxItem) (jury.Decision, bool) {
	at := slices.IndexFunc(run.Decisions, func(d jury.Decision) bool { return d.Label == item.Label })
	if at < 0 {
		return jury.Decision{}, false
	}
	return run.Decisions[at], true
}

// decision lays out a jury's card for one decision, in the order of `jury show`:
// every pick comes before any argument.
func (p *page) decision(run jury.Run, d jury.Decision) []paint.Line {
	p.flow(paint.Plain.Bold(text.Join(" ", d.Label, d.Title)))
	p.flow(paint.Violet.Text(capitalize(d.Standing)))
	p.quote("Context", d.Context)
	p.quote("Question", d.Question)
	p.heading("Options", "")
	for _, o := range d.Options {
		p.verbatim(paint.Plain.Text(o.Letter+". "), paint.Plain, text.Join(" — proposed by ", o.Text, o.ProposedBy))
	}
	p.heading("Picks", "")
	for line := range strings.Lines(run.Picks(d)) {
		unindented := strings.TrimLeft(line, " ")
		p.verbatim(paint.Space(len(line)-len(unindented)), paint.Plain, unindented)
	}
	for _, reply := range run.Replies {
		p.quote("Full reply of "+reply.Name+" ("+reply.Family+")", reply.Text)
	}
	for _, read := range run.Reads {
		p.quote("Neutrality check by "+read.Name+" ("+read.Family+")", text.Join("\n", read.Problem, read.Reply))
	}
	return p.lines
}

// quote adds someone's words under a heading, behind a bar, so that they cannot pass for a pick or a ruling.
func (p *page) quote(title, words string) {
	words = strings.Trim(words, "\n")
	if words != "" {
		p.heading(title, "")
		p.add(paint.Prefix(paint.Muted.Text("▎ "), paint.Plain.Wrap(words, p.width-2))...)
	}
}

// reviewRuling shows a jury's decision, to be confirmed or ruled otherwise.
func (m *model) reviewRuling(item cards.InboxItem) {
	await(m, bind(m, jury.Show, jury.ShowRequest{Run: item.ID}), func(run jury.Run) {
		d, ok := decisionOf(run, item)
		if !ok {
			m.showHint(item)
			return
		}
		// Rulings that disagree are settled only by one that replaces them.
		req := jury.RuleRequest{Target: jury.Target{Run: run.RunID, Label: d.Label}, Replace: d.Conflicted}
		s := &sheet{title: "Review the ruling", width: 96, body: func(width int) []paint.Line { return m.page(width).decision(run, d) }}
		if d.Ruling != nil && !d.Conflicted {
			confirm := req
			confirm.Pick = d.Ruling.Pick
			s.buttons = []button{{"a", "Confirm " + confirm.Pick, func() { change(m, bind(m, jury.Rule, confirm), "Ruled "+confirm.Pick) }}}
		}
		s.buttons = append(s.buttons, button{"r", "Rule", func() { m.choosePick(d, req) }})
		m.open(s)
	})
}

func (m *model) choosePick(d jury.Decision, req jury.RuleRequest) {
	var options []option
	add := func(pick, words string) {
		req := req
		req.Pick = pick
		options = append(options, option{
			label: paint.Plain.Text(words), chosen: d.Ruling != nil && d.Ruling.Pick == pick, pick: func() { m.rule(req, words) },
		})
	}
	for _, o := range d.Options {
		add(o.Letter, o.Letter+". "+o.Text)
	}
	add("none", "None of these")
	m.open(newMenu("Your ruling", options))
}

func (m *model) rule(req jury.RuleRequest, words string) {
	f := &form{title: "Rule " + req.Pick, intro: words, verb: "Rule", fields: []*field{newField("Note", oneLine, "", "Why, if you care to say")}}
	f.save = func(ctx context.Context, e entry) (effect, error) {
		req.Note = strings.TrimSpace(e.values[0])
		req.Authored = e.author
		ruled, err := jury.Rule(ctx, m.memory, req)
		if fault.Is(err, fault.CodeRuledDifferently) {
			req.Replace = true
			return nil, fault.From(err).WithHint("rule again to replace it, or cancel to let it stand")
		}
		return func() {
			m.say("Ruled " + req.Pick)
			if len(ruled.Overturned) > 0 {
				m.warn("that overturns the ruling under " + text.Count(len(ruled.Overturned), "piece") + " of work; the inbox asks how far to correct it")
			}
		}, err
	}
	m.open(f)
}
