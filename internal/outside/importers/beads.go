package importers

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/rules/note"
)

// readBeads reads the JSON Lines of `bd export`, the same spread over lines as
// jq prints it, or the list of `bd list --json`.
func (s *Source) readBeads(file string, data []byte) error {
	if bytes.HasPrefix(bytes.TrimSpace(data), []byte("[")) {
		all, err := parseDocument(file, data)
		lines := lineCounter{data: data}
		for _, v := range all.parts {
			s.addBead(at(file, lines.at(v.offset)), v)
		}
		return err
	}
	pieces := jsonObjects(data)
	s.gather(len(pieces), func(part *Source, i int) {
		place := at(file, pieces[i].line)
		switch v, err := parseJSON(pieces[i].text, pieces[i].line); {
		case isConflictMarker(pieces[i].text):
			part.refuse(place, errConflict)
		case err != nil:
			part.refuse(place, err)
		default:
			part.addBead(place, v)
		}
	})
	return nil
}

func (s *Source) addBead(place string, v value) {
	kind := text.Squash(v.take("_type").String())
	id := v.get("id")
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
	key := v.take("key").String()
	body := v.take("value").String()
	if body == "" {
		s.refuse(place, errors.New("the memory has no value"))
		return
	}
	r := &record{shape: asNote, noteKind: note.Observation, id: key, key: "memory/" + cmp.Or(key, body), place: place}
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
	r.home = v.get("metadata").get("dipper_project").String()
	r.origin = v.get("metadata").get("dipper_id").String()
	r.content.Title, r.content.Purpose = v.take("title").String(), v.take("description").String()
	r.content.Labels = v.take("labels").texts()
	r.addCriteria(strings.Join(v.take("acceptance_criteria").texts(), "\n"))
	s.readPriority(r, v.take("priority").String())
	status := v.take("status").String()
	_, hasEnd := parseTime(v.get("defer_until").String())
	if status == "deferred" && hasEnd {
		// `bd defer --until` writes both. The issue wakes then, so its card must not stay blocked.
		r.keep("status", status)
		status = "open"
	}
	s.readStatus(r, status)
	r.setAside(status, whyHidden(v))
	s.readDeferral(r, v.get("defer_until").String())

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
	if reason, ok := strings.CutPrefix(closeReason, "Retired: "); ok && r.origin != "" && r.status == card.Done {
		r.status, r.retired = card.Planned, reason // Dipper's own export says it so.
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
		// Dipper exports a card with its callsign, and a note with none.
		r.decision = &decision{wasNote: r.origin != "" && v.get("metadata").get("dipper_callsign").String() == ""}
	}
}

// whyHidden says why `bd ready` leaves an issue out whatever its status, or returns "".
func whyHidden(issue value) string {
	for _, flag := range []string{"ephemeral", "wisp", "is_template", "pinned"} {
		if slices.Contains([]string{"true", "1"}, issue.get(flag).String()) {
			return "marked " + flag + " in Beads, so not work to pick up"
		}
	}
	if kind := issue.get("issue_type").String(); BeadsHides(kind) {
		return "of type " + strings.ToLower(kind) + " in Beads, so not work to pick up"
	}
	return ""
}

// BeadsHides reports whether Beads never offers an issue of this type as work.
func BeadsHides(issueType string) bool {
	return slices.Contains([]string{"gate", "message", "molecule", "mergerequest", "agent", "role", "rig"}, text.Squash(issueType))
}

// readDeferral takes the time before which Beads offers neither an issue nor its children.
func (s *Source) readDeferral(r *record, given string) {
	if given == "" || !r.isOpen() {
		return
	}
	until, ok := parseTime(given)
	if !ok {
		s.warn(r, warnValue, "defer_until %q is no time of the form 2026-01-31 14:05, so the card is not deferred; it is kept as text", given)
		return
	}
	r.deferredUntil = until.Truncate(time.Second)
}

func (s *Source) addLink(r *record, link value) {
	target := cmp.Or(link.get("depends_on_id").String(), link.get("id").String(), strings.TrimSpace(link.scalar))
	kind := cmp.Or(link.get("type").String(), link.get("dependency_type").String(), "blocks")
	squashed := text.Squash(kind)
	if t, ok := parseTime(link.get("created_at").String()); ok {
		s.saw(t)
	}
	switch owner := link.get("issue_id").String(); {
	case target == "" || owner != "" && !strings.EqualFold(owner, r.id):
		r.keep("dependencies", link.String())
		s.warn(r, warnValue, "a dependency does not lead from this issue to another; it is kept as text")
	case squashed == "parentchild" && (r.content.Parent == "" || r.content.Parent == strings.ToLower(target)):
		r.content.Parent = strings.ToLower(target)
	case squashed == "parentchild":
		r.keep("other parents", target)
		s.warn(r, warnValue, "a card has one parent, so its further parent %s is kept as text", target)
	case squashed == "blocks":
		r.content.DependsOn = append(r.content.DependsOn, strings.ToLower(target))
	case squashed == "conditionalblocks", squashed == "waitsfor":
		// Dipper has one kind of dependency, so the kind is kept for the reader and for an export.
		r.content.DependsOn = append(r.content.DependsOn, strings.ToLower(target))
		r.keep(kind, target)
	default:
		r.keep(kind, target)
	}
}
