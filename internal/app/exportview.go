package app

import (
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/cards"
	"github.com/dipper/dipper/internal/exporters"
	"github.com/dipper/dipper/internal/importers"
	"github.com/dipper/dipper/internal/index"
	"github.com/dipper/dipper/internal/memory/event"
	"github.com/dipper/dipper/internal/sessions"
	"github.com/dipper/dipper/internal/stars"
	"github.com/dipper/dipper/internal/stars/jury"
	"github.com/dipper/dipper/internal/text"
)

// everyOf returns every subject of a kind, oldest first, the dead ones too.
func everyOf[S any](v *index.View, kind index.Kind[S]) []S {
	return kind.List(v, index.Filter{Dead: true, OldestFirst: true}, index.Page{})
}

// whole gathers what a readable export shows.
func (p *project) whole(v *index.View, withHistory bool) exporters.Project {
	queue, _ := index.Queues().Get(v, cards.QueueID)
	beads := importers.BeadsOf(importTarget{v, p.id})
	return exporters.Project{
		ID: p.id, Name: p.name(v), Queue: queue.Cards(),
		Tranches: everyOf(v, index.Tranches()), Notes: everyOf(v, index.Notes()), Documents: everyOf(v, index.Documents()),
		Cards: each(everyOf(v, index.Cards()), func(c cards.Card) exporters.Card {
			card := exporters.Card{Card: c, Bead: exporters.Bead(beads[c.ID])}
			// The ledger has the id in lower case.
			if i := slices.IndexFunc(c.Aliases, func(m event.Member) bool { return strings.EqualFold(m.Value, card.Bead.ID) }); i >= 0 {
				card.Bead.ID = c.Aliases[i].Value
			}
			if withHistory {
				history, _ := v.History(c.ID, index.Page{})
				card.History = each(history, func(s index.Stored) exporters.Entry {
					return exporters.Entry{Kind: s.Type, Text: eventOf(s).Summary, Stamp: s.Stamp()}
				})
			}
			return card
		}),
		Progress: each(everyOf(v, index.Progress()), exportedProgress),
		Evidence: each(everyOf(v, index.Evidence()), exportedEvidence),
		Juries:   each(everyOf(v, index.Juries()), func(r jury.Run) exporters.Jury { return exportedJury(p.juryRun(v, r), r) }),
		Journey:  exportedCommits(v),
		Stars:    each(index.Stars().List(v, index.Filter{OldestFirst: true}, index.Page{}), func(r stars.Record) exporters.Star { return exportedStar(v, r) }),
	}
}

// labelled returns "label: value", or nothing if there is no value.
func labelled(label, value string) string {
	if value == "" {
		return ""
	}
	return label + ": " + value
}

func exportedProgress(p sessions.Progress) exporters.Entry {
	e := exporters.Entry{Cards: strings.Fields(p.Card), Kind: p.Type, Stamp: p.Stamp}
	e.Text = text.Join("\n\n", p.Summary, labelled("Next", p.Next), labelled("Integration", p.Integration), labelled("Commits", strings.Join(p.Commits, " ")))
	if p.Type == sessions.TypeHandoff {
		e.Text += "\n\nCode: " + p.Code.String()
	}
	return e
}

func exportedEvidence(e cards.Evidence) exporters.Entry {
	kind, said := "reported evidence", e.Subject()
	if e.Run != nil {
		kind, said = "check run by Dipper", said+": "+e.Outcome()
	}
	return exporters.Entry{Cards: strings.Fields(e.Card), Kind: kind, Text: text.Join("\n\n", said, e.Output), Stamp: e.Stamp}
}

// exportedCommits returns the Journey without its decisions, which are among the notes.
func exportedCommits(v *index.View) []exporters.Entry {
	var entries []exporters.Entry
	steps, _ := v.Journey("", false, index.Page{})
	for _, step := range steps {
		if e := stepEntry(step); e.Commit != "" {
			entries = append(entries, exporters.Entry{Cards: e.Cards, Kind: "commit", Text: e.Commit + " " + e.Said(), Stamp: e.Stamp})
		}
	}
	return entries
}

func exportedJury(shown JuryRun, r jury.Run) exporters.Jury {
	shown.Failures = nil // They are this machine's, and no part of the project.
	j := exporters.Jury{ID: r.ID, Title: r.Title(), Card: r.Card, Opened: r.Opened, Account: shown.Cards()}
	for _, reply := range r.Replies {
		j.Replies = append(j.Replies, reply.Juror+": "+reply.Text)
	}
	for _, d := range r.Decisions() {
		if d.Ruling == nil {
			continue
		}
		ruling := exporters.Ruling{
			Label: d.Label, Title: d.Title, Question: text.Join("\n\n", d.Context, d.Asked), Answer: d.Ruling.Text, Grounds: d.Standing(),
			Cards: each(d.Uses, func(u jury.Use) string { return u.Card }),
		}
		for _, o := range d.Options {
			if o.Letter != d.Ruling.Pick {
				ruling.Alternatives = append(ruling.Alternatives, o.Text)
			}
		}
		j.Rulings = append(j.Rulings, ruling)
	}
	return j
}

func exportedStar(v *index.View, r stars.Record) exporters.Star {
	history, _ := v.StarHistory(r.Name, index.Page{})
	history = slices.DeleteFunc(history, func(s index.Stored) bool { return s.Subject.Kind() == stars.SubjectKind })
	return exporters.Star{Name: r.Name, Star: r.Star(), Updated: r.Updated, Log: each(history, func(s index.Stored) exporters.Entry {
		return exporters.Entry{Kind: s.Subject.Kind(), Text: index.Describe(s.Event), Stamp: s.Stamp()}
	})}
}
