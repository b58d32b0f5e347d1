package importers

import (
	"slices"
	"strconv"

	"github.com/dipper/dipper/internal/rules/card"
)

// takes reports whether a field should get the source's value: the source has
// changed it, and nobody here has. If both have, the local value stays.
func (p *planner) takes(it *item, field, here, there string) bool {
	base := facts(it.was.Facts)
	if here == there || base.has(field, there) {
		return false
	}
	if !base.has(field, here) {
		p.warn(it, warnLocal, "its %s changed both here and in the source; it stays as it is here, and the source has %q", field, p.show(field, there))
		return false
	}
	return true
}

// takesDeferral is takes for a deferral. Having none is no fact, so that only
// the marks of deferred cards have to hold one.
func (p *planner) takesDeferral(it *item, c card.Card) bool {
	base := facts(it.was.Facts)
	here, there := deferralFact(c.Deferral.Value().Until), deferralFact(it.deferredUntil)
	switch {
	case there == "":
		return here != "" && base.has("deferral", here)
	case here == "":
		return !base.has("deferral", there)
	}
	return p.takes(it, "deferral", here, there)
}

func (p *planner) show(field, value string) string {
	if field == "parent" && value != "" {
		return card.Callsign(value)
	}
	return value
}

// merge works out the content that each card will have.
func (p *planner) merge(items []*item) {
	var moving []*item
	for _, it := range items {
		if it.shape != asCard || !it.moves() {
			continue
		}
		moving, it.want = append(moving, it), &it.content
		if len(p.ledger.Marks) == 0 {
			continue
		}
		if c, exists := p.project.Card(it.subject); exists {
			it.card = &c
			it.want = p.mergeContent(it)
		}
	}
	if len(p.ledger.Marks) > 0 || slices.ContainsFunc(items, func(it *item) bool { return it.native }) {
		p.untangle(p.project.Graph(), moving, func(it *item) *card.Content { return it.want })
	}
}

func (p *planner) mergeContent(it *item) *card.Content {
	want := it.card.Content()
	for i, here := range singleFields(&want) {
		if there := *singleFields(&it.content)[i].value; p.takes(it, here.name, *here.value, there) {
			*here.value = there
		}
	}
	if p.takes(it, "priority", strconv.Itoa(want.Priority), strconv.Itoa(it.content.Priority)) {
		want.Priority = it.content.Priority
	}
	for i, here := range listFields(&want) {
		had := func(value string) bool { return facts(it.was.Facts).has(here.name, value) }
		*here.value = mergeList(*here.value, *listFields(&it.content)[i].value, had)
	}
	return &want
}

// mergeList returns the source's members in its order, less those removed here,
// and then those added here. had reports what the source had before.
func mergeList(here, there []string, had func(string) bool) []string {
	present := map[string]bool{}
	for _, value := range here {
		present[value] = true
	}
	var all []string
	changed := false
	for _, value := range there {
		if present[value] || !had(value) {
			all = append(all, value)
			changed = changed || !present[value]
		}
		delete(present, value)
	}
	for _, value := range here {
		if present[value] && !had(value) {
			all = append(all, value)
		}
	}
	if !changed && len(all) == len(here) {
		return here // An order that was chosen here stays.
	}
	return all
}
