package index

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/dipper/dipper/internal/base/digest"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/session"
)

// Cards is the cards. View.ListCards lists them in order of work.
func Cards() Kind[card.Card] {
	return Kind[card.Card]{card.SubjectKind, (*card.Card).Apply, cardEntry, card.Describe}
}

// NameKey files a card under its callsign and each of its aliases.
func NameKey(name string) string { return "name:" + strings.ToLower(name) }

// PlaceKey files the cards that have an open work session in a worktree.
func PlaceKey(place string) string { return "place:" + place }

// WorkKey files the card of an open work session.
func WorkKey(work string) string { return "work:" + work }

// CreatedKey files a card under who made it and what it says, to know a retry by.
func CreatedKey(actor, revision string) string { return RetryKey(digest.Of([]string{actor, revision})) }

func labelKey(label string) string { return "label:" + strings.ToLower(label) }

func dependentKey(card string) string { return "needs:" + card }

func cardEntry(c card.Card) entry {
	content := c.Content()
	revision := content.Revision()
	e := entry{
		card: c.ID, live: !c.IsRetired(), revision: fmt.Sprint(revision, c.IsRetired()),
		keys:    []string{NameKey(c.Callsign()), CreatedKey(c.Created.Actor, revision)},
		found:   cardFound(c, content),
		waiting: cardWaiting(c),
		listing: listingOf(c),
	}
	e.keys = append(e.keys, scopeKeys(content.Paths)...)
	for _, alias := range content.Aliases {
		e.keys = append(e.keys, NameKey(alias))
	}
	for _, label := range content.Labels {
		e.keys = append(e.keys, labelKey(label))
	}
	for _, dep := range content.DependsOn {
		e.keys = append(e.keys, dependentKey(dep))
	}
	if c.Node().Open() {
		for _, check := range content.Checks {
			e.keys = append(e.keys, CommandKey(check))
		}
	}
	for _, s := range c.Sessions {
		e.keys = append(e.keys, PlaceKey(s.Place), WorkKey(s.Work))
	}
	return e
}

func cardFound(c card.Card, content card.Content) found {
	parts := slices.Concat(
		[]string{content.Purpose, content.WhyNow}, content.Acceptance, content.Constraints,
		[]string{content.Integration, content.Tier, c.Retired.Reason},
	)
	for _, reply := range c.Replies {
		parts = append(parts, reply.Reason)
	}
	for _, key := range slices.Sorted(maps.Keys(content.Extra)) {
		parts = append(parts, key+": "+content.Extra[key])
	}
	labels := slices.Concat(content.Paths, content.Checks, content.Labels, content.Aliases, []string{c.Callsign()})
	return found{kind: "card", title: content.Title, body: text.Join("\n", parts...), labels: text.Join("\n", labels...)}
}

func cardWaiting(c card.Card) []Waiting {
	var waiting []Waiting
	title := text.Line(c.Title.Value(), 200)
	for _, conflict := range c.Conflicts() {
		waiting = append(waiting, Waiting{
			Kind: WaitConflict, Field: conflict.Field, Hint: c.Settle(conflict.Field),
			Text: fmt.Sprintf("%s is in conflict: %s", conflict.Field, session.Sides(conflict)),
		})
	}
	if overlap := c.Overlap(); overlap != card.NoOverlap {
		waiting = append(waiting, Waiting{Kind: WaitConflict, Field: string(overlap), Text: title + ": " + c.DescribeOverlap(), Hint: c.SettleOverlap()})
	}
	accept := "dipper card accept " + c.Callsign()
	switch {
	case c.IsRetired():
	case c.BlockedByHandoff():
		waiting = append(waiting, Waiting{
			Kind: WaitBlocked, Text: text.Join(": ", title, c.LastStatus.Reason), Hint: "dipper card status " + c.Callsign() + " planned --reason TEXT",
		})
	case c.Drifted():
		judged := "marked " + string(c.Status())
		if c.IsAccepted() {
			judged = "accepted"
		}
		waiting = append(waiting, Waiting{Kind: WaitChanged, Text: title + " (its contract changed after it was " + judged + ")", Hint: accept})
	case c.Status() == card.Review:
		waiting = append(waiting, Waiting{Kind: WaitReview, Text: title + " " + c.ProofSummary(), Hint: accept})
	case c.Status() == card.Done && !c.IsAccepted() && !c.LastStatus.Imported:
		waiting = append(waiting, Waiting{Kind: WaitDone, Text: title + " " + c.ProofSummary(), Hint: accept})
	}
	return append(waiting, checksSetAside(c)...)
}

// checksSetAside tells of the ways in which a card has got round its checks.
func checksSetAside(c card.Card) []Waiting {
	var waiting []Waiting
	show := "dipper card show " + c.Callsign()
	for _, w := range c.Waivers {
		waiting = append(waiting, Waiting{Kind: WaitWaived, Text: w.String(), Hint: show, Settled: c.IsAccepted() || c.IsRetired()})
	}
	for _, d := range c.DroppedChecks {
		if !d.Accepted && !c.IsRetired() {
			waiting = append(waiting, Waiting{Kind: WaitChecks, Text: d.String(), Hint: show})
		}
	}
	return waiting
}

// Named returns up to limit cards that answer to name: those whose id, callsign
// or alias it is, or if there are none, those for which it is the start of one.
func (v *View) Named(name string, limit int) []card.Card {
	name = strings.ToLower(name)
	if c, ok := Cards().Get(v, name); ok {
		return []card.Card{c}
	}
	key := NameKey(name)
	if exact := Cards().Keyed(v, key, Page{Limit: limit}); len(exact) > 0 {
		return exact
	}
	return Cards().states(v, `SELECT state FROM subjects WHERE sid IN (
		SELECT sid FROM keys WHERE key >= ? AND key < ? UNION ALL SELECT sid FROM cards WHERE id >= ? AND id < ?
	) ORDER BY clock, id LIMIT ?`, key, key+lastRune, name, name+lastRune, limit)
}

// A CardFilter selects cards. Its zero value selects all that are not retired.
type CardFilter struct {
	Status card.Status
	Ready  bool
	// Unfinished leaves out cards that are done.
	Unfinished bool
	// Retired adds retired cards.
	Retired bool
	// Labels must all be on a card.
	Labels []string
	// Family and Tranche are ids.
	Family, Tranche string
	// ByAge lists the cards as they were made, not in order of work.
	ByAge bool
}

func (f CardFilter) from() (string, []any) {
	var w where
	var stages []string
	for _, s := range f.stages() {
		stages = append(stages, strconv.Itoa(int(s)))
	}
	w.and("stage IN (" + strings.Join(stages, ",") + ")")
	table := "cards INDEXED BY cards_in_order"
	if f.Family != "" {
		table = "cards INDEXED BY cards_of_family"
		w.and("family = ?", f.Family)
	}
	if f.Tranche != "" {
		table = "cards INDEXED BY cards_of_tranche"
		w.and("tranche = ? AND tranche != ''", f.Tranche) // The index is partial.
	}
	for _, label := range f.Labels {
		w.and("sid IN (SELECT sid FROM keys WHERE key = ?)", labelKey(label))
	}
	return table + w.sql(), w.args
}

// A Listed is a card with what follows from the cards around it.
type Listed struct {
	card.Card
	Ready  bool
	Family string
}

// ListCards returns a page of the cards that f selects: work under way, then
// what is ready, planned, blocked since its import, done and retired; within
// each, by the queue, then priority, then age.
func (v *View) ListCards(f CardFilter, page Page) []Listed {
	order := workOrder
	if f.ByAge {
		order = "clock, id"
	}
	from, args := f.from()
	return v.listed(from+" ORDER BY "+order+page.sql(), args...)
}

// workOrder is the columns by which cards are in order of work.
const workOrder = "stage, place, priority, clock, id"

// CountCards returns how many cards f selects.
func (v *View) CountCards(f CardFilter) (n int) {
	if len(f.Labels) > 0 || f.Family != "" || f.Tranche != "" {
		from, args := f.from()
		return v.count(from, args...)
	}
	for _, s := range f.stages() {
		n += int(v.meta.stages[s])
	}
	return n
}

// Card returns the card with this id, or zero and false.
func (v *View) Card(id string) (Listed, bool) {
	return first(v.listed("cards WHERE id = ?", id))
}

func (v *View) listed(from string, args ...any) []Listed {
	type place struct {
		sid    int64
		stage  stage
		family string
	}
	var places []place
	for scan := range v.rows("SELECT sid, stage, family FROM "+from, args...) {
		var p place
		if scan(&p.sid, &p.stage, &p.family) {
			places = append(places, p)
		}
	}
	list := make([]Listed, len(places))
	for i, p := range places {
		list[i].Ready, list[i].Family = p.stage == stageReady, p.family
		v.row("SELECT state FROM subjects WHERE sid = ?", p.sid)(stateOf(&list[i].Card))
	}
	return list
}
