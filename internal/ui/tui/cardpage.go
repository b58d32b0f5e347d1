package tui

import (
	"maps"
	"slices"
	"strings"

	"github.com/dipper/dipper/cards"
	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/session"
	"github.com/dipper/dipper/internal/ui/tui/paint"
	"github.com/dipper/dipper/internal/ui/views"
)

// outline lays out the opening of a card, from what a list knows of it. It is
// quick enough for every frame.
func (p *page) outline(c cards.Card) []paint.Line {
	p.summary(c)
	p.statusReason(c)
	p.prose("", "", text.Clip(c.Purpose, 2000))
	return p.lines
}

// card lays out a whole card, with what bears on the next step first.
func (p *page) card(shown views.Card) []paint.Line {
	c := shown.CardDetail
	p.summary(c.Card)
	p.whereabouts(shown)
	// A reply is shown under a heading of its own.
	replied := slices.ContainsFunc(c.Replies, func(r cards.Reply) bool { return c.LastStatus != nil && r.Reason == c.LastStatus.Reason })
	if c.Retired || !replied {
		p.statusReason(c.Card)
	}
	for _, problem := range c.Problems {
		p.warning(paint.Red, problem)
	}
	for _, conflict := range c.Conflicts {
		p.conflict(conflict)
	}
	p.replies(c, false)
	for _, h := range c.ConcurrentHandoffs {
		p.progress("One of several concurrent handoffs", &h)
		p.fact("Next", h.Next)
	}
	p.prose("", "", c.Purpose)
	p.bullets("Not ready", lists.Map(c.NotReady, func(h cards.Holdup) string { return h.Text }))
	p.rest(c.NotReadyTotal - len(c.NotReady))
	if !c.Status.Finishes() {
		p.prose("Next", "", c.Next)
	}
	p.bullets("Acceptance", c.Acceptance)
	p.proof(c)
	if len(c.ConcurrentHandoffs) == 0 {
		p.progress("Last handoff", c.LastHandoff)
	}
	p.progress("Last checkpoint", c.CheckpointSinceHandoff())
	p.notes(c)
	p.replies(c, true)
	p.rest(c.RepliesTotal - len(c.Replies))
	p.bullets("Constraints", slices.Concat(c.Constraints, lists.Map(c.InheritedConstraints, cards.Inherited.String)))
	p.prose("Why now", "", c.WhyNow)
	p.prose("Must bring together", "", c.Integration)

	parent, waits := c.Relatives()
	p.relatives("Part of", parent, len(parent))
	p.relatives("Depends on", waits, len(c.DependsOn))
	p.relatives("Blocks", c.Blocks, c.BlocksTotal)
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
	facts = append(facts, paint.Muted.Text(c.Deferral()))
	if len(c.Labels) > 0 {
		facts = append(facts, paint.Cyan.Text(text.Clip("#"+strings.Join(c.Labels, " #"), 400)))
	}
	p.flow(paint.Between(dot(), facts...))
	if c.Drifted {
		p.flow(paint.Yellow.Text("Its contract has changed since it was judged."))
	}
}

// whereabouts adds where the work is that waits to be accepted.
func (p *page) whereabouts(c views.Card) {
	if c.Work != "" {
		p.add(paint.Plain.Wrap(c.Work, p.width)...)
	}
}

// statusReason adds why a card has its status, or is retired.
func (p *page) statusReason(c cards.Card) {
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
	p.add(paint.Prefix(symbolOf(c.Stage()).ink.Text("▎"), paint.Plain.Wrap(reason, p.width-1))...)
}

// replies adds what people have told the card: either what a handoff has followed since, or the rest.
func (p *page) replies(c cards.CardDetail, heard bool) {
	for _, r := range slices.Backward(c.Replies) {
		if r.Heard == heard {
			p.prose(r.Verb(), p.byline(r.Stamp), r.Reason)
		}
	}
}

func (p *page) progress(title string, h *session.Progress) {
	if h == nil {
		return
	}
	p.prose(title, text.Join(", ", h.Who(), text.Ago(h.Time, p.now)), h.Summary)
	if h.Type == session.TypeHandoff {
		p.flow(paint.Muted.Text(h.Code.String()))
	}
}

func (p *page) notes(c cards.CardDetail) {
	if len(c.Notes) > 0 {
		p.heading("Notes", "")
	}
	names := 0
	for _, n := range c.Notes {
		names = min(max(names, len(n.Kind)+2), p.width/3)
	}
	for _, n := range c.Notes {
		p.item(noteInk(n.Kind).Text(string(n.Kind)).Pad(names), n.Text)
		p.noteTail(paint.Space(names), n)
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
