package plan

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/base/input"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/rules/library"
	"github.com/dipper/dipper/internal/rules/note"
	"github.com/dipper/dipper/internal/store/index"
)

// A Manifest is a project's authored content in one file, as Little Dipper writes it.
type Manifest struct {
	// ExpectedRevision is the project's revision. Only apply needs it.
	ExpectedRevision string `json:"expectedRevision,omitempty"`
	// Name names a new project.
	Name         string         `json:"name,omitempty" limit:"title"`
	Northstar    *string        `json:"northstar,omitempty" limit:"document"`
	Cards        []ManifestCard `json:"cards,omitempty"`
	Decisions    []input.Loose  `json:"decisions,omitempty"`
	Assumptions  []input.Loose  `json:"assumptions,omitempty"`
	Evidence     []input.Loose  `json:"evidence,omitempty"`
	Architecture input.Loose    `json:"architecture,omitempty" limit:"document"`
	project.Authored
}

// A ManifestCard makes a card, or changes the one that answers to its id.
type ManifestCard struct {
	ID string `json:"id,omitempty" limit:"title"`
	// Revision is the author's own label.
	Revision *string `json:"revision,omitempty" null:"\"\"" limit:"title"`
	card.Patch
}

// ManifestEvents returns the events that make the project say what m says.
func ManifestEvents(p *project.Project, v *index.View, m Manifest) ([]event.Draft, error) {
	pl := New(v, p.FiledPath)
	var drafts []event.Draft
	put := func(name, content string) {
		d, _ := index.Documents().Get(v, name)
		d.Name = name
		write, _ := d.Write(content, "") // Nothing is expected of it.
		drafts = append(drafts, write...)
		pl.documents = append(pl.documents, name)
	}
	if m.Northstar != nil {
		put(library.Northstar, *m.Northstar)
	}
	if content := m.Architecture.Text(); content != "" {
		put(library.Architecture, content)
	}

	for i, c := range m.Cards {
		item := pl.manifestCard(ItemAt("cards", i, c.ID), c)
		if c.Revision != nil {
			item.Content.ManifestRevision = *c.Revision
		}
	}
	cardEvents, err := pl.Events()
	if err != nil {
		return nil, err
	}
	return slices.Concat(drafts, cardEvents,
		manifestNotes(pl, note.Decision, m.Decisions), manifestNotes(pl, note.Assumption, m.Assumptions),
		manifestEvidence(pl, m.Evidence)), nil
}

// manifestCard plans one card. Only a whole name finds a card that exists: a
// new id must not be taken for the start of an old one.
func (pl *Plan) manifestCard(at string, c ManifestCard) *planned {
	name := strings.TrimSpace(c.ID)
	if name == "" {
		return pl.Create(at, "", c.Patch)
	}
	found := index.Cards().Keyed(pl.view, index.NameKey(name), index.Page{Limit: 2})
	if byID, ok := index.Cards().Get(pl.view, strings.ToLower(name)); ok {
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
func (pl *Plan) cardOf(entry input.Loose) string {
	id, _ := pl.CardID(entry.Field("cardId", "card"))
	return id
}

// manifestNotes keeps each entry whole as a note, unless an earlier manifest has.
func manifestNotes(pl *Plan, kind note.Kind, entries []input.Loose) []event.Draft {
	if len(entries) == 0 {
		return nil
	}
	have := map[[2]string]bool{}
	for _, n := range index.Notes().List(pl.view, index.Filter{Tag: string(kind), Dead: true}, index.Page{}) {
		have[[2]string{n.Card, n.Text}] = true
	}
	var drafts []event.Draft
	for _, entry := range entries {
		n := note.Note{ID: project.NewID(), Kind: kind, Text: entry.Text(), Card: pl.cardOf(entry)}
		if key := [2]string{n.Card, n.Text}; n.Text != "" && !have[key] {
			drafts, have[key] = append(drafts, n.Add()), true
		}
	}
	return drafts
}

// manifestEvidence keeps each entry whole as reported evidence, unless an
// earlier manifest has.
func manifestEvidence(pl *Plan, entries []input.Loose) []event.Draft {
	if len(entries) == 0 {
		return nil
	}
	have := map[[2]string]bool{}
	for _, e := range index.Evidence().List(pl.view, index.Filter{}, index.Page{}) {
		have[[2]string{e.Card, e.Summary}] = true
	}
	var drafts []event.Draft
	for _, entry := range entries {
		r := card.Reported{Command: entry.Field("command"), ExitCode: entry.Int("exitCode"), Summary: entry.Text(), Source: "manifest"}
		if key := [2]string{pl.cardOf(entry), r.Summary}; r.Summary != "" && !have[key] {
			drafts = append(drafts, r.Draft(project.NewID(), key[0]))
			have[key] = true
		}
	}
	return drafts
}

// ItemAt says where in a request's list a card stands.
func ItemAt(list string, i int, key string) string {
	if key == "" {
		return fmt.Sprintf("%s[%d]", list, i)
	}
	return fmt.Sprintf("%s[%d] (%s)", list, i, text.Line(key, 60))
}
