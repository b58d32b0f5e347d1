package importers

import (
	"errors"
	"strings"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/rules/note"
)

const defaultTag = "master"

// A tag is one of Task Master's lists. Ids are unique only within it.
type tag struct {
	source     *Source
	name, file string
	lines      *lineCounter
}

func (s *Source) readTaskMaster(file string, data []byte) error {
	top, err := parseDocument(file, data)
	if err != nil {
		return err
	}
	tags := top.parts
	if top.get("tasks").form == list {
		// Older files have no tags, and a half-migrated one has both forms.
		tags = []value{{form: object, key: defaultTag, parts: []value{top.take("tasks"), top.take("metadata"), top.take("meta")}}}
		tags = append(tags, top.parts...)
	}
	found, lines := false, &lineCounter{data: data}
	for _, v := range tags {
		t := tag{s, v.key, file, lines}
		if v.get("tasks").form != list {
			s.warn(&record{place: t.place(v)}, warnIgnored, "key %q holds no list of tasks, so it is not imported", v.key)
			continue
		}
		found = true
		t.describe(v)
		for _, task := range v.get("tasks").parts {
			t.add(task, "", nil)
		}
	}
	if !found || top.form != object {
		return fault.Usage(fault.CodeUnknownFormat, "%s holds no list of Task Master's tasks", file).
			WithHint("give the path of .taskmaster/tasks/tasks.json")
	}
	s.aliasAcrossTags()
	return nil
}

func (t tag) place(v value) string { return at(t.file, t.lines.at(v.offset)) }

// key returns the name by which a task of this tag is known among all tags.
func (t tag) key(id string) string { return t.name + ":" + id }

// describe reads a tag's times, and keeps a description that someone wrote.
func (t tag) describe(v value) {
	about := v.get("metadata")
	for _, key := range []string{"created", "updated", "lastModified"} {
		if when, ok := parseTime(about.get(key).String()); ok {
			t.source.saw(when)
		}
	}
	words := about.get("description").String()
	if words == "" || strings.HasPrefix(words, "Tasks for ") || strings.HasPrefix(words, "Tag created on ") || words == "Tasks live here by default" {
		return
	}
	r := &record{shape: asNote, noteKind: note.Observation, id: t.name, key: "tag/" + t.name, place: t.place(v)}
	r.content.Purpose = "Task Master's tag " + t.name + ": " + words
	r.created.Time, _ = parseTime(about.get("created").String())
	t.source.records = append(t.source.records, r)
}

// add reads a task and its subtasks. within is the dotted id of its parent.
func (t tag) add(v value, within string, parent *record) {
	s := t.source
	place := t.place(v)
	own := v.take("id")
	if own.form != scalar || own.String() == "" {
		s.refuse(place, errors.New("the task has no id"))
		for _, sub := range v.get("subtasks").items() {
			s.refuse(t.place(sub), errors.New("the subtask belongs to a task that has no id"))
		}
		return
	}
	id := text.Join(".", within, strings.TrimPrefix(own.String(), within+"."))
	r := newTask(t.key(id), t.key(id), place)
	s.records = append(s.records, r)
	if t.name == defaultTag {
		r.id, r.content.Aliases = id, []string{id, t.key(id)}
	} else {
		r.content.Labels = []string{t.name}
	}
	if parent != nil {
		r.content.Parent, r.content.Priority, r.under = parent.key, parent.content.Priority, parent
	}
	r.content.Title, r.content.Purpose = v.take("title").String(), v.take("description").String()
	r.content.Labels = append(r.content.Labels, v.take("tags").texts()...)
	r.addCriteria(strings.Join(v.take("acceptanceCriteria").texts(), "\n"))
	status := v.take("status").String()
	s.readStatus(r, status)
	if parent != nil {
		r.followTask(parent, status)
	}
	s.readPriority(r, v.take("priority").String())
	r.created.Time, r.changed = s.readTime(r, v.take("createdAt")), s.keepTime(r, v.take("updatedAt"))

	details, progress := cutProgress(v.take("details").String())
	r.remark("Details", details, event.Stamp{})
	r.remark("Test strategy", v.take("testStrategy").String(), event.Stamp{})
	for _, p := range progress {
		s.saw(p.Time)
		r.comment(p.Text, p.Stamp)
	}
	for _, dep := range v.take("dependencies").texts() {
		key := t.key(dep)
		// A subtask's plain number is a sibling's if there is one, and else a task's.
		if parent != nil && !strings.Contains(dep, ".") && parent.subtasks[dep] {
			key = t.key(within + "." + dep)
		}
		r.content.DependsOn = append(r.content.DependsOn, key)
	}

	subtasks := v.take("subtasks").items()
	for _, key := range []string{"parentId", "parentTaskId"} {
		if given := v.get(key).String(); given == within || given == "undefined" {
			v.take(key)
		}
	}
	r.keepRest(v)
	r.subtasks = map[string]bool{}
	for _, sub := range subtasks {
		r.subtasks[strings.TrimPrefix(sub.get("id").String(), id+".")] = true
	}
	for _, sub := range subtasks {
		t.add(sub, id, r)
	}
}

// followTask takes an open subtask off offer with its task, since Task Master
// offers a subtask only through its task. word is the subtask's own status.
func (r *record) followTask(task *record, word string) {
	switch {
	case !r.isOpen():
	case task.retired != "":
		r.retired = "part of " + task.id + ", which is " + task.retired
	case task.status == card.Blocked:
		r.setAside(word, "part of "+task.id+", which is "+task.reason)
	case task.status == card.Done:
		r.setAside(word, "part of "+task.id+", which is done in Task Master")
	}
}

// aliasAcrossTags lets a task of any tag answer to its plain id, if no other has it.
func (s *Source) aliasAcrossTags() {
	plain := func(r *record) string { return r.key[strings.LastIndexByte(r.key, ':')+1:] }
	uses := map[string]int{}
	for _, r := range s.records {
		uses[plain(r)]++
	}
	for _, r := range s.records {
		if r.shape == asCard && uses[plain(r)] == 1 && r.id == r.key {
			r.content.Aliases = append(r.content.Aliases, plain(r))
		}
	}
}

// cutProgress takes the <info added on TIME> blocks out of a task's details.
func cutProgress(details string) (rest string, progress []remark) {
	const opens, closes = "<info added on ", "</info added on "
	before, blocks, found := strings.Cut(details, opens)
	if !found {
		return details, nil
	}
	kept := []string{strings.TrimSpace(before)}
	for block := range strings.SplitSeq(blocks, opens) {
		stamp, body, _ := strings.Cut(block, ">")
		when, ok := parseTime(stamp)
		body, after, _ := strings.Cut(body, closes)
		if !ok {
			kept = append(kept, opens+strings.TrimSpace(block))
			continue
		}
		progress = append(progress, remark{Text: strings.TrimSpace(body), Stamp: event.Stamp{Time: when}})
		// A block that quotes another ends in two closing tags.
		for tail := range strings.SplitSeq(after, closes) {
			_, loose, tagged := strings.Cut(tail, ">")
			if !tagged {
				loose = tail
			}
			kept = append(kept, strings.TrimSpace(loose))
		}
	}
	return text.Join("\n\n", kept...), progress
}
