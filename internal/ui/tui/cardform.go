package tui

import (
	"context"
	"strconv"
	"strings"

	"github.com/dipper/dipper/cards"
	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/memory"
)

// A cardKey ties a field of the form to a key of a card.
type cardKey struct {
	label, placeholder string
	shape              shape
	value              string
	set                func(string) error
}

// cardKeys lists the keys of c. Setting one writes it into patch.
func cardKeys(c cards.Card, patch *card.Patch) []cardKey {
	text := func(label, placeholder string, s shape, value string, to **string) cardKey {
		return cardKey{label, placeholder, s, value, func(v string) error {
			*to = new(strings.TrimSpace(v))
			return nil
		}}
	}
	list := func(label, placeholder string, values []string, to **[]string) cardKey {
		return cardKey{label, placeholder + ", one on a line", members, joinMembers(values), func(v string) error {
			*to = new(splitMembers(v))
			return nil
		}}
	}
	parent := ""
	if c.Parent != nil {
		parent = card.Callsign(*c.Parent)
	}
	return []cardKey{
		text("Title", "The outcome, in a line", oneLine, c.Title, &patch.Title),
		text("Purpose", "What it is for, in Markdown", manyLines, c.Purpose, &patch.Purpose),
		list("Acceptance", "How to tell that it is done", c.Acceptance, &patch.Acceptance),
		list("Constraints", "What must not break", c.Constraints, &patch.Constraints),
		list("Checks", "Commands that prove it", c.Checks, &patch.Checks),
		list("Paths", "Files, folders and globs", c.Paths, &patch.Paths),
		text("Parent", "The card that it is part of", oneLine, parent, &patch.Parent),
		list("Depends on", "Cards that come first", strings.Fields(card.Callsigns(c.DependsOn)), &patch.DependsOn),
		{"Priority", "0, the highest, to 4", oneLine, strconv.Itoa(c.Priority), func(v string) error {
			n, err := card.ParsePriority(v)
			patch.Priority = &n
			if err != nil {
				return fault.Usage(fault.CodeInvalidInput, "%w", err)
			}
			return nil
		}},
		list("Labels", "Words to file it under", c.Labels, &patch.Labels),
		text("Why now", "Why it should not wait", manyLines, c.WhyNow, &patch.WhyNow),
		list("Sources", "Library documents to read first", c.Sources, &patch.Sources),
		text("Tier", "How capable an executor it needs", oneLine, c.Tier, &patch.Tier),
		text("Integration", "What it must bring together from its children", manyLines, c.Integration, &patch.Integration),
	}
}

func cardFields(c cards.Card) []*field {
	var fields []*field
	for _, key := range cardKeys(c, &card.Patch{}) {
		fields = append(fields, newField(key.label, key.shape, key.value, key.placeholder))
	}
	return fields
}

// patchOf holds only the keys that the person changed, unless all are wanted.
func patchOf(e entry, all bool) (patch card.Patch, err error) {
	for i, key := range cardKeys(cards.Card{}, &patch) {
		if e.changed[i] || all && e.values[i] != "" {
			if err := key.set(e.values[i]); err != nil {
				return patch, err
			}
		}
	}
	return patch, nil
}

// newCard opens a form for a card. While one family is shown, the card starts as a part of it.
func (m *model) newCard() {
	blank := cards.Card{CardSummary: cards.CardSummary{Priority: card.DefaultPriority}}
	if family := m.cards.family.id; family != "" {
		blank.Parent = &family
	}
	m.open(&form{title: "New card", verb: "Create", fields: cardFields(blank), save: func(ctx context.Context, e entry) (effect, error) {
		patch, err := patchOf(e, true)
		if err != nil {
			return nil, err
		}
		made, err := cards.Create(ctx, m.memory, cards.CreateRequest{Patch: patch, Authored: e.author})
		return func() {
			m.cards.clearSearch()
			m.cards.tranche = choice{}
			m.cards.toSelect = made.ID
			m.say("Created " + made.Callsign)
		}, err
	}})
}

func (m *model) editCard(c cards.Card) {
	m.open(&form{
		title: "Edit " + c.Callsign, verb: "Save", fields: cardFields(c), revision: c.Revision,
		save: func(ctx context.Context, e entry) (effect, error) {
			patch, err := patchOf(e, false)
			if err != nil {
				return nil, err
			}
			saved, err := cards.Edit(ctx, m.memory, cards.EditRequest{Target: cards.Target{Card: c.ID, ExpectedRevision: e.revision}, Patch: patch, Authored: e.author})
			return m.saved(c.Callsign, saved.Receipt), err
		},
		latest: func(ctx context.Context, _ entry) (version, error) {
			now, err := cards.Show(ctx, m.memory, cards.CardRequest{Card: c.ID})
			v := version{name: c.Callsign, revision: now.Revision, by: now.Updated}
			for _, key := range cardKeys(now.Card, &card.Patch{}) {
				v.values = append(v.values, key.value)
			}
			return v, err
		},
	})
}

func (m *model) saved(name string, r memory.Receipt) effect {
	if r.Unchanged {
		return m.saying("Nothing to change")
	}
	return m.saying("Saved " + name)
}

func (m *model) saying(news string) effect { return func() { m.say(news) } }
