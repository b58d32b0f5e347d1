// Package manifest turns a project's authored content, given in one file, into events.
package manifest

import (
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/base/input"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/rules/library"
	"github.com/dipper/dipper/internal/rules/note"
	"github.com/dipper/dipper/internal/rules/plan"
	"github.com/dipper/dipper/internal/store/index"
)

// A Manifest is a project's authored content in one file, as Little Dipper writes it.
type Manifest struct {
	// ExpectedRevision is the project's revision. Only apply needs it.
	ExpectedRevision string `json:"expectedRevision,omitempty"`
	// Name names a new project.
	Name         string        `json:"name,omitempty" limit:"title"`
	Northstar    *string       `json:"northstar,omitempty" limit:"document"`
	Cards        []Card        `json:"cards,omitempty"`
	Decisions    []input.Loose `json:"decisions,omitempty"`
	Assumptions  []input.Loose `json:"assumptions,omitempty"`
	Evidence     []input.Loose `json:"evidence,omitempty"`
	Architecture input.Loose   `json:"architecture,omitempty" limit:"document"`
	project.Authored
}

// A Card makes a card, or changes the one that answers to its id.
type Card struct {
	ID string `json:"id,omitempty" limit:"title"`
	// Revision is the author's own label.
	Revision *string `json:"revision,omitempty" null:"\"\"" limit:"title"`
	card.Patch
}

// Events returns the events that make the project say what m says.
func Events(p *project.Project, v *index.View, m Manifest) ([]event.Draft, error) {
	pl := project.NewPlan(v, p.FiledPath)
	var drafts []event.Draft
	put := func(name, content string) {
		d, _ := index.Documents().Get(v, name)
		d.Name = name
		write, _ := d.Write(content, "") // Nothing is expected of it.
		drafts = append(drafts, write...)
		pl.Documents = append(pl.Documents, name)
	}
	if m.Northstar != nil {
		put(library.Northstar, *m.Northstar)
	}
	if content := m.Architecture.Text(); content != "" {
		put(library.Architecture, content)
	}

	for i, c := range m.Cards {
		item := planCard(v, pl, plan.ItemAt("cards", i, c.ID), c)
		if c.Revision != nil {
			item.Content.ManifestRevision = *c.Revision
		}
	}
	cardEvents, err := pl.Events()
	if err != nil {
		return nil, err
	}
	return slices.Concat(drafts, cardEvents,
		newNotes(v, pl, note.Decision, m.Decisions), newNotes(v, pl, note.Assumption, m.Assumptions),
		newEvidence(v, pl, m.Evidence)), nil
}

// planCard plans one card. Only a whole name finds a card that exists: a
// new id must not be taken for the start of an old one.
func planCard(v *index.View, pl *plan.Plan, at string, c Card) *plan.Item {
	name := strings.TrimSpace(c.ID)
	if name == "" {
		return pl.Create(at, "", c.Patch)
	}
	found := index.Cards().Keyed(v, index.NameKey(name), index.Page{Limit: 2})
	if byID, ok := index.Cards().Get(v, strings.ToLower(name)); ok {
		found = []card.Card{byID}
	}
	if len(found) > 1 {
		pl.Fail(at, "more than one card answers to this id; use the card's own")
	}
	if len(found) > 0 {
		return pl.Edit(at, name, found[0], c.Patch)
	}
	item := pl.Create(at, name, c.Patch)
	item.Content.Aliases = []string{name}
	return item
}

// cardOf returns the card that an entry of a manifest says it is about, if any.
func cardOf(pl *plan.Plan, entry input.Loose) string {
	id, _ := pl.CardID(entry.Field("cardId", "card"))
	return id
}

// newNotes keeps each entry whole as a note, unless an earlier manifest has.
func newNotes(v *index.View, pl *plan.Plan, kind note.Kind, entries []input.Loose) []event.Draft {
	if len(entries) == 0 {
		return nil
	}
	have := map[[2]string]bool{}
	for _, n := range index.Notes().List(v, index.Filter{Tag: string(kind), Dead: true}, index.Page{}) {
		have[[2]string{n.Card, n.Text}] = true
	}
	var drafts []event.Draft
	for _, entry := range entries {
		n := note.Note{ID: project.NewID(), Kind: kind, Text: entry.Text(), Card: cardOf(pl, entry)}
		if key := [2]string{n.Card, n.Text}; n.Text != "" && !have[key] {
			drafts, have[key] = append(drafts, n.Add()), true
		}
	}
	return drafts
}

// newEvidence keeps each entry whole as reported evidence, unless an
// earlier manifest has.
func newEvidence(v *index.View, pl *plan.Plan, entries []input.Loose) []event.Draft {
	if len(entries) == 0 {
		return nil
	}
	have := map[[2]string]bool{}
	for _, e := range index.Evidence().List(v, index.Filter{}, index.Page{}) {
		have[[2]string{e.Card, e.Summary}] = true
	}
	var drafts []event.Draft
	for _, entry := range entries {
		r := card.Reported{Command: entry.Field("command"), ExitCode: entry.Int("exitCode"), Summary: entry.Text(), Source: "manifest"}
		if key := [2]string{cardOf(pl, entry), r.Summary}; r.Summary != "" && !have[key] {
			drafts = append(drafts, r.Draft(project.NewID(), key[0]))
			have[key] = true
		}
	}
	return drafts
}
