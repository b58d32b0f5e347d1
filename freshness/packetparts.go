package freshness

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/base/digest"
	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/base/scope"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/project/briefing"
	"github.com/dipper/dipper/internal/project/recording"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/rules/journey"
	"github.com/dipper/dipper/internal/rules/library"
	"github.com/dipper/dipper/internal/rules/note"
	"github.com/dipper/dipper/internal/rules/packet"
	"github.com/dipper/dipper/internal/rules/session"
	"github.com/dipper/dipper/internal/store/index"
)

const (
	// mostRecords is how many records a packet's Journey draws on.
	mostRecords = 100
	// mostRecent is how many events a packet quotes, and excerpt how much of each.
	mostRecent, excerpt = 12, 200
)

// packetOf writes the packet of a card: its brief with nothing shortened, and
// then what a brief has no room for.
func packetOf(ctx context.Context, p *project.Project, v *index.View, c card.Card) (packet.Packet, error) {
	s := briefing.Gather(ctx, p, v, c, 0)
	s.Standing = fmt.Sprintf("Prepared %s, when the card was %s; ages count from then. Before you rely on it, run `dipper prepare %s --check`.",
		p.EventTime().Format("2006-01-02 15:04 UTC"), c.Status(), c.Callsign())
	var contract []session.Section
	var parts []packet.Part
	for _, section := range s.Sections() {
		switch name, _, _ := strings.Cut(section.Ref, ":"); name {
		case "card", "about", "acceptance", "constraints":
			contract = append(contract, section)
		default:
			if section.Title == "" {
				section.Title = "Elsewhere"
			}
			lines := session.Lines{Items: section.Items, Total: len(section.Items) + section.Unlisted}
			parts = append(parts, packet.Part{Title: section.Title, Lines: lines, Read: readOf(section, c)})
		}
	}

	document := func(title, name string) packet.Part {
		part := packet.Part{Title: title, Read: "dipper read library:" + name}
		if d, ok := index.Documents().Get(v, name); ok {
			part.Items = []string{d.Text.Value()}
		}
		return part
	}
	parts = append(parts, document("Northstar", library.Northstar), lineageOf(s), recentEvents(v, c))
	for _, name := range packetSources(c) {
		parts = append(parts, document("Source: "+name, name))
	}
	records, total := recordsAround(v, c)
	story := session.Lines{Total: total, Items: lists.Map(records, func(r journey.Record) string {
		e := project.RecordEntry(r)
		return text.Join(" for ", journey.Short(e.Commit), e.Owners()) + ": " + e.Said()
	})}
	return packet.Compose(contract, append(parts, document("Architecture", library.Architecture),
		packet.Part{Title: "Journey (newest first)", Lines: story, Read: "dipper journey --newest-first"}))
}

// readOf returns the command that shows all of a section of a card's brief.
func readOf(section session.Section, c card.Card) string {
	if section.Rest != nil {
		return section.Rest(0)
	}
	return "dipper read " + cmp.Or(section.Ref, "card:"+c.Callsign())
}

// packetSources returns the required sources that a packet tries to hold whole.
// Required reading names them all.
func packetSources(c card.Card) []string {
	names := event.Without(c.Content().Required(), []string{library.Northstar, library.Architecture})
	return names[:min(len(names), project.Few)]
}

func lineageOf(s session.Situation) packet.Part {
	part := packet.Part{Title: "Part of", Read: "dipper card show " + card.Callsign(s.Card.Parent.Value())}
	part.Items = lists.Map(s.Ancestors, func(a card.Card) string { return text.Join(": ", a.Callsign()+" "+a.Title.Value(), a.Purpose.Value()) })
	return part
}

func recentEvents(v *index.View, c card.Card) packet.Part {
	_, total := v.History(c.ID, index.Page{Limit: 1})
	events, _ := v.History(c.ID, index.Page{Offset: total - mostRecent})
	slices.Reverse(events)
	history := "dipper card history " + c.Callsign()
	title := fmt.Sprintf("Recent events (the latest %d of %d; see `%s`)", len(events), total, history)
	return packet.Part{Title: title, Read: history, Lines: session.Lines{Items: lists.Map(events, func(s index.Stored) string {
		whole := strings.Join(strings.Fields(v.Tell(s.Event)), " ")
		said := text.Clip(whole, excerpt)
		if said != whole {
			said += " (shortened: dipper read " + project.RefOf(s.Subject) + ")"
		}
		return text.Join(": ", fmt.Sprintf("%s %s, %s", s.Time.UTC().Format("2006-01-02 15:04"), text.Line(s.Actor, 40), s.Type), said)
	})}}
}

// relatives returns the cards that a card's packet draws on, besides itself.
func relatives(v *index.View, c card.Card) []string {
	g := v.Graph()
	dependencies := lists.Map(card.Dependencies(g, c.ID), func(d card.Dependency) string { return d.ID })
	return event.Distinct(slices.Concat(card.Ancestors(g, c.ID), dependencies, g.Children(c.ID)))
}

// recordsAround returns the newest records that bear on a card, and how many
// were found: those of it and its relatives, and those that changed its paths.
// For a card with no paths, all do.
func recordsAround(v *index.View, c card.Card) ([]journey.Record, int) {
	paths := c.Paths.Values()
	page := index.Page{Limit: mostRecords}
	if len(paths) == 0 {
		return project.FirstOf(v, index.Records(), index.Filter{}, mostRecords)
	}
	var records []journey.Record
	for _, id := range append([]string{c.ID}, relatives(v, c)...) {
		records = append(records, index.Records().Keyed(v, index.MadeForKey(id), page)...)
	}
	for _, base := range event.Distinct(lists.Map(paths, scope.Base)) {
		near := v.RecordsNear(base, index.Page{Limit: mostNear})
		records = append(records, slices.DeleteFunc(near, func(r journey.Record) bool { return !r.Changed(paths) })...)
	}
	records = recording.DistinctRecords(records)
	slices.SortStableFunc(records, func(a, b journey.Record) int { return cmp.Compare(b.Clock, a.Clock) })
	return records[:min(len(records), mostRecords)], len(records)
}

// packetInputs names all in memory that packetOf draws on. Claims and evidence
// are not among it: taking a card up or checking it changes nothing it was told.
func packetInputs(ctx context.Context, p *project.Project, v *index.View, c card.Card) packet.Inputs {
	inputs := packet.Inputs{}
	notes, finished := briefing.Borrowed(ctx, p, v, c)
	for _, id := range slices.Concat([]string{c.ID}, relatives(v, c), finished) {
		found, _ := index.Cards().Get(v, id)
		status := found.Status()
		if status == card.InProgress {
			status = card.Planned
		}
		inputs["card "+card.Callsign(id)] = digest.Of([]string{found.Revision(), string(status), digest.Of(found.IsRetired()), digest.Of(found.Conflicts())})
		if handoff, ok := project.LastProgress(v, id, session.TypeHandoff); ok && (id == c.ID || status == card.Done) {
			inputs["handoff of "+card.Callsign(id)] = handoff.ID
		}
	}
	if checkpoint, ok := project.LastProgress(v, c.ID, session.TypeCheckpoint); ok {
		inputs["checkpoint of "+c.Callsign()] = checkpoint.ID
	}

	for _, name := range append(c.Content().Required(), library.Northstar, library.Architecture) {
		if d, ok := index.Documents().Get(v, name); ok {
			inputs["document "+name] = digest.Of([]string{d.Revision(), digest.Of(d.Conflicts())})
		}
	}
	for _, owner := range []string{c.ID, ""} {
		notes = append(notes, index.Notes().List(v, index.Filter{Card: owner, ProjectWide: owner == ""}, index.Page{})...)
	}
	for _, n := range notes {
		inputs[string(n.Kind)+" "+note.Short(n.ID)] = digest.Of(n.Answers)
	}
	records, _ := recordsAround(v, c)
	for _, r := range records {
		e := project.RecordEntry(r)
		inputs["record "+journey.Short(r.ID)] = digest.Of([]string{e.Said(), e.Owners()})
	}
	return inputs
}
