package importers

import (
	"strings"
	"unicode"

	"github.com/dipper/dipper/internal/base/text"
)

// A section is a part of the body of a Backlog.md task. The text before the
// first heading has none.
type section struct {
	heading, body string
}

// markedAs returns the name in a line such as <!-- SECTION:PLAN:BEGIN -->.
func markedAs(line, edge string) (string, bool) {
	inner, opens := strings.CutPrefix(strings.TrimSpace(line), "<!--")
	inner, closes := strings.CutSuffix(inner, "-->")
	name, marks := strings.CutSuffix(strings.TrimSpace(inner), ":"+edge)
	return strings.TrimPrefix(name, "SECTION:"), opens && closes && marks && !strings.Contains(name, " ")
}

// splitSections cuts a body at its markers, and outside them at its headings of
// the second level. Between two markers, a heading is only text.
func splitSections(body string) []section {
	lines := strings.Split(body, "\n")
	lastEnd := map[string]int{}
	for i, line := range lines {
		if name, ok := markedAs(line, "END"); ok {
			lastEnd[name] = i
		}
	}

	var sections []section
	var gathered []string
	heading := ""
	open := func(next string) {
		if body := strings.TrimSpace(strings.Join(gathered, "\n")); body != "" {
			sections = append(sections, section{heading, body})
		}
		heading, gathered = next, nil
	}
	var code fence
	marked, depth, unclosed := "", 0, false
	for i, line := range lines {
		begun, begins := markedAs(line, "BEGIN")
		ended, ends := markedAs(line, "END")
		opening := code == ""
		quoted := marked == "" && !unclosed && code.holds(line)
		if quoted && opening && !code.closes(lines[i+1:]) {
			unclosed = true // It must not swallow the sections below it.
		}
		switch title, isHeading := cutHeading(line); {
		case marked != "" && begins && begun == marked:
			depth++ // Agents paste a section into itself.
		case marked != "" && ends && ended == marked:
			depth--
			if depth == 0 || i == lastEnd[marked] {
				marked = ""
				open(heading)
			}
		case marked != "", quoted:
			gathered = append(gathered, line)
		case begins:
			open(begun)
			if lastEnd[begun] > i {
				marked, depth = begun, 1
			}
		case isHeading:
			open(strings.TrimSpace(title))
		case !ends:
			gathered = append(gathered, line)
		}
	}
	open("")
	return sections
}

func cutHeading(line string) (string, bool) {
	title, marked := strings.CutPrefix(line, "##")
	return title, marked && strings.TrimLeftFunc(title, unicode.IsSpace) != title && strings.TrimSpace(title) != ""
}

// role returns what a heading or a marker stands for, whatever its spelling.
func (s section) role() string {
	name := strings.TrimSuffix(strings.TrimSuffix(text.Squash(s.heading), ":"), "(optional)")
	switch name {
	case "", "description", "description(thewhy)":
		return "Description"
	case "ac", "acceptancecriteria", "acceptancecriteria(thewhat)":
		return "Acceptance"
	case "dod", "definitionofdone":
		return "Definition of done"
	case "plan", "implementationplan", "implementationplan(thehow)":
		return "Plan"
	case "notes", "implementationnotes":
		return "Notes"
	case "finalsummary":
		return "Final summary"
	case "comments":
		return "Comments"
	}
	return ""
}

// A comment is one entry of a task's comments, with its time as it was written.
type comment struct {
	author, created, body string
}

// splitComments reads entries that have "author:" and "created:" lines and then
// a body between lines of dashes. Any other text is a comment of nobody's.
func splitComments(body string) []comment {
	var all []comment
	var next comment
	var lines []string
	finish := func() {
		next.body = strings.TrimSpace(strings.Join(lines, "\n"))
		if next.body != "" {
			all, next = append(all, next), comment{}
		}
		lines = nil
	}
	inBody := false
	source := strings.Split(body, "\n")
	for i, line := range source {
		author, hasAuthor := strings.CutPrefix(line, "author:")
		created, hasTime := strings.CutPrefix(line, "created:")
		_, begins := markedAs(line, "BEGIN")
		_, ends := markedAs(line, "END")
		switch {
		case strings.TrimSpace(line) == "---" && (!inBody || endsComment(source[i+1:])):
			finish()
			inBody = !inBody
		case !inBody && hasAuthor:
			finish()
			next.author = strings.TrimSpace(author)
		case !inBody && hasTime:
			finish()
			next.created = strings.TrimSpace(created)
		case !begins && !ends:
			lines = append(lines, line)
		}
	}
	finish()
	return all
}

// endsComment tells the dashes that close a body from a rule inside it, by what follows.
func endsComment(below []string) bool {
	for _, line := range below {
		line = strings.TrimSpace(line)
		if line != "" {
			return line == "---" || strings.HasPrefix(line, "author:") || strings.HasPrefix(line, "created:") || strings.HasPrefix(line, "<!--")
		}
	}
	return true
}
