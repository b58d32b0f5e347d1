package importers

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dipper/dipper/internal/base/secret"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/ledger"
	"github.com/dipper/dipper/internal/rules/note"
)

// A decision is what is particular to a Beads issue of that type. It is read as
// a task. Whether it stays one depends on the other issues and on the project.
type decision struct {
	// wasNote is true if Dipper exported it from a note. It is then settled, though open.
	wasNote bool
	// ended says why it no longer holds, or is empty.
	ended string
}

// closeReason returns what was said when the issue was closed.
func (r *record) closeReason() string {
	for _, m := range r.remarks {
		if m.Slot == "closed" {
			return strings.TrimPrefix(m.Text, "Closed: ")
		}
	}
	return ""
}

// endDecisions finds the decisions that no longer hold. Beads users close a
// decision both when it is made and when it gives way, so it takes a reason that
// says the latter, or a "supersedes" link. They draw that link in both directions.
func (s *Source) endDecisions() {
	var all []*record
	byKey := map[string]*record{}
	for _, r := range s.records {
		if r.decision == nil {
			continue
		}
		all, byKey[r.key] = append(all, r), r
		r.decision.ended = r.retired
		reason := strings.ToLower(r.closeReason())
		gaveWay := slices.ContainsFunc([]string{"supersede", "retracted", "replaced", "reversed", "obsolete"},
			func(word string) bool { return strings.HasPrefix(reason, word) })
		if r.status == card.Done && gaveWay {
			r.decision.ended = said("closed in Beads: " + r.closeReason())
		}
	}
	for _, newer := range all {
		older := byKey[strings.ToLower(newer.content.Extra["supersedes"])]
		if older == nil {
			continue
		}
		if newer.created.Time.Before(older.created.Time) {
			newer, older = older, newer
		}
		if older.status == card.Done && older.decision.ended == "" {
			older.decision.ended = said("superseded in Beads by " + newer.id)
			older.version = derive(older.version, older.decision.ended)[:16]
		}
	}
}

// shapeDecisions makes a note of each decision that need not be a card. It needs
// a card while it is open, if other issues wait for it or are part of it, and if
// it has had one.
func (p *planner) shapeDecisions(items []*item) {
	if !slices.ContainsFunc(items, func(it *item) bool { return it.decision != nil }) {
		return
	}
	linked := map[string]bool{}
	for _, it := range items {
		linked[it.content.Parent] = true
		for _, key := range it.content.DependsOn {
			linked[key] = true
		}
	}
	graph := p.project.Graph()
	for _, it := range items {
		if it.decision == nil {
			continue
		}
		if graph.Node(it.subject).Status != "" {
			// A mark with no facts is from a version of Dipper that makes a note of
			// every decision. It read the same issue, and no later one.
			it.stale = it.stale && (it.was.Facts != "" || it.changed.Before(it.was.Changed))
			continue
		}
		needsCard := linked[it.key] || it.isOpen() && !it.decision.wasNote
		// An older version writes nothing, so it would leave links to a card that is not there.
		if !needsCard || it.stale {
			it.becomeNote()
		}
	}
}

// becomeNote turns a decision into a note that holds all of its issue.
func (r *record) becomeNote() {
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
	// A key and its value, each harmless alone, can be a secret together.
	whole, _ := secret.Mask(text.Join("\n", append(parts, "("+strings.Join(facts, "; ")+")")...))
	r.shape, r.noteKind, r.remarks, r.retired = asNote, note.Decision, nil, r.decision.ended
	*c = card.Content{Purpose: whole, Parent: cmp.Or(c.Parent, strings.ToLower(c.Extra["related"]))}
}

// writeOutcome keeps the note of a decision that is a card. It has one only while
// it is settled and holds, and that note takes the place of any that stood for the whole issue.
func (p *planner) writeOutcome(it *item, mark *ledger.Mark) {
	var current []string
	if (it.status == card.Done || it.decision.wasNote) && it.decision.ended == "" {
		// With its time, a decision that is made again in the same words is a new note.
		source := it.content.Aliases[0] + " in Beads"
		if !it.moved.Time.IsZero() {
			source += ", " + it.moved.Time.Format(time.RFC3339)
		}
		outcome := text.Join("\n", it.content.Title, it.closeReason(), "("+source+")")
		current = p.writeText(it, mark, note.Note{Kind: note.Decision, Card: it.subject}, remark{ledger.WholeText, outcome, it.moved})
	}
	reason := cmp.Or(it.decision.ended, "its issue in Beads is the card "+card.Callsign(it.subject))
	for page, slot := 1, ledger.WholeText; mark.Notes[slot] != ""; page++ {
		old, exists := p.project.Note(mark.Notes[slot])
		if exists && old.Live() && !slices.Contains(current, old.ID) {
			p.addAs(it, it.moved, old.Draft(note.Retracted{Reason: reason}), false)
		}
		slot = ledger.WholeText + "/" + strconv.Itoa(page+1)
	}
}
