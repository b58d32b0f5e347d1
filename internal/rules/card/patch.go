package card

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/rules/event"
)

// A Patch is a card's keys as a caller writes them: a JSON merge patch. A key
// that is left out stays as it is, and an empty value, as null is read, clears it.
type Patch struct {
	Title       *string   `json:"title,omitempty" null:"\"\"" limit:"title" jsonschema:"the outcome, in a line"`
	Purpose     *string   `json:"purpose,omitempty" null:"\"\""`
	WhyNow      *string   `json:"whyNow,omitempty" null:"\"\""`
	Constraints *[]string `json:"constraints,omitempty" null:"[]" jsonschema:"what must not break; children inherit these"`
	Acceptance  *[]string `json:"acceptance,omitempty" null:"[]" jsonschema:"how to tell that it is done"`
	Parent      *string   `json:"parent,omitempty" null:"\"\""`
	DependsOn   *[]string `json:"dependsOn,omitempty" null:"[]"`
	Paths       *[]string `json:"paths,omitempty" null:"[]" jsonschema:"files, folders and globs, from the top of the checkout"`
	Checks      *[]string `json:"checks,omitempty" null:"[]" jsonschema:"commands that prove it"`
	Tier        *string   `json:"tier,omitempty" null:"\"\"" jsonschema:"how capable an executor it needs"`
	Integration *string   `json:"integration,omitempty" null:"\"\"" jsonschema:"what it must bring together from its children"`
	Priority    *int      `json:"priority,omitempty" null:"2" jsonschema:"0, the highest, to 4" prefix:"P"`
	Labels      *[]string `json:"labels,omitempty" null:"[]"`
	Sources     *[]string `json:"sources,omitempty" null:"[]" jsonschema:"Library documents"`
	// SourceRoles is merged by document. A nil role clears it, and one under "*" clears all.
	SourceRoles map[string]*SourceRole `json:"sourceRoles,omitempty" null:"{\"*\":null}"`
}

// Blank is the content that a new card's patch starts from.
func Blank() Content { return Content{Priority: DefaultPriority} }

// Onto returns c as the patch leaves it.
func (p Patch) Onto(c Content) Content {
	f := forms{card: &Card{}, content: c, patch: p}
	for _, field := range f.fields() {
		field.overwrite()
	}
	c = f.content
	if p.Sources != nil {
		c.Sources = event.Distinct(lists.Map(c.Sources, strings.ToLower))
	}
	c.SourceRoles = p.mergeRoles(c)
	return c
}

// mergeRoles returns the roles that c's sources have after the patch.
func (p Patch) mergeRoles(c Content) map[string]SourceRole {
	roles := map[string]SourceRole{}
	if _, clearAll := p.SourceRoles["*"]; !clearAll {
		for _, name := range c.Sources {
			if role, ok := c.SourceRoles[name]; ok {
				roles[name] = role
			}
		}
	}
	for name, r := range p.SourceRoles {
		name = strings.ToLower(name)
		if r == nil {
			delete(roles, name)
		} else {
			roles[name] = SourceRole{cmp.Or(r.Role, roles[name].Role, Required), cmp.Or(r.Why, roles[name].Why)}
		}
	}
	return roles
}

// Edit returns the change that gives c the content want, which came of p. A
// field in conflict that p mentions is written even if it keeps the value
// shown, since that is how a conflict is settled.
func (c Card) Edit(p Patch, want Content) Updated {
	u := c.compare(p, want)
	// The author's label has no key of its own in a patch, so any edit settles it, even an empty one.
	if c.ManifestRevision.Conflicted() {
		u.ManifestRevision = &want.ManifestRevision
	}
	for name := range p.SourceRoles {
		name = strings.ToLower(name)
		if c.SourceRoles[name].Conflicted() {
			if u.SourceRoles == nil {
				u.SourceRoles = map[string]SourceRole{}
			}
			u.SourceRoles[name] = want.SourceRoles[name]
		}
	}
	return u
}

// Problems lists what keeps c from being stored, apart from its links to other cards.
func (c Content) Problems() []string {
	var problems []string
	if strings.TrimSpace(c.Title) == "" {
		problems = append(problems, "title is missing")
	}
	if c.Priority < 0 || c.Priority > LowestPriority {
		problems = append(problems, fmt.Sprintf("priority is %d; it runs from 0, the highest, to %d", c.Priority, LowestPriority))
	}
	texts := map[string][]string{"constraints": c.Constraints, "acceptance": c.Acceptance, "checks": c.Checks, "labels": c.Labels}
	for _, field := range slices.Sorted(maps.Keys(texts)) {
		if slices.ContainsFunc(texts[field], func(s string) bool { return strings.TrimSpace(s) == "" }) {
			problems = append(problems, field+" has an empty entry")
		}
	}
	for _, name := range slices.Sorted(maps.Keys(c.SourceRoles)) {
		if !slices.Contains(c.Sources, name) {
			problems = append(problems, fmt.Sprintf("sourceRoles names %q, which is not among the card's sources", name))
		}
		if r := c.SourceRoles[name]; r.Role == Required && strings.TrimSpace(r.Why) == "" {
			problems = append(problems, fmt.Sprintf("sourceRoles marks %q required without saying why", name))
		}
	}
	return problems
}

// ParsePriority reads a priority as it is typed or as lists show it: 1 or P1.
// Its range is checked with the rest of the card.
func ParsePriority(s string) (int, error) {
	n, err := strconv.Atoi(strings.TrimPrefix(strings.ToUpper(strings.TrimSpace(s)), "P"))
	if err != nil {
		return 0, fmt.Errorf("a priority is a number from 0, the highest, to %d", LowestPriority)
	}
	return n, nil
}
