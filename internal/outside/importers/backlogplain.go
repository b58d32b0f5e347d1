package importers

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/dipper/dipper/internal/base/text"
)

// A plainFile is Markdown with no front matter, which a person or an agent put
// in a Backlog.md folder. Its title and its fields are in its text.
type plainFile struct {
	title, body string
	// fields holds its status, priority and date, where it gives them.
	fields value
}

var struckThrough = text.Pattern(`~~.*?~~`)

// readPlain takes the title from a heading on the first line, and each field from
// the first line like "**Status:** Done" or "| Status | Done |", or the first line
// under "## Status". What is struck through does not count.
func readPlain(file string) plainFile {
	f := plainFile{body: strings.TrimSpace(file), fields: value{form: object}}
	first, rest, _ := strings.Cut(f.body, "\n")
	if marker, title := cutWord(first); marker == "#" {
		f.title, f.body = strings.TrimSpace(title), rest
	}
	var code fence
	heading := ""
	for line := range strings.Lines(f.body) {
		if code.holds(line) || strings.TrimSpace(line) == "" {
			continue
		}
		line = struckThrough().ReplaceAllString(line, "")
		label, given := labelled(line)
		if heading != "" && text.Slug(label) != heading {
			label, given = heading, line
		}
		key := text.Slug(label)
		heading = ""
		given = strings.TrimFunc(given, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
		switch {
		case !slices.Contains([]string{"status", "priority", "date"}, key) || f.fields.find(key) >= 0:
		case given != "":
			f.fields.parts = append(f.fields.parts, value{key: key, scalar: given})
		default:
			heading = key
		}
	}
	return f
}

// labelled splits a line at its first colon, or a table's row of two cells between them.
func labelled(line string) (label, given string) {
	row := strings.TrimSpace(line)
	if cells := strings.Split(strings.Trim(row, "|"), "|"); strings.HasPrefix(row, "|") && len(cells) == 2 {
		return cells[0], cells[1]
	}
	label, given, _ = strings.Cut(line, ":")
	return label, given
}

// word returns a field without the remark that follows it, as in "Done (see the log)".
func (f plainFile) word(key string) string {
	given, _, _ := strings.Cut(f.fields.get(key).String(), " - ")
	end := strings.IndexFunc(given, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsSpace(r) && !strings.ContainsRune("-_'’", r)
	})
	if end >= 0 {
		given = given[:end]
	}
	return strings.TrimSpace(given)
}

// addPlain reads a file that has no front matter. Among the tasks it is a task
// if its name starts with an id or it gives a status, and else a document.
func (b *backlog) addPlain(name, place, file, folder string, archived bool) {
	stem := strings.TrimSuffix(path.Base(name), path.Ext(name))
	f := readPlain(file)
	amongTasks := slices.Contains([]string{"tasks", "completed", "drafts"}, folder)
	switch lower := strings.ToLower(stem); {
	case lower == "readme", !holdsDocuments(folder) && strings.Trim(lower, "0123456789-_ ") == "template", folder == "decisions" && lower == "index":
		b.warn(&record{place: place}, warnIgnored, "it describes its folder, so it is not imported")
	case holdsDocuments(folder):
		b.addDocument(name, at(place, 1), value{}, file)
	case strings.TrimSpace(file) == "":
		b.warn(&record{place: place}, warnIgnored, "it is empty, so it is not imported")
	case folder == "decisions":
		front := value{form: object, parts: []value{{key: "title", scalar: f.title}, {key: "status", scalar: f.word("status")}}}
		if day, _ := cutWord(f.fields.get("date").String()); day != "" {
			front.parts = append(front.parts, value{key: "date", scalar: day})
		}
		b.addDecision(name, at(place, 1), front, f.body).plain = true
	case idInName(name) != "", amongTasks && (leadingID(stem) != "" || f.word("status") != ""):
		b.addPlainTask(name, at(place, 1), f, folder, archived)
	case amongTasks:
		b.addDocument(name, at(place, 1), value{}, file)
		b.warn(&record{place: place}, warnPlain, "it has no front matter, id or status, so it is a document and no task")
	default:
		b.warn(&record{place: place}, warnIgnored, "it has no front matter and lies outside Backlog.md's folders; --format markdown imports it")
	}
}

// addPlainTask adds a task that is known by its file's name. Each subfolder may
// number its tasks anew, so there the path is the id.
func (b *backlog) addPlainTask(name, place string, f plainFile, folder string, archived bool) {
	steps := strings.Split(strings.TrimPrefix(name, "archive/"), "/")
	stem := strings.TrimSuffix(path.Base(name), path.Ext(name))
	status := f.word("status")
	var subfolders []string
	for _, step := range steps[min(1, len(steps)-1) : len(steps)-1] {
		// A task that moves from todo/ to done/ is the same task, with a new status.
		if b.setStatus(&record{}, step) {
			status = cmp.Or(status, step)
		} else {
			subfolders = append(subfolders, step)
		}
	}
	id := path.Join(append(subfolders, stem)...)
	key := "file/" + strings.ToLower(id)
	own := idInName(name)
	if own == "" && strings.HasPrefix(strings.ToLower(stem), "task-") {
		own = leadingID(stem)
	}
	if own != "" && subfolders == nil {
		id, key = own, taskKey(own)
	}

	r := newTask(id, key, place)
	b.records = append(b.records, r)
	r.plain = true
	r.content.Title = cmp.Or(f.title, stem)
	b.readPriority(r, f.word("priority"))
	b.place(r, status, folder, archived)
	b.readBody(r, f.body)
	if status == "" && r.isOpen() {
		b.warn(r, warnPlain, "it has no front matter and gives no status, so the card is %s", r.status)
	}
}

// leadingID returns the id that starts a name such as "task-2-rank" or "2.1_rank", or "".
func leadingID(stem string) string {
	word := strings.TrimLeftFunc(stem, unicode.IsLetter)
	if word != stem && !strings.HasPrefix(word, "-") {
		return ""
	}
	number := strings.TrimPrefix(word, "-")
	id := strings.TrimRight(stem[:len(stem)-len(strings.TrimLeft(number, "0123456789."))], ".")
	if _, number := splitID(id); number == "" {
		return ""
	}
	return id
}

// aliasPlainTasks lets a task that is known by its path answer to the id in its
// name too, if no other task has that.
func (s *Source) aliasPlainTasks() {
	short := func(r *record) string { return strings.ToLower(leadingID(path.Base(r.id))) }
	uses := map[string]int{}
	for _, r := range s.records {
		if r.shape == asCard {
			uses[short(r)]++
		}
	}
	for _, r := range s.records {
		if r.plain && r.shape == asCard && short(r) != "" && uses[short(r)] == 1 && !strings.EqualFold(short(r), r.id) {
			r.content.Aliases = append(r.content.Aliases, leadingID(path.Base(r.id)))
		}
	}
}
