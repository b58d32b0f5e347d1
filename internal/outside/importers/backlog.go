package importers

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/input"
	"github.com/dipper/dipper/internal/base/scope"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/rules/note"
)

// A backlog is a Backlog.md folder that is being read.
type backlog struct {
	*Source
	// statuses are the columns of its board, from the first to the finished.
	statuses []string
}

// configure reads config.yml. The project's name is the namespace of its ids.
// Without that, cards would get ids that no later import finds, so a
// configuration that cannot be read is never skipped.
func (b *backlog) configure(place string, data []byte) error {
	source, err := input.Text(data)
	var config value
	if err == nil {
		config, err = parseYAML(source, 0)
	}
	if err != nil {
		return fault.Usage(fault.CodeInvalidInput, "%s: %s", at(place, lineOf(err)), said(fault.From(err).Message)).
			WithHint("nothing was written; mend the file, which names the project and its statuses")
	}
	b.Namespace = cmp.Or(b.Namespace, config.get("project_name").String())
	b.statuses = config.get("statuses").texts()
	return nil
}

func (s *Source) refuseFile(place string, err error) { s.refuse(at(place, lineOf(err)), err) }

// lineOf returns the line of a file that an error is about.
func lineOf(err error) int {
	if known, ok := errors.AsType[lineError](err); ok {
		return known.line
	}
	if known, ok := errors.AsType[input.UndecodableError](err); ok {
		return known.Line
	}
	return 1
}

// add reads one Markdown file. name is its path in the folder, and place its
// path for the user.
func (b *backlog) add(name, place string, data []byte) {
	file, err := input.Text(data)
	if err == nil {
		err = conflictIn(file)
	}
	var front value
	var body string
	if err == nil {
		front, body, err = cutFrontMatter(file)
	}
	folder, archived := strings.CutPrefix(name, "archive/")
	folder, _, _ = strings.Cut(folder, "/")
	switch {
	case errors.Is(err, errNoFrontMatter):
		b.addPlain(name, place, body, folder, archived)
	case err != nil:
		b.refuseFile(place, err)
	case holdsDocuments(folder):
		b.addDocument(name, at(place, 1), front, body)
	case folder == "decisions":
		b.addDecision(name, at(place, 1), front, body)
	default:
		b.addTask(name, at(place, 1), front, body, folder, archived)
	}
}

func holdsDocuments(folder string) bool { return folder == "docs" || folder == "milestones" }

// conflictIn finds the markers of an unfinished merge, unless a block of code quotes them.
func conflictIn(file string) error {
	if !strings.Contains(file, "\n>>>>>>>") {
		return nil
	}
	var code fence
	for i, line := range strings.Split(file, "\n") {
		if !code.holds(line) && strings.HasPrefix(line, "<<<<<<<") {
			return lineError{i + 1, errConflict}
		}
	}
	return nil
}

func (b *backlog) addTask(name, place string, front value, body, folder string, archived bool) {
	id := cmp.Or(front.take("id").String(), idInName(name))
	if id == "" {
		b.refuse(place, errors.New("the task has no id"))
		return
	}
	r := newTask(id, taskKey(id), place)
	b.records = append(b.records, r)
	r.content.Title, r.content.Labels = front.take("title").String(), front.take("labels").texts()
	if parent := cmp.Or(front.take("parent_task_id").String(), front.take("parent").String()); parent != "" {
		r.content.Parent = taskKey(parent)
	}
	for _, deps := range front.take("dependencies").texts() {
		for dep := range strings.SplitSeq(deps, ",") {
			r.content.DependsOn = append(r.content.DependsOn, taskKey(strings.TrimSpace(dep)))
		}
	}
	for _, file := range front.take("modified_files").texts() {
		if clean, err := scope.Clean(file); err == nil {
			r.content.Paths = append(r.content.Paths, clean)
		} else {
			r.keep("modified_files", file)
		}
	}
	b.readPriority(r, front.take("priority").String())
	b.place(r, front.take("status").String(), folder, archived)
	r.created = event.Stamp{Actor: front.take("reporter").String(), Time: b.readTime(r, front.take("created_date"))}
	r.changed = cmp.Or(b.keepTime(r, front.take("updated_date")), r.created.Time)
	r.moved.Time = b.keepTime(r, front.take("completed_date"))
	if front.get("onStatusChange").String() != "" {
		b.warn(r, warnCommand, "onStatusChange is a shell command; it is kept as text, and Dipper never runs it")
	}
	r.content.Purpose = front.take("description").String()
	r.keepRest(front)
	b.readBody(r, body)
}

// place gives a task the status of its column and its folder.
func (b *backlog) place(r *record, status, folder string, archived bool) {
	known := b.setStatus(r, status)
	column := slices.IndexFunc(b.statuses, func(s string) bool { return text.Squash(s) == text.Squash(status) })
	switch {
	case folder == "completed" && r.retired == "", !known && column > 0 && column == len(b.statuses)-1:
		r.status, r.reason = card.Done, ""
	case folder == "drafts" && r.status == card.Planned:
		b.setStatus(r, "draft")
	case !known && column > 0:
		r.status = card.InProgress
	}
	if !known {
		b.unknownStatus(r, status)
	}
	switch {
	case archived:
		r.retired = cmp.Or(r.retired, "archived in Backlog.md")
		r.rank = 3
	case folder == "drafts":
		r.rank = 2
	case folder == "completed":
		r.rank = 1
	}
}

func (b *backlog) readBody(r *record, body string) {
	texts := map[string][]string{"Description": {r.content.Purpose}}
	role := ""
	for _, s := range splitSections(body) {
		// A heading of the author's own goes on with the text above it.
		if s.role() == "" {
			s.body = "## " + s.heading + "\n\n" + s.body
		}
		role = cmp.Or(s.role(), role)
		if s.role() == "" && !slices.Contains([]string{"Plan", "Notes", "Final summary"}, role) {
			role = "Description"
		}
		texts[role] = append(texts[role], s.body)
	}
	whole := func(role string) string { return text.Join("\n\n", texts[role]...) }
	r.content.Purpose = whole("Description")
	r.addCriteria(whole("Acceptance"))
	r.keep("definition of done", whole("Definition of done"))
	r.remark("Plan", whole("Plan"), event.Stamp{})
	r.remark("Notes", whole("Notes"), event.Stamp{})
	for _, c := range splitComments(whole("Comments")) {
		r.comment(c.body, event.Stamp{Actor: c.author, Time: b.readTime(r, value{key: "time of a comment", scalar: c.created})})
	}
	r.remark("Final summary", whole("Final summary"), event.Stamp{Time: r.moved.Time})
}

func (b *backlog) addDecision(name, place string, front value, body string) *record {
	id := cmp.Or(front.take("id").String(), idInName(name), name)
	r := &record{shape: asNote, noteKind: note.Decision, id: id, key: "decisions/" + taskKey(id), place: place}
	b.records = append(b.records, r)
	parts := []string{front.take("title").String()}
	for _, s := range splitSections(body) {
		parts = append(parts, text.Join(": ", s.heading, s.body))
	}
	if t, ok := parseTime(front.get("date").String()); ok {
		r.created.Time = b.saw(t)
		front.take("date")
	}
	status, _ := cutWord(strings.ToLower(front.get("status").String())) // It may go on, as in "superseded by decision-7".
	if slices.Contains([]string{"superseded", "rejected", "deprecated"}, status) {
		r.retired = status + " in Backlog.md"
	}
	if slices.Contains([]string{"proposed", "draft"}, status) {
		// A brief shows only the start of a decision, and must not pass this one off as made.
		parts[0] = text.Join(": ", "Proposed", parts[0])
	}
	facts := text.Join("; ", id+" in Backlog.md", strings.ReplaceAll(front.String(), "\n", "; "))
	r.content.Purpose = text.Join("\n", append(parts, "("+facts+")")...)
	return r
}

func (b *backlog) addDocument(name, place string, front value, body string) {
	id := cmp.Or(front.take("id").String(), idInName(name))
	r := &record{shape: asDocument, id: cmp.Or(id, name), key: "docs/" + cmp.Or(taskKey(id), name), place: place}
	b.records = append(b.records, r)
	title := front.take("title").String()
	r.content.Title = documentName(cmp.Or(text.Join(" ", id, title), strings.TrimSuffix(path.Base(name), ".md")))
	r.created.Time, _ = parseTime(front.get("created_date").String())
	r.changed, _ = parseTime(front.get("updated_date").String())
	r.changed = b.saw(cmp.Or(r.changed, r.created.Time))
	body = strings.TrimSpace(body)
	if title != "" && !strings.HasPrefix(body, "# "+title) {
		body = text.Join("\n\n", "# "+title, body)
	}
	r.content.Purpose = cmp.Or(text.Join("\n\n---\n\n", body, front.String()), r.id) + "\n"
}

// documentName makes a name for the Library, leaving room for a suffix.
func documentName(words string) string {
	name := []rune(text.Slug(said(words)))
	return cmp.Or(strings.TrimRight(string(name[:min(len(name), 80)]), "-"), "document")
}
