package app

import (
	"context"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/cards"
	"github.com/dipper/dipper/internal/fault"
	"github.com/dipper/dipper/internal/index"
	"github.com/dipper/dipper/internal/input"
	"github.com/dipper/dipper/internal/memory/event"
	"github.com/dipper/dipper/internal/memory/library"
	"github.com/dipper/dipper/internal/memory/notes"
	"github.com/dipper/dipper/internal/text"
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
	Authored
}

// A ManifestCard makes a card, or changes the one that answers to its id.
type ManifestCard struct {
	ID string `json:"id,omitempty" limit:"title"`
	// Revision is the author's own label.
	Revision *string `json:"revision,omitempty" null:"\"\"" limit:"title"`
	cards.Patch
}

// Applied says what a manifest changed.
type Applied struct {
	ProjectID string        `json:"projectId"`
	Revision  string        `json:"revision"`
	Created   []CardSummary `json:"created"`
	Updated   []CardSummary `json:"updated"`
	Documents []string      `json:"documents"`
	// Notes and Evidence count those that were added.
	Notes    int `json:"notes"`
	Evidence int `json:"evidence"`
	Receipt
}

// Apply changes what a manifest mentions, and nothing else, if the project is
// at the manifest's expectedRevision.
func (a *App) Apply(ctx context.Context, m Manifest) (Applied, error) {
	return command(ctx, a, &m, func(p *project) (Applied, error) {
		var drafts []event.Draft
		err := p.write(ctx, func(v *index.View) (_ []event.Draft, err error) {
			switch m.ExpectedRevision {
			case v.Revision():
				drafts, err = p.manifestEvents(v, m)
			case "":
				err = fault.Usage("invalid-input", "expectedRevision is missing").
					WithHint("the project is at revision %s; put that in the file, or pass --expect %[1]s", v.Revision())
			default:
				err = fault.Conflict("stale-revision", "the project changed after revision %s", text.Line(m.ExpectedRevision, 40)).
					WithHint("review it with `dipper orient`, then set expectedRevision to %s", v.Revision())
			}
			return drafts, err
		})
		if err != nil {
			return Applied{}, err
		}
		return view(ctx, p, func(v *index.View) (Applied, error) { return p.applied(v, drafts), nil })
	})
}

func (p *project) applied(v *index.View, drafts []event.Draft) Applied {
	result := Applied{ProjectID: p.id, Revision: v.Revision(), Documents: []string{}}
	var created, updated []string
	for _, d := range drafts {
		switch d.Payload.(type) {
		case cards.Created:
			created = append(created, d.Card)
		case cards.Updated:
			updated = append(updated, d.Card)
		case library.Put:
			result.Documents = append(result.Documents, d.Subject.ID())
		case notes.Added:
			result.Notes++
		case cards.Reported:
			result.Evidence++
		}
	}
	result.Created, result.Updated = p.summariesOf(v, created), p.summariesOf(v, updated)
	return result
}

// manifestEvents returns the events that make the project say what m says.
func (p *project) manifestEvents(v *index.View, m Manifest) ([]event.Draft, error) {
	pl := newPlan(v, p.filedPath)
	var drafts []event.Draft
	put := func(name, content string) {
		d, _ := index.Documents().Get(v, name)
		d.Name = name
		write, _ := d.Write(content, "") // Nothing is expected of it.
		drafts, pl.documents = append(drafts, write...), append(pl.documents, name)
	}
	if m.Northstar != nil {
		put(library.Northstar, *m.Northstar)
	}
	if content := m.Architecture.Text(); content != "" {
		put(library.Architecture, content)
	}

	for i, c := range m.Cards {
		item := pl.manifestCard(itemAt("cards", i, c.ID), c)
		if c.Revision != nil {
			item.content.ManifestRevision = *c.Revision
		}
	}
	cardEvents, err := pl.events()
	if err != nil {
		return nil, err
	}
	return slices.Concat(drafts, cardEvents,
		manifestNotes(pl, notes.Decision, m.Decisions), manifestNotes(pl, notes.Assumption, m.Assumptions),
		manifestEvidence(pl, m.Evidence)), nil
}

// manifestCard plans one card. Only a whole name finds a card that exists: a
// new id must not be taken for the start of an old one.
func (pl *plan) manifestCard(at string, c ManifestCard) *planned {
	name := strings.TrimSpace(c.ID)
	if name == "" {
		return pl.create(at, "", c.Patch)
	}
	found := index.Cards().Keyed(pl.view, index.NameKey(name), index.Page{Limit: 2})
	if byID, ok := index.Cards().Get(pl.view, strings.ToLower(name)); ok {
		found = []cards.Card{byID}
	}
	if len(found) > 1 {
		pl.fail(at, "more than one card answers to this id; use the card's own")
	}
	if len(found) > 0 {
		return pl.edit(at, name, found[0], c.Patch)
	}
	item := pl.create(at, name, c.Patch)
	item.content.Aliases = []string{name}
	return item
}

// cardOf returns the card that an entry of a manifest says it is about, if any.
func (pl *plan) cardOf(entry input.Loose) string {
	id, _ := pl.cardID(entry.Field("cardId", "card"))
	return id
}

// manifestNotes keeps each entry whole as a note, unless an earlier manifest has.
func manifestNotes(pl *plan, kind notes.Kind, entries []input.Loose) []event.Draft {
	if len(entries) == 0 {
		return nil
	}
	have := map[[2]string]bool{}
	for _, n := range index.Notes().List(pl.view, index.Filter{Tag: string(kind), Dead: true}, index.Page{}) {
		have[[2]string{n.Card, n.Text}] = true
	}
	var drafts []event.Draft
	for _, entry := range entries {
		n := notes.Note{ID: newID(), Kind: kind, Text: entry.Text(), Card: pl.cardOf(entry)}
		if key := [2]string{n.Card, n.Text}; n.Text != "" && !have[key] {
			drafts, have[key] = append(drafts, n.Add()), true
		}
	}
	return drafts
}

// manifestEvidence keeps each entry whole as reported evidence, unless an
// earlier manifest has.
func manifestEvidence(pl *plan, entries []input.Loose) []event.Draft {
	if len(entries) == 0 {
		return nil
	}
	have := map[[2]string]bool{}
	for _, e := range index.Evidence().List(pl.view, index.Filter{}, index.Page{}) {
		have[[2]string{e.Card, e.Summary}] = true
	}
	var drafts []event.Draft
	for _, entry := range entries {
		r := cards.Reported{Command: entry.Field("command"), ExitCode: entry.Int("exitCode"), Summary: entry.Text(), Source: "manifest"}
		if key := [2]string{pl.cardOf(entry), r.Summary}; r.Summary != "" && !have[key] {
			drafts, have[key] = append(drafts, r.Draft(newID(), key[0])), true
		}
	}
	return drafts
}
