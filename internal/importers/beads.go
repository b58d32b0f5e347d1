package importers

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/cards"
	"github.com/dipper/dipper/internal/input"
	"github.com/dipper/dipper/internal/memory/event"
	"github.com/dipper/dipper/internal/memory/notes"
	"github.com/dipper/dipper/internal/text"
)

// readBeads reads the JSON Lines of `bd export`, the same spread over lines as
// jq prints it, or the list of `bd list --json`.
func (s *Source) readBeads(file string, data []byte) error {
	defer s.supersedeDecisions()
	if bytes.HasPrefix(bytes.TrimSpace(data), []byte("[")) {
		all, err := parseDocument(file, data)
		lines := lineCounter{data: data}
		for _, v := range all.parts {
			s.addBead(at(file, lines.at(v.offset)), v)
		}
		return err
	}

	var spread []byte
	first := 0
	finish := func(text []byte) {
		v, err := value{}, input.Legible(text, first)
		if err == nil {
			v, err = parseJSON(text, first)
		}
		if spread = nil; err != nil {
			s.refuse(at(file, first), err)
			return
		}
		s.addBead(at(file, first), v)
	}
	for n, line := range jsonLines(data) {
		if spread != nil && line[0] == '{' {
			finish(spread)
		}
		switch {
		case spread != nil:
			if spread = append(append(spread, '\n'), line...); line[0] == '}' {
				finish(spread)
			}
		case isConflictMarker(line):
			s.refuse(at(file, n), errConflict)
		case line[0] == '#' || bytes.HasPrefix(line, []byte("//")):
		case string(bytes.TrimSpace(line)) == "{":
			spread, first = []byte("{"), n
		default:
			first = n
			finish(line)
		}
	}
	if spread != nil {
		finish(spread)
	}
	return nil
}

func (s *Source) addBead(place string, v value) {
	kind, id := text.Squash(v.take("_type").String()), v.get("id")
	switch {
	case v.form != object:
		s.refuse(place, errors.New("this is no JSON object"))
	case kind == "memory":
		s.addMemory(place, v)
	case kind != "" && kind != "issue":
		s.skipped = append(s.skipped, Skipped{said(id.String()), said(place), said(fmt.Sprintf("a record of _type %q is neither an issue nor a memory", kind))})
	case id.form != scalar || id.String() == "":
		s.refuse(place, errors.New("the issue has no id"))
	case v.find("title") < 0 && v.find("status") < 0:
		s.refuse(place, errors.New("this is no issue: it has neither a title nor a status"))
	default:
		s.addIssue(place, v)
	}
}

func (s *Source) addMemory(place string, v value) {
	key, body := v.take("key").String(), v.take("value").String()
	if body == "" {
		s.refuse(place, errors.New("the memory has no value"))
		return
	}
	r := &record{shape: asNote, noteKind: notes.Observation, id: key, key: "memory/" + cmp.Or(key, body), place: place}
	r.home = v.take("dipper_project").String()
	// Beads makes the key from the text unless it is given one.
	if strings.HasPrefix(text.Slug(body), key) {
		key = ""
	}
	r.content.Purpose = text.Join("\n", text.Join(": ", key, body), v.String())
	s.records = append(s.records, r)
}

func (s *Source) addIssue(place string, v value) {
	id := v.take("id").String()
	r := newTask(id, strings.ToLower(id), place)
	s.records = append(s.records, r)
	r.home, r.origin = v.get("metadata").get("dipper_project").String(), v.get("metadata").get("dipper_id").String()
	r.content.Title, r.content.Purpose = v.take("title").String(), v.take("description").String()
	r.content.Labels = v.take("labels").texts()
	r.addCriteria(strings.Join(v.take("acceptance_criteria").texts(), "\n"))
	s.readPriority(r, v.take("priority").String())
	s.readStatus(r, v.take("status").String())
	for _, flag := range []string{"ephemeral", "wisp", "is_template", "pinned"} {
		if r.status == cards.Planned && slices.Contains([]string{"true", "1"}, v.get(flag).String()) {
			r.status, r.reason = cards.Blocked, "marked "+flag+" in Beads, so not work to pick up"
		}
	}

	r.created = event.Stamp{Actor: cmp.Or(v.take("created_by").String(), v.get("owner").String()), Time: s.readTime(r, v.take("created_at"))}
	r.changed = s.keepTime(r, v.take("updated_at"))
	ended := cmp.Or(s.keepTime(r, v.take("deleted_at")), s.keepTime(r, v.take("closed_at")))
	started := s.keepTime(r, v.take("started_at"))
	r.moved.Time = cmp.Or(ended, started)
	if r.retired != "" {
		r.retired, r.moved.Actor = text.Join(": ", r.retired, v.take("delete_reason").String()), v.take("deleted_by").String()
	}

	r.remark("Design", v.take("design").String(), event.Stamp{})
	r.remark("Notes", v.take("notes").String(), event.Stamp{})
	for _, c := range v.take("comments").items() {
		by := event.Stamp{Actor: c.take("author").String(), Time: s.readTime(r, c.take("created_at"))}
		c.take("id")
		c.take("issue_id")
		r.comment(text.Join("\n", c.take("text").String(), c.String()), by)
	}
	closeReason := v.take("close_reason").String()
	if reason, ok := strings.CutPrefix(closeReason, "Retired: "); ok && r.origin != "" && r.status == cards.Done {
		r.status, r.retired = cards.Planned, reason // Dipper's own export says it so.
	} else {
		r.remark("Closed", closeReason, event.Stamp{Time: ended})
	}
	for _, link := range v.take("dependencies").items() {
		s.addLink(r, link)
	}
	// Only `bd list --json` has this key, which repeats a link.
	if parent := v.take("parent").String(); r.content.Parent == "" {
		r.content.Parent = strings.ToLower(parent)
	}

	// These follow from the rest, and change when other issues do.
	for _, derived := range []string{"dependency_count", "dependent_count", "comment_count", "content_hash"} {
		v.take(derived)
	}
	if v.get("metadata").String() == "{}" {
		v.take("metadata")
	}
	r.keepRest(v)
	if slices.Contains([]string{"decision", "dec", "adr"}, text.Squash(v.get("issue_type").String())) {
		r.makeDecision(closeReason)
	}
}

func (s *Source) addLink(r *record, link value) {
	target := cmp.Or(link.get("depends_on_id").String(), link.get("id").String(), strings.TrimSpace(link.scalar))
	kind := cmp.Or(link.get("type").String(), link.get("dependency_type").String(), "blocks")
	if t, ok := parseTime(link.get("created_at").String()); ok {
		s.saw(t)
	}
	switch owner := link.get("issue_id").String(); {
	case target == "" || owner != "" && !strings.EqualFold(owner, r.id):
		r.keep("dependencies", link.String())
		s.warn(r, warnValue, "a dependency does not lead from this issue to another; it is kept as text")
	case text.Squash(kind) == "parentchild" && (r.content.Parent == "" || r.content.Parent == strings.ToLower(target)):
		r.content.Parent = strings.ToLower(target)
	case text.Squash(kind) == "parentchild":
		r.keep("other parents", target)
		s.warn(r, warnValue, "a card has one parent, so its further parent %s is kept as text", target)
	case slices.Contains([]string{"blocks", "conditionalblocks", "waitsfor"}, text.Squash(kind)):
		r.content.DependsOn = append(r.content.DependsOn, strings.ToLower(target))
	default:
		r.keep(kind, target)
	}
}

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
	if reason := strings.ToLower(closeReason); r.status == cards.Done && slices.ContainsFunc(
		[]string{"supersede", "retracted", "replaced", "reversed", "obsolete"}, func(w string) bool { return strings.HasPrefix(reason, w) }) {
		r.retired = "closed in Beads: " + closeReason
	}
	r.shape, r.noteKind, r.remarks = asNote, notes.Decision, nil
	*c = cards.Content{
		Purpose: text.Join("\n", append(parts, "("+strings.Join(facts, "; ")+")")...),
		Parent:  cmp.Or(c.Parent, strings.ToLower(c.Extra["related"])), Extra: map[string]string{"supersedes": c.Extra["supersedes"]},
	}
}

// supersedeDecisions retracts the older of two decisions that a "supersedes" link
// joins, if it is closed. Beads users draw that link in both directions.
func (s *Source) supersedeDecisions() {
	decisions := map[string]*record{}
	for _, r := range s.records {
		if r.noteKind == notes.Decision {
			decisions[r.key] = r
		}
	}
	for _, r := range s.records {
		other := decisions[strings.ToLower(r.content.Extra["supersedes"])]
		if r.noteKind != notes.Decision || other == nil {
			continue
		}
		if r.created.Time.Before(other.created.Time) {
			r, other = other, r
		}
		if other.status == cards.Done {
			other.retired = cmp.Or(other.retired, "superseded in Beads by "+r.id)
		}
	}
}
