package importers

import (
	"encoding/base64"
	"slices"
	"sort"
	"strconv"
	"strings"
	"time"

	"github.com/zeebo/blake3"

	"github.com/dipper/dipper/internal/rules/card"
)

// facts is a set of short digests, one for each value that a source gave a
// field, in order and joined. It says whether a value came from the source,
// without holding the value.
type facts string

// factSize is the length of a digest: 48 bits, in base 64.
const factSize = 8

func fact(field, value string) string {
	sum := blake3.Sum256([]byte(field + "\x00" + value))
	return base64.RawURLEncoding.EncodeToString(sum[:factSize*6/8])
}

func factsOf(digests []string) facts {
	slices.Sort(digests)
	return facts(strings.Join(slices.Compact(digests), ""))
}

func (f facts) has(field, value string) bool {
	want := fact(field, value)
	_, found := sort.Find(len(f)/factSize, func(i int) int { return strings.Compare(want, string(f[i*factSize:][:factSize])) })
	return found
}

// A field is one of those of a card that both a source and a person may change.
type field[T any] struct {
	name  string
	value *T
}

func singleFields(c *card.Content) [3]field[string] {
	return [...]field[string]{{"parent", &c.Parent}, {"purpose", &c.Purpose}, {"title", &c.Title}}
}

func listFields(c *card.Content) [5]field[[]string] {
	return [...]field[[]string]{{"acceptance", &c.Acceptance}, {"dependsOn", &c.DependsOn}, {"labels", &c.Labels}, {"paths", &c.Paths}, {"aliases", &c.Aliases}}
}

// deferralFact writes the end of a deferral as a fact's value, which is empty for none.
func deferralFact(until time.Time) string {
	if until.IsZero() {
		return ""
	}
	return until.UTC().Format(time.RFC3339)
}

// cardFacts returns the facts of a record that becomes a card.
func (r *record) cardFacts() facts {
	all := append(make([]string, 0, 24),
		fact("priority", strconv.Itoa(r.content.Priority)), fact("status", string(r.status)), fact("retired", strconv.FormatBool(r.retired != "")))
	if until := deferralFact(r.deferredUntil); until != "" {
		all = append(all, fact("deferral", until))
	}
	for _, f := range singleFields(&r.content) {
		all = append(all, fact(f.name, *f.value))
	}
	for _, f := range listFields(&r.content) {
		for _, value := range *f.value {
			all = append(all, fact(f.name, value))
		}
	}
	return factsOf(all)
}
