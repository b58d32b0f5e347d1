package importers

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/note"
)

// makeDecision turns an issue into a note that holds all of it. Beads users
// close a decision both when it is made and when it gives way, so only a reason
// that says the latter retracts it.
func (r *record) makeDecision(closeReason string) {
	c := &r.content
	parts := []string{c.Title, c.Purpose}
	if len(c.Purpose) > len(c.Title) && strings.HasPrefix(strings.TrimPrefix(c.Purpose, "## Decision\n\n"), strings.TrimSuffix(c.Title, text.Ellipsis)) {
		parts = parts[1:]
	}
	parts = append(parts, c.Acceptance...)
	for _, m := range r.remarks {
		parts = append(parts, text.Join(": ", m.Actor, m.Text))
	}
	facts := []string{r.id + " in Beads"}
	r.keep("labels", strings.Join(c.Labels, ", "))
	r.keep("depends on", strings.Join(c.DependsOn, ", "))
	r.keep("parent", c.Parent)
	for _, key := range slices.Sorted(maps.Keys(c.Extra)) {
		if key != "issue_type" && key != "updated_at" {
			facts = append(facts, key+": "+c.Extra[key])
		}
	}
	if reason := strings.ToLower(closeReason); r.status == card.Done && slices.ContainsFunc(
		[]string{"supersede", "retracted", "replaced", "reversed", "obsolete"}, func(w string) bool { return strings.HasPrefix(reason, w) }) {
		r.retired = "closed in Beads: " + closeReason
	}
	r.shape, r.noteKind, r.remarks = asNote, note.Decision, nil
	*c = card.Content{
		Purpose: text.Join("\n", append(parts, "("+strings.Join(facts, "; ")+")")...),
		Parent:  cmp.Or(c.Parent, strings.ToLower(c.Extra["related"])), Extra: map[string]string{"supersedes": c.Extra["supersedes"]},
	}
}

// supersedeDecisions retracts the older of two decisions that a "supersedes" link
// joins, if it is closed. Beads users draw that link in both directions.
func (s *Source) supersedeDecisions() {
	decisions := map[string]*record{}
	for _, r := range s.records {
		if r.noteKind == note.Decision {
			decisions[r.key] = r
		}
	}
	for _, r := range s.records {
		other := decisions[strings.ToLower(r.content.Extra["supersedes"])]
		if r.noteKind != note.Decision || other == nil {
			continue
		}
		if r.created.Time.Before(other.created.Time) {
			r, other = other, r
		}
		if other.status == card.Done {
			other.retired = cmp.Or(other.retired, "superseded in Beads by "+r.id)
		}
	}
}
