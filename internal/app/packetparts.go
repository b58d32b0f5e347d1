package app

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/cards"
	"github.com/dipper/dipper/internal/digest"
	"github.com/dipper/dipper/internal/index"
	"github.com/dipper/dipper/internal/journey"
	"github.com/dipper/dipper/internal/memory/event"
	"github.com/dipper/dipper/internal/memory/library"
	"github.com/dipper/dipper/internal/memory/notes"
	"github.com/dipper/dipper/internal/packet"
	"github.com/dipper/dipper/internal/scope"
	"github.com/dipper/dipper/internal/sessions"
	"github.com/dipper/dipper/internal/text"
)

const (
	// mostRecords is how many records a packet's Journey draws on.
	mostRecords = 100
	// mostRecent is how many events a packet quotes, and excerpt how much of each.
	mostRecent, excerpt = 12, 200
)

// packetOf writes the packet of a card: its brief with nothing shortened, and
// then what a brief has no room for.
func (p *project) packetOf(ctx context.Context, v *index.View, c cards.Card) (packet.Packet, error) {
	s := p.situation(ctx, v, c, 0)
	s.Standing = fmt.Sprintf("Prepared %s, when the card was %s; ages count from then. Before you rely on it, run `dipper prepare %s --check`.",
		p.now().Format("2006-01-02 15:04 UTC"), c.Status(), c.Callsign())
	var contract []sessions.Section
	var parts []packet.Part
	for _, section := range s.Sections() {
		switch name, _, _ := strings.Cut(section.Ref, ":"); name {
		case "card", "about", "acceptance", "constraints":
			contract = append(contract, section)
		default:
			lines := sessions.Lines{Items: section.Items, Total: len(section.Items) + section.Unlisted}
			parts = append(parts, packet.Part{Title: section.Title, Lines: lines, Read: "dipper read " + cmp.Or(section.Ref, "card:"+c.Callsign())})
		}
	}

	document := func(title, name string) packet.Part {
		part := packet.Part{Title: title, Read: "dipper read library:" + name}
		if d, ok := index.Documents().Get(v, name); ok {
			part.Items = []string{d.Text.Value()}
		}
		return part
	}
	parts = append(parts, document("Northstar", library.Northstar), lineageOf(s), finishedBefore(v, c), recentEvents(v, c))
	for _, name := range packetSources(c) {
		parts = append(parts, document("Source: "+name, name))
	}
	records, total := recordsAround(v, c)
	story := sessions.Lines{Total: total, Items: each(records, func(r journey.Record) string {
		e := recordEntry(r)
		return text.Join(" for ", journey.Short(e.Commit), e.Owners()) + ": " + e.Said()
	})}
	return packet.Compose(contract, append(parts, document("Architecture", library.Architecture),
		packet.Part{Title: "Journey (newest first)", Lines: story, Read: "dipper journey --newest-first"}))
}

// packetSources returns the required sources that a packet tries to hold whole.
// Required reading names them all.
func packetSources(c cards.Card) []string {
	names := event.Without(c.Content().Required(), []string{library.Northstar, library.Architecture})
	return names[:min(len(names), few)]
}

func lineageOf(s sessions.Situation) packet.Part {
	part := packet.Part{Title: "Part of", Read: "dipper card show " + cards.Callsign(s.Card.Parent.Value())}
	part.Items = each(s.Ancestors, func(a cards.Card) string { return text.Join(": ", a.Callsign()+" "+a.Title.Value(), a.Purpose.Value()) })
	return part
}

// finishedBefore tells how each finished dependency was left.
func finishedBefore(v *index.View, c cards.Card) packet.Part {
	part := packet.Part{Title: "Finished dependencies", Read: "dipper card show " + c.Callsign()}
	for _, d := range cards.Dependencies(v.Graph(), c.ID) {
		if d.Node.Status == cards.Done {
			dep, _ := index.Cards().Get(v, d.ID)
			handoff, _ := lastProgress(v, d.ID, sessions.TypeHandoff)
			part.Items = append(part.Items, text.Join(": ", dep.Callsign()+" "+dep.Title.Value(), handoff.Summary))
		}
	}
	return part
}

func recentEvents(v *index.View, c cards.Card) packet.Part {
	_, total := v.History(c.ID, index.Page{Limit: 1})
	events, _ := v.History(c.ID, index.Page{Offset: total - mostRecent})
	slices.Reverse(events)
	history := "dipper card history " + c.Callsign()
	title := fmt.Sprintf("Recent events (the latest %d of %d; see `%s`)", len(events), total, history)
	return packet.Part{Title: title, Read: history, Lines: sessions.Lines{Items: each(events, func(s index.Stored) string {
		whole := strings.Join(strings.Fields(index.Describe(s.Event)), " ")
		said := text.Clip(whole, excerpt)
		if said != whole {
			said += " (shortened: dipper read " + refOf(s.Subject) + ")"
		}
		return text.Join(": ", fmt.Sprintf("%s %s, %s", s.Time.UTC().Format("2006-01-02 15:04"), text.Line(s.Actor, 40), s.Type), said)
	})}}
}

// relatives returns the cards that a card's packet draws on, besides itself.
func relatives(v *index.View, c cards.Card) []string {
	g := v.Graph()
	dependencies := each(cards.Dependencies(g, c.ID), func(d cards.Dependency) string { return d.ID })
	return event.Distinct(slices.Concat(cards.Ancestors(g, c.ID), dependencies, g.Children(c.ID)))
}

// recordsAround returns the newest records that bear on a card, and how many
// were found: those of it and its relatives, and those that changed its paths.
// For a card with no paths, all do.
func recordsAround(v *index.View, c cards.Card) ([]journey.Record, int) {
	paths, page := c.Paths.Values(), index.Page{Limit: mostRecords}
	if len(paths) == 0 {
		return firstOf(v, index.Records(), index.Filter{}, mostRecords)
	}
	var records []journey.Record
	for _, id := range append([]string{c.ID}, relatives(v, c)...) {
		records = append(records, index.Records().Keyed(v, index.MadeForKey(id), page)...)
	}
	for _, base := range event.Distinct(each(paths, scope.Base)) {
		near := v.RecordsNear(base, index.Page{Limit: mostNear})
		records = append(records, slices.DeleteFunc(near, func(r journey.Record) bool { return !r.Changed(paths) })...)
	}
	records = distinctRecords(records)
	slices.SortStableFunc(records, func(a, b journey.Record) int { return cmp.Compare(b.Clock, a.Clock) })
	return records[:min(len(records), mostRecords)], len(records)
}

// packetInputs names all in memory that packetOf draws on. Claims and evidence
// are not among it: taking a card up or checking it changes nothing it was told.
func packetInputs(v *index.View, c cards.Card) packet.Inputs {
	inputs := packet.Inputs{}
	for _, id := range append([]string{c.ID}, relatives(v, c)...) {
		card, _ := index.Cards().Get(v, id)
		status := card.Status()
		if status == cards.InProgress {
			status = cards.Planned
		}
		inputs["card "+cards.Callsign(id)] = digest.Of([]string{card.Revision(), string(status), digest.Of(card.IsRetired()), digest.Of(card.Conflicts())})
		if handoff, ok := lastProgress(v, id, sessions.TypeHandoff); ok && (id == c.ID || status == cards.Done) {
			inputs["handoff of "+cards.Callsign(id)] = handoff.ID
		}
	}
	if checkpoint, ok := lastProgress(v, c.ID, sessions.TypeCheckpoint); ok {
		inputs["checkpoint of "+c.Callsign()] = checkpoint.ID
	}

	for _, name := range append(c.Content().Required(), library.Northstar, library.Architecture) {
		if d, ok := index.Documents().Get(v, name); ok {
			inputs["document "+name] = digest.Of([]string{d.Revision(), digest.Of(d.Conflicts())})
		}
	}
	for _, owner := range append([]string{c.ID, ""}, cards.Ancestors(v.Graph(), c.ID)...) {
		for _, n := range index.Notes().List(v, index.Filter{Card: owner, ProjectWide: owner == ""}, index.Page{}) {
			if owner == c.ID || owner == "" || n.Kind == notes.Decision || n.Kind == notes.DeadEnd {
				inputs[string(n.Kind)+" "+notes.Short(n.ID)] = digest.Of(n.Answers)
			}
		}
	}
	records, _ := recordsAround(v, c)
	for _, r := range records {
		e := recordEntry(r)
		inputs["record "+journey.Short(r.ID)] = digest.Of([]string{e.Said(), e.Owners()})
	}
	return inputs
}
