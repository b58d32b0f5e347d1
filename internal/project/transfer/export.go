package transfer

import (
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/outside/exporters"
	"github.com/dipper/dipper/internal/outside/importers"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/project/juryview"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/rules/jury"
	"github.com/dipper/dipper/internal/rules/session"
	"github.com/dipper/dipper/internal/rules/star"
	"github.com/dipper/dipper/internal/store/index"
)

// Whole gathers what a readable export shows.
func Whole(p *project.Project, v *index.View, withHistory bool) exporters.Project {
	queue, _ := index.Queues().Get(v, card.QueueID)
	beads := importers.BeadsOf(Target{View: v, ProjectID: p.ID})
	return exporters.Project{
		ID: p.ID, Name: p.Name(v), Queue: queue.Cards(),
		Tranches: project.EveryOf(v, index.Tranches()), Notes: project.EveryOf(v, index.Notes()), Documents: project.EveryOf(v, index.Documents()),
		Cards: lists.Map(project.EveryOf(v, index.Cards()), func(c card.Card) exporters.Card {
			card := exporters.Card{Card: c, Bead: exporters.Bead(beads[c.ID])}
			// The ledger has the id in lower case.
			if i := slices.IndexFunc(c.Aliases, func(m event.Member) bool { return strings.EqualFold(m.Value, card.Bead.ID) }); i >= 0 {
				card.Bead.ID = c.Aliases[i].Value
			}
			if withHistory {
				history, _ := v.History(c.ID, index.Page{})
				card.History = lists.Map(history, func(s index.Stored) exporters.Entry {
					return exporters.Entry{Kind: s.Type, Text: project.EventOf(s).Summary, Stamp: s.Stamp()}
				})
			}
			return card
		}),
		Progress: lists.Map(index.Progress().List(v, index.Filter{OldestFirst: true}, index.Page{}), exportedProgress),
		Evidence: lists.Map(index.Evidence().List(v, index.Filter{OldestFirst: true}, index.Page{}), exportedEvidence),
		Juries:   lists.Map(project.EveryOf(v, index.Juries()), func(r jury.Run) exporters.Jury { return exportedJury(juryview.Show(p, v, r), r) }),
		Journey:  exportedCommits(v),
		Stars:    lists.Map(index.Stars().List(v, index.Filter{OldestFirst: true}, index.Page{}), func(r star.Record) exporters.Star { return exportedStar(v, r) }),
	}
}

// labelled returns "label: value", or nothing if there is no value.
func labelled(label, value string) string {
	if value == "" {
		return ""
	}
	return label + ": " + value
}

func exportedProgress(p session.Progress) exporters.Entry {
	e := exporters.Entry{Cards: strings.Fields(p.Card), Kind: p.Type, Stamp: p.Stamp}
	e.Text = text.Join("\n\n", p.Summary, labelled("Next", p.Next), labelled("Integration", p.Integration), labelled("Commits", strings.Join(p.Commits, " ")))
	if p.Type == session.TypeHandoff {
		e.Text += "\n\nCode: " + p.Code.String()
	}
	return e
}

func exportedEvidence(e card.Evidence) exporters.Entry {
	kind, said := "reported evidence", e.Subject()
	if e.Run != nil {
		kind = "check run by Dipper"
		said += ": " + e.Outcome()
	}
	return exporters.Entry{Cards: strings.Fields(e.Card), Kind: kind, Text: text.Join("\n\n", said, e.Output), Stamp: e.Stamp}
}

// exportedCommits returns the Journey without its decisions, which are among the notes.
func exportedCommits(v *index.View) []exporters.Entry {
	var entries []exporters.Entry
	steps, _ := v.Journey("", false, index.Page{})
	for _, step := range steps {
		if e := project.StepEntry(step); e.Commit != "" {
			entries = append(entries, exporters.Entry{Cards: e.Cards, Kind: "commit", Text: e.Commit + " " + e.Said(), Stamp: e.Stamp})
		}
	}
	return entries
}

func exportedJury(shown juryview.Run, r jury.Run) exporters.Jury {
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
			Cards: lists.Map(d.Uses, func(u jury.Use) string { return u.Card }),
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

func exportedStar(v *index.View, r star.Record) exporters.Star {
	history, _ := v.StarHistory(r.Name, index.Page{})
	history = slices.DeleteFunc(history, func(s index.Stored) bool { return s.Subject.Kind() == star.SubjectKind })
	return exporters.Star{Name: r.Name, Star: r.Star(), Updated: r.Updated, Log: lists.Map(history, func(s index.Stored) exporters.Entry {
		return exporters.Entry{Kind: s.Subject.Kind(), Text: index.Describe(s.Event), Stamp: s.Stamp()}
	})}
}
