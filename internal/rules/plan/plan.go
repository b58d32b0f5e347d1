// Package plan validates cards that are created or edited together, and turns
// them into events. Every way of writing a card's content goes through it.
package plan

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/rules/library"
)

// A Project answers what a plan must know of the cards and documents that exist.
type Project interface {
	Graph() card.Graph
	// Awaited reports whether any card depends on this one or on one of its ancestors.
	Awaited(id string) bool
	// CardID returns the id of the one card that answers to name.
	CardID(name string) (string, error)
	// NameTaken reports whether any card has this callsign or alias.
	NameTaken(name string) bool
	HasDocument(name string) bool
	// CleanPath returns a path as it is stored.
	CleanPath(path string) (string, error)
	// NewID returns a random id.
	NewID() string
}

// A Plan is a set of cards to create or edit together. It is validated whole.
type Plan struct {
	// Tranche is the id of the tranche that its new cards belong to, if any.
	Tranche string
	// Documents are the Library documents that are written along with it.
	Documents []string
	// Problems is what has been found wrong so far.
	Problems []string

	project Project
	items   []*Item
	// keys are the names that cards have within the plan, in lower case.
	keys      map[string]*Item
	callsigns map[string]bool
}

// An Item is one card of a plan.
type Item struct {
	Card card.Card
	// Content starts as what the card has, and ends as what it is to have.
	Content card.Content
	// Reason says why it is edited, for its history.
	Reason string

	// at is where the card stands in the request, if that has several.
	at    string
	key   string
	isNew bool
	patch card.Patch
}

// New returns an empty plan.
func New(p Project) *Plan {
	return &Plan{project: p, keys: map[string]*Item{}, callsigns: map[string]bool{}}
}

// ItemAt says where in a request's list a card stands.
func ItemAt(list string, i int, key string) string {
	if key == "" {
		return fmt.Sprintf("%s[%d]", list, i)
	}
	return fmt.Sprintf("%s[%d] (%s)", list, i, text.Line(key, 60))
}

// Fail notes a problem of the card at a place in the request.
func (pl *Plan) Fail(at, format string, args ...any) {
	pl.Problems = append(pl.Problems, text.Join(": ", at, fmt.Sprintf(format, args...)))
}

// Create adds a new card, under an id whose callsign no other card here has.
func (pl *Plan) Create(at, key string, patch card.Patch) *Item {
	for {
		id := pl.project.NewID()
		callsign := card.Callsign(id)
		if !pl.project.NameTaken(callsign) && !pl.callsigns[callsign] {
			pl.callsigns[callsign] = true
			return pl.add(&Item{at: at, key: key, Card: card.Card{ID: id}, isNew: true, patch: patch, Content: card.Blank()})
		}
	}
}

// Edit adds a change to a card that exists.
func (pl *Plan) Edit(at, key string, c card.Card, patch card.Patch) *Item {
	return pl.add(&Item{at: at, key: key, Card: c, patch: patch, Content: c.Content()})
}

func (pl *Plan) add(item *Item) *Item {
	if key := strings.ToLower(strings.TrimSpace(item.key)); key != "" {
		if other, taken := pl.keys[key]; taken {
			pl.Fail(item.at, "%q is also the name of %s", text.Clip(item.key, 80), other.at)
		}
		pl.keys[key] = item
	}
	pl.items = append(pl.items, item)
	return item
}

// Events validates the plan, and returns an event for each card that it changes.
func (pl *Plan) Events() ([]event.Draft, error) {
	graph := card.NewPlan(pl.project.Graph())
	var rewired []*Item
	for _, item := range pl.items {
		had := item.Content
		pl.resolve(item)
		if item.Content.Parent != had.Parent || len(event.Without(item.Content.DependsOn, had.DependsOn)) > 0 {
			rewired = append(rewired, item)
		}
		graph.Link(item.Card.ID, item.Content)
	}
	pl.refuseCycles(graph, rewired)
	if err := fault.Invalid(pl.Problems, "mend the input and send it again; nothing was written"); err != nil {
		return nil, err
	}

	var drafts []event.Draft
	for _, item := range pl.items {
		if item.isNew {
			created := card.Created{Content: item.Content, Tranche: pl.Tranche}
			if pl.Tranche != "" {
				created.Key = item.key
			}
			drafts = append(drafts, item.Card.Draft(created))
		} else if change := item.Card.Edit(item.patch, item.Content); !change.Empty() {
			change.Reason = item.Reason
			drafts = append(drafts, item.Card.Draft(change))
		}
	}
	return drafts, nil
}

// NewChecks returns the checks that events add to cards.
func NewChecks(drafts []event.Draft) []string {
	var checks []string
	for _, d := range drafts {
		switch change := d.Payload.(type) {
		case card.Created:
			checks = append(checks, change.Checks...)
		case card.Updated:
			if change.Checks != nil {
				checks = append(checks, change.Checks.Add...)
			}
		}
	}
	return checks
}

// resolve applies a card's patch, and turns the names in it into what is stored.
func (pl *Plan) resolve(item *Item) {
	had := item.Content
	c := item.patch.Onto(had)
	// What the card had already was checked when it was written.
	fresh := func(field string, values, old []string, resolve func(string) (string, error)) []string {
		resolved := map[string]string{}
		for _, value := range event.Without(values, old) {
			stored, err := resolve(value)
			if err != nil {
				pl.Fail(item.at, "%s: %s", field, strings.ReplaceAll(text.Line(err.Error(), 1000), " - ", "; "))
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
		c.Parent = strings.Join(fresh("parent", []string{c.Parent}, []string{had.Parent}, pl.CardID), "")
	}
	c.DependsOn = fresh("dependsOn", c.DependsOn, had.DependsOn, pl.CardID)
	c.Paths = fresh("paths", c.Paths, had.Paths, pl.project.CleanPath)
	c.Sources = fresh("sources", c.Sources, had.Sources, pl.document)

	// A fault that a merge or an import left must not stand in the way of other edits.
	known := had.Problems()
	for _, problem := range c.Problems() {
		if item.isNew || !slices.Contains(known, problem) {
			pl.Fail(item.at, "%s", problem)
		}
	}
	item.Content = c
}

// CardID returns the id of the card that has this key in the plan, or this name in the project.
func (pl *Plan) CardID(name string) (string, error) {
	if item, ok := pl.keys[strings.ToLower(strings.TrimSpace(name))]; ok {
		return item.Card.ID, nil
	}
	return pl.project.CardID(name)
}

func (pl *Plan) document(name string) (string, error) {
	if pl.project.HasDocument(name) || slices.Contains(pl.Documents, name) {
		return name, nil
	}
	if _, err := library.Name(name); err != nil {
		return name, err
	}
	return name, fmt.Errorf("the Library has no document %q; add it with `dipper library put %[1]s --file FILE`", name)
}

func (pl *Plan) refuseCycles(g card.Graph, rewired []*Item) {
	// Nothing can point at a lone new card, so it closes a cycle only through a parent that others wait for.
	lone := len(pl.items) == 1 && len(rewired) == 1 && rewired[0].isNew && rewired[0].key == ""
	if lone && !pl.project.Awaited(rewired[0].Content.Parent) {
		return
	}
	names := map[string]string{}
	for _, item := range pl.items {
		names[item.Card.ID] = item.key
		if item.key == "" && item.isNew {
			names[item.Card.ID] = `"` + text.Line(item.Content.Title, 40) + `"`
		}
	}
	name := func(id string) string {
		if names[id] != "" {
			return names[id]
		}
		return card.Callsign(id)
	}

	cyclic := card.Cyclic(g, lists.Map(rewired, func(item *Item) string { return item.Card.ID })...)
	told := map[string]bool{}
	for _, item := range rewired {
		const mostTold = 100
		if _, on := slices.BinarySearch(cyclic, item.Card.ID); on && !told[item.Card.ID] && len(told) < mostTold {
			cycle := card.Cycle(g, item.Card.ID)
			for _, id := range cycle {
				told[id] = true
			}
			pl.Fail("", "parents and dependencies would form a cycle: %s", card.Path(cycle, name))
		}
	}
}
