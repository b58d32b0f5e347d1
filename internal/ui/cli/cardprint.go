package cli

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dipper/dipper/cards"
	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/rules/session"
	"github.com/dipper/dipper/memory"
)

func (p *printer) stage(c cards.CardSummary) span {
	switch {
	case c.Retired || c.Status == card.Done:
		return p.dim(c.Stage())
	case c.Ready:
		return p.green(c.Stage())
	case c.Status == card.Blocked:
		return p.red(c.Stage())
	case c.Status == card.Planned:
		return plain(c.Stage())
	}
	return p.yellow(c.Stage())
}

func (p *printer) cardTitle(c cards.CardSummary) span {
	title := text.Join(" · ", text.Line(c.Title, 200), c.Deferral())
	if c.Holder != nil {
		title += " · held by " + c.Holder.String()
	}
	return plain(title)
}

func (p *printer) cardRow(c cards.CardSummary) []span {
	return []span{p.cyan(c.Callsign), p.stage(c), p.dim(fmt.Sprintf("P%d", c.Priority)), p.cardTitle(c)}
}

// cardRows prints cards under a heading, unless there are none.
func (p *printer) cardRows(title string, list []cards.CardSummary) {
	if len(list) > 0 {
		p.heading(title)
		table(p, list, p.cardRow)
	}
}

func (p *printer) cardList(r cards.CardList) {
	table(p, r.Cards, func(c cards.Card) []span {
		row := p.cardRow(c.CardSummary)
		if len(c.Aliases) > 0 {
			row = append(row, p.dim("("+text.Line(c.Aliases[0], 60)+")"))
		}
		return row
	})
	p.more(len(r.Cards), r.Paged, "No cards match.")
}

// repeated says that a write was taken for a retry.
func (p *printer) repeated(r memory.Receipt, what string) {
	if r.Unchanged {
		p.line("%s", p.dim("This is the "+what+" that you just wrote; nothing was added."))
	}
}

func (p *printer) cardChanged(r cards.Result) {
	table(p, []cards.CardSummary{r.CardSummary}, p.cardRow)
	p.proof(r.CardSummary)
	if r.Work != nil {
		p.field("Work", r.Work.String())
	}
	if r.Unchanged {
		p.line("%s", p.dim("Nothing to change."))
	}
	p.nowReady(r.NowReady, r.NowReadyTotal)
}

func (p *printer) nowReady(list []cards.CardSummary, total int) {
	p.cardRows("Now ready", list)
	p.rest(total-len(list), "dipper card list --ready")
}

func (p *printer) card(c cards.CardDetail) {
	p.line("%s %s", p.cyan(c.Callsign), p.bold(c.Title))
	p.line("%s", p.dim("id "+c.ID+" · revision "+c.Revision))
	p.standing(c)
	p.field("Purpose", c.Purpose)
	p.field("Why now", c.WhyNow)
	p.field("Must bring together", c.Integration)
	p.field("Tier", c.Tier)
	p.field("Labels", strings.Join(c.Labels, ", "))
	p.field("Paths", strings.Join(c.Paths, ", "))
	p.field("Also called", strings.Join(c.Aliases, ", "))
	if c.Cost != nil {
		p.field("Cost", c.Cost.String())
	}
	if !c.Status.Finishes() {
		p.field("Next", c.Next)
	}

	p.items("Problems", c.Problems)
	p.conflicts(c.Conflicts)
	p.replies(c)
	p.items("Not ready", lists.Map(c.NotReady, func(h cards.Holdup) string { return h.Text }))
	p.rest(c.NotReadyTotal-len(c.NotReady), showWhole(c))
	p.items("Acceptance", c.Acceptance)
	p.items("Constraints", slices.Concat(c.Constraints, lists.Map(c.InheritedConstraints, cards.Inherited.String)))
	p.items("Checks", c.Checks)
	var sources, extra []string
	for _, name := range c.Sources {
		role := c.SourceRoles[name]
		if role.Role == card.Optional {
			name += " (optional)"
		}
		sources = append(sources, text.Join(": ", name, role.Why))
	}
	p.items("Sources", sources)
	for _, key := range slices.Sorted(maps.Keys(c.Extra)) {
		extra = append(extra, key+": "+c.Extra[key])
	}
	p.items("Also kept", extra)

	p.relatives(c)
	p.progress("Last handoff", c.LastHandoff)
	for _, h := range c.ConcurrentHandoffs {
		if h.ID != c.LastHandoff.ID {
			p.progress("Concurrent handoff", &h)
			p.field("Its next step", h.Next)
		}
	}
	p.progress("Last checkpoint", c.CheckpointSinceHandoff())
	p.cardEvidence(c)
	if len(c.Notes) > 0 {
		p.heading("Notes")
		table(p, c.Notes, func(n memory.Note) []span { return p.noteRow(n, false) })
		p.rest(c.NotesTotal-len(c.Notes), "dipper note list --card "+c.Callsign)
	}
}

func (p *printer) standing(c cards.CardDetail) {
	facts := []string{"", fmt.Sprintf("priority %d", c.Priority)}
	if c.Holder != nil {
		facts = append(facts, "held by "+c.Holder.String())
	}
	if deferral := c.Deferral(); deferral != "" {
		facts = append(facts, deferral)
	}
	if c.Drifted {
		facts = append(facts, "its contract has changed since")
	}
	p.line("%s %s%s", p.dim("Status:"), p.stage(c.CardSummary), strings.Join(facts, " · "))
	p.proof(c.CardSummary)
	// The reason of a reply, or of a blocked card, is in a list further down.
	listed := len(c.NotReady) > 0 && c.Status == card.Blocked
	if s := c.LastStatus; s != nil && s.Status == c.Status && !listed && !slices.ContainsFunc(c.Replies, func(r cards.Reply) bool { return r.Reason == s.Reason }) {
		p.field("Reason", s.Reason)
	}
	if a := c.AcceptedBy; a != nil {
		who := "by " + a.By
		if a.RelayedBy != "" {
			who += ", relayed by " + a.RelayedBy
		}
		p.field("Accepted", text.Join(": ", who+", "+p.ago(a.Time), a.Reason))
	}
	if r := c.Retirement; r != nil {
		p.field("Retired", r.Reason)
		if r.Replacement != "" {
			p.field("Replaced by", card.Callsign(r.Replacement))
		}
	}
}

func showWhole(c cards.CardDetail) string { return "dipper card show " + c.Callsign + " --all" }

func (p *printer) replies(c cards.CardDetail) {
	p.items("Replies", lists.Map(c.Replies, func(r cards.Reply) string {
		return text.Join(": ", fmt.Sprintf("%s by %s, %s", r.Verb(), r.Who(), p.ago(r.Time)), r.Reason)
	}))
	p.rest(c.RepliesTotal-len(c.Replies), showWhole(c))
}

func (p *printer) relatives(c cards.CardDetail) {
	parent, deps := c.Relatives()
	p.cardRows("Part of", parent)
	p.cardRows("Depends on", deps)
	p.rest(len(c.DependsOn)-len(deps), showWhole(c))
	p.cardRows("Blocks", c.Blocks)
	p.rest(c.BlocksTotal-len(c.Blocks), showWhole(c))
	p.cardRows("Children", c.Children)
	p.rest(c.ChildrenTotal-len(c.Children), "dipper card tree "+c.Callsign)
}

func (p *printer) conflicts(conflicts []event.Conflict) {
	for _, c := range conflicts {
		p.line("\n%s", p.red("Conflict in "+c.Field+"; the first is shown until someone writes it again"))
		for _, w := range c.Values {
			p.line("- %s %s", p.dim(w.Who()+":"), w.Value)
		}
	}
}

func (p *printer) progress(title string, h *session.Progress) {
	if h == nil {
		return
	}
	p.heading(title + " (" + text.Join(", ", h.Who(), p.ago(h.Time)) + ")")
	p.line("- %s", h.Summary)
	if h.Type == session.TypeHandoff {
		p.line("- Code: %s", h.Code)
	}
}

func (p *printer) history(h memory.History) {
	table(p, h.Events, func(e memory.Event) []span {
		return []span{p.when(e.Time), plain(text.Line(e.Stamp().Who(), 60)), p.cyan(e.Type), plain(e.Summary)}
	})
	p.more(len(h.Events), h.Paged, "Nothing has happened yet.")
}

func (p *printer) tree(t cards.Tree) {
	// Deeper than this, the rails would crowd out the titles.
	const deepest = 16
	var rails []string
	for _, b := range t.Cards {
		lead := ""
		if depth := min(b.Depth, deepest); depth > 0 {
			for len(rails) < depth-1 {
				rails = append(rails, "   ")
			}
			fork, rail := "├─ ", "│  "
			if b.Last {
				fork, rail = "└─ ", "   "
			}
			lead = strings.Join(rails[:depth-1], "") + fork
			rails = append(rails[:depth-1], rail)
		}
		gap, after := "", ""
		if len(b.DependsOn) > 0 {
			gap = "  "
			after = "← after " + strings.Join(text.Few(b.DependsOn, 6, card.Callsign), " ")
		}
		p.line("%s%s [%s] %s%s%s", lead, p.cyan(b.Callsign), p.stage(b.CardSummary), text.Join(" · ", text.Line(b.Title, 120), b.Deferral()), gap, p.dim(after))
	}
	p.more(len(t.Cards), t.Paged, "No cards yet.")
}
