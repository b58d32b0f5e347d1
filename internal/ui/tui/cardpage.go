package tui

import (
	"maps"
	"slices"
	"strings"

	"github.com/dipper/dipper/cards"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/fingerprint"
	"github.com/dipper/dipper/internal/rules/note"
	"github.com/dipper/dipper/internal/rules/session"
	"github.com/dipper/dipper/internal/ui/tui/paint"
)

// outline lays out the opening of a card, from what a list knows of it. It is
// quick enough for every frame.
func (p *page) outline(c cards.Card) []paint.Line {
	p.summary(c)
	p.prose("", "", text.Clip(c.Purpose, 2000))
	return p.lines
}

// card lays out a whole card, with what bears on the next step first.
func (p *page) card(c cards.CardDetail) []paint.Line {
	p.summary(c.Card)
	for _, problem := range c.Problems {
		p.verbatim(paint.Red.Bold("! "), paint.Red, problem)
	}
	for _, conflict := range c.Conflicts {
		p.conflict(conflict)
	}
	p.prose("", "", c.Purpose)
	if !c.Status.Finishes() {
		p.prose("Next", "", c.Next)
	}
	p.bullets("Acceptance", c.Acceptance)
	p.proof(c)
	p.progress("Last handoff", c.LastHandoff)
	p.progress("Last checkpoint", c.CheckpointSinceHandoff())
	p.notes(c)
	p.bullets("Constraints", c.Constraints)
	p.prose("Why now", "", c.WhyNow)
	p.prose("Must bring together", "", c.Integration)

	parent, waits := c.Relatives()
	p.relatives("Part of", parent, len(parent))
	p.relatives("Depends on", waits, len(c.DependsOn))
	p.relatives("Children", c.Children, c.ChildrenTotal)

	p.gap()
	p.fact("Paths", strings.Join(c.Paths, ", "))
	p.fact("Sources", strings.Join(c.Sources, ", "))
	p.fact("Tier", c.Tier)
	p.fact("Aliases", strings.Join(c.Aliases, ", "))
	for _, key := range slices.Sorted(maps.Keys(c.Extra)) {
		p.fact("Kept", key+": "+c.Extra[key])
	}
	if a := c.AcceptedBy; a != nil {
		p.fact("Accepted", text.Join(": ", a.By+", "+text.Ago(a.Time, p.now), a.Reason))
	}
	p.fact("Updated", p.byline(c.Updated))
	return p.lines
}

func (p *page) summary(c cards.Card) {
	p.flow(paint.Plain.Bold(c.Title))
	facts := []paint.Line{symbolOf(c.Stage()).badge(), proofOf(c.CardSummary), paint.Muted.Textf("P%d", c.Priority)}
	if c.Holder != nil {
		facts = append(facts, paint.Violet.Text("held by "+c.Holder.String()))
	}
	if len(c.Labels) > 0 {
		facts = append(facts, paint.Cyan.Text(text.Clip("#"+strings.Join(c.Labels, " #"), 400)))
	}
	p.flow(paint.Between(dot(), facts...))
	if c.Drifted {
		p.flow(paint.Yellow.Text("Its contract has changed since it was judged."))
	}
	reason := ""
	if s := c.LastStatus; s != nil && s.Status == c.Status {
		reason = s.Reason
	}
	if r := c.Retirement; r != nil {
		reason = r.Reason
		if r.Replacement != "" {
			reason += "\nReplaced by " + card.Callsign(r.Replacement)
		}
	}
	p.add(paint.Prefix(symbolOf(c.Stage()).ink.Text("▎"), paint.Plain.Wrap(text.Clip(reason, 2000), p.width-1))...)
}

func (p *page) progress(title string, h *session.Progress) {
	if h == nil {
		return
	}
	p.prose(title, text.Join(", ", h.Actor, text.Ago(h.Time, p.now)), h.Summary)
	if h.Type == session.TypeHandoff {
		p.flow(paint.Muted.Text(h.Code.String()))
	}
}

func (p *page) notes(c cards.CardDetail) {
	if len(c.Notes) > 0 {
		p.heading("Notes", "")
	}
	inks := map[note.Kind]paint.Ink{note.Decision: paint.Green, note.DeadEnd: paint.Red, note.Question: paint.Yellow, note.Assumption: paint.Violet, note.Observation: paint.Muted}
	names := 0
	for _, n := range c.Notes {
		names = min(max(names, len(n.Kind)+2), p.width/3)
	}
	for _, n := range c.Notes {
		p.item(inks[n.Kind].Text(string(n.Kind)).Pad(names), n.Text)
		switch n.State {
		case fingerprint.Stale:
			p.verbatim(paint.Space(names), paint.Yellow, n.String())
		case fingerprint.Unknown:
			p.verbatim(paint.Space(names), paint.Yellow, text.Join(": ", "freshness unknown", n.Reason))
		}
		for _, a := range n.Answers {
			p.item(paint.Join(paint.Space(names), paint.Muted.Text("↳ ")), a.Text)
		}
	}
	p.rest(c.NotesTotal - len(c.Notes))
}

func (p *page) relatives(title string, list []cards.CardSummary, total int) {
	if len(list) == 0 {
		return
	}
	p.heading(title, "")
	for _, c := range list {
		p.add(paint.Join(symbolOf(c.Stage()).mark(), paint.Muted.Text(c.Callsign+" "), titleStyle(c).Text(c.Title)).Clip(p.width))
	}
	p.rest(total - len(list))
}
