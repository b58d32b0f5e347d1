package app

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/cards"
	"github.com/dipper/dipper/internal/fault"
	"github.com/dipper/dipper/internal/index"
	"github.com/dipper/dipper/internal/memory/event"
	"github.com/dipper/dipper/internal/memory/library"
	"github.com/dipper/dipper/internal/text"
)

// A plan is a set of cards to create or edit together. It is validated whole,
// and every way of writing a card's content goes through it.
type plan struct {
	view  *index.View
	items []*planned
	// keys are the names that cards have within the plan, in lower case.
	keys map[string]*planned
	// documents are the Library documents that are written along with it.
	documents []string
	tranche   string
	cleanPath func(string) (string, error)
	callsigns map[string]bool
	problems  []string
}

// planned is one card of a plan.
type planned struct {
	// at is where the card stands in the request, if that has several.
	at    string
	key   string
	card  cards.Card
	isNew bool
	patch cards.Patch
	// content starts as what the card has, and ends as what it is to have.
	content cards.Content
	reason  string
}

func newPlan(v *index.View, cleanPath func(string) (string, error)) *plan {
	return &plan{view: v, keys: map[string]*planned{}, callsigns: map[string]bool{}, cleanPath: cleanPath}
}

func (pl *plan) fail(at, format string, args ...any) {
	pl.problems = append(pl.problems, text.Join(": ", at, fmt.Sprintf(format, args...)))
}

// create adds a new card, under an id whose callsign no other card here has.
func (pl *plan) create(at, key string, patch cards.Patch) *planned {
	for {
		id := newID()
		callsign := cards.Callsign(id)
		if _, taken := index.Cards().Newest(pl.view, index.NameKey(callsign)); !taken && !pl.callsigns[callsign] {
			pl.callsigns[callsign] = true
			return pl.add(&planned{at: at, key: key, card: cards.Card{ID: id}, isNew: true, patch: patch, content: cards.Blank()})
		}
	}
}

// edit adds a change to a card that exists.
func (pl *plan) edit(at, key string, c cards.Card, patch cards.Patch) *planned {
	return pl.add(&planned{at: at, key: key, card: c, patch: patch, content: c.Content()})
}

func (pl *plan) add(item *planned) *planned {
	if key := strings.ToLower(strings.TrimSpace(item.key)); key != "" {
		if other, taken := pl.keys[key]; taken {
			pl.fail(item.at, "%q is also the name of %s", text.Clip(item.key, 80), other.at)
		}
		pl.keys[key] = item
	}
	pl.items = append(pl.items, item)
	return item
}

// events validates the plan, and returns an event for each card that it changes.
func (pl *plan) events() ([]event.Draft, error) {
	graph := cards.NewPlan(pl.view.Graph())
	var rewired []*planned
	for _, item := range pl.items {
		had := item.content
		pl.resolve(item)
		if item.content.Parent != had.Parent || len(event.Without(item.content.DependsOn, had.DependsOn)) > 0 {
			rewired = append(rewired, item)
		}
		graph.Link(item.card.ID, item.content)
	}
	pl.refuseCycles(graph, rewired)
	if err := fault.Invalid(pl.problems, "mend the input and send it again; nothing was written"); err != nil {
		return nil, err
	}

	var drafts []event.Draft
	for _, item := range pl.items {
		if item.isNew {
			created := cards.Created{Content: item.content, Tranche: pl.tranche}
			if pl.tranche != "" {
				created.Key = item.key
			}
			drafts = append(drafts, item.card.Draft(created))
		} else if change := item.card.Edit(item.patch, item.content); !change.Empty() {
			change.Reason = item.reason
			drafts = append(drafts, item.card.Draft(change))
		}
	}
	return drafts, nil
}

// newChecks returns the checks that events add to cards.
func newChecks(drafts []event.Draft) []string {
	var checks []string
	for _, d := range drafts {
		switch change := d.Payload.(type) {
		case cards.Created:
			checks = append(checks, change.Checks...)
		case cards.Updated:
			if change.Checks != nil {
				checks = append(checks, change.Checks.Add...)
			}
		}
	}
	return checks
}

// resolve applies a card's patch, and turns the names in it into what is stored.
func (pl *plan) resolve(item *planned) {
	had := item.content
	c := item.patch.Onto(had)
	// What the card had already was checked when it was written.
	fresh := func(field string, values, old []string, resolve func(string) (string, error)) []string {
		resolved := map[string]string{}
		for _, value := range event.Without(values, old) {
			stored, err := resolve(value)
			if err != nil {
				pl.fail(item.at, "%s: %s", field, strings.ReplaceAll(text.Line(err.Error(), 1000), " - ", "; "))
			}
			resolved[value] = stored
		}
		var out []string
		for _, value := range values {
			if stored, ok := resolved[value]; !ok {
				out = append(out, value)
			} else if stored != "" {
				out = append(out, stored)
			}
		}
		return event.Distinct(out)
	}
	if c.Parent != "" {
		c.Parent = strings.Join(fresh("parent", []string{c.Parent}, []string{had.Parent}, pl.cardID), "")
	}
	c.DependsOn = fresh("dependsOn", c.DependsOn, had.DependsOn, pl.cardID)
	c.Paths = fresh("paths", c.Paths, had.Paths, pl.cleanPath)
	c.Sources = fresh("sources", c.Sources, had.Sources, pl.document)

	// A fault that a merge or an import left must not stand in the way of other edits.
	known := had.Problems()
	for _, problem := range c.Problems() {
		if item.isNew || !slices.Contains(known, problem) {
			pl.fail(item.at, "%s", problem)
		}
	}
	item.content = c
}

func (pl *plan) cardID(name string) (string, error) {
	if item, ok := pl.keys[strings.ToLower(strings.TrimSpace(name))]; ok {
		return item.card.ID, nil
	}
	c, err := findCard(pl.view, name)
	return c.ID, err
}

func (pl *plan) document(name string) (string, error) {
	if _, exists := index.Documents().Get(pl.view, name); exists || slices.Contains(pl.documents, name) {
		return name, nil
	}
	if _, err := library.Name(name); err != nil {
		return name, err
	}
	return name, fmt.Errorf("the Library has no document %q; add it with `dipper library put %[1]s --file FILE`", name)
}

func (pl *plan) refuseCycles(g cards.Graph, rewired []*planned) {
	if len(pl.items) == 1 && len(rewired) == 1 && rewired[0].isNew && rewired[0].key == "" && !pl.view.Awaited(rewired[0].content.Parent) {
		return
	}
	names := map[string]string{}
	for _, item := range pl.items {
		if names[item.card.ID] = item.key; item.key == "" && item.isNew {
			names[item.card.ID] = `"` + text.Line(item.content.Title, 40) + `"`
		}
	}
	name := func(id string) string {
		if names[id] != "" {
			return names[id]
		}
		return cards.Callsign(id)
	}

	cyclic := cards.Cyclic(g, each(rewired, func(item *planned) string { return item.card.ID })...)
	told := map[string]bool{}
	for _, item := range rewired {
		const mostTold = 100
		if _, on := slices.BinarySearch(cyclic, item.card.ID); on && !told[item.card.ID] && len(told) < mostTold {
			cycle := cards.Cycle(g, item.card.ID)
			for _, id := range cycle {
				told[id] = true
			}
			pl.fail("", "parents and dependencies would form a cycle: %s", cards.Path(cycle, name))
		}
	}
}
