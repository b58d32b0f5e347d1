package importers

import (
	"encoding/base64"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/zeebo/blake3"

	"github.com/dipper/dipper/internal/cards"
)

// facts is a set of short digests, one for each value that a source gave a
// field. It says whether a value came from the source, without holding the value.
type facts map[string]bool

// factSize is the length of a digest: 48 bits, in base 64.
const factSize = 8

func fact(field, value string) string {
	sum := blake3.Sum256([]byte(field + "\x00" + value))
	return base64.RawURLEncoding.EncodeToString(sum[:factSize*6/8])
}

func parseFacts(s string) facts {
	f := facts{}
	for ; len(s) >= factSize; s = s[factSize:] {
		f[s[:factSize]] = true
	}
	return f
}

func (f facts) String() string { return strings.Join(slices.Sorted(maps.Keys(f)), "") }

func (f facts) has(field, value string) bool { return f[fact(field, value)] }

// merged lists the fields of a card that both a source and a person may change.
func merged(c *cards.Content) (single map[string]*string, lists map[string]*[]string) {
	return map[string]*string{"title": &c.Title, "purpose": &c.Purpose, "parent": &c.Parent},
		map[string]*[]string{"acceptance": &c.Acceptance, "dependsOn": &c.DependsOn, "labels": &c.Labels, "paths": &c.Paths, "aliases": &c.Aliases}
}

func (it *item) facts() facts {
	f := facts{
		fact("priority", strconv.Itoa(it.content.Priority)):   true,
		fact("status", string(it.status)):                     true,
		fact("retired", strconv.FormatBool(it.retired != "")): true,
	}
	single, lists := merged(&it.content)
	for field, value := range single {
		f[fact(field, *value)] = true
	}
	for field, values := range lists {
		for _, value := range *values {
			f[fact(field, value)] = true
		}
	}
	return f
}

// takes reports whether a field should get the source's value: the source has
// changed it, and nobody here has. If both have, the local value stays.
func (p *planner) takes(it *item, base facts, field, here, there string) bool {
	if here == there || base.has(field, there) {
		return false
	}
	if !base.has(field, here) {
		p.warn(it, warnLocal, "its %s changed both here and in the source; it stays as it is here, and the source has %q", field, p.show(field, there))
		return false
	}
	return true
}

func (p *planner) show(field, value string) string {
	if field == "parent" && value != "" {
		return cards.Callsign(value)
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
		moving, it.want = append(moving, it), it.content
		if len(p.ledger.Marks) == 0 {
			continue
		}
		var exists bool
		if it.card, exists = p.project.Card(it.subject); exists {
			it.want = p.mergeContent(it)
		}
	}
	if len(p.ledger.Marks) > 0 || slices.ContainsFunc(items, func(it *item) bool { return it.native }) {
		p.untangle(p.project.Graph(), moving, func(it *item) *cards.Content { return &it.want })
	}
}

func (p *planner) mergeContent(it *item) cards.Content {
	base, want := parseFacts(it.was.Facts), it.card.Content()
	single, lists := merged(&want)
	sourceSingle, sourceLists := merged(&it.content)
	for _, field := range slices.Sorted(maps.Keys(single)) {
		if p.takes(it, base, field, *single[field], *sourceSingle[field]) {
			*single[field] = *sourceSingle[field]
		}
	}
	if p.takes(it, base, "priority", strconv.Itoa(want.Priority), strconv.Itoa(it.content.Priority)) {
		want.Priority = it.content.Priority
	}
	for field, here := range lists {
		*here = mergeList(*here, *sourceLists[field], func(value string) bool { return base.has(field, value) })
	}
	return want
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
			all, changed = append(all, value), changed || !present[value]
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
