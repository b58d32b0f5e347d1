package tui

import (
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/ui/tui/paint"
)

// A version is what a form edits, as it is stored now.
type version struct {
	name, revision string
	by             event.Stamp
	// values has one for each field.
	values []string
}

// showConflict shows what another writer has changed since the form was opened, beside
// what the person typed, and moves the form on to the new version.
func (f *form) showConflict(m *model, v version) {
	type difference struct {
		label, outcome string
		sides          []side
	}
	var differences []difference
	for i, field := range f.fields {
		theirs, mine := v.values[i], field.Text()
		if theirs == field.base || theirs == mine {
			field.base = theirs
			continue
		}
		d := difference{field.label, "saving replaces theirs with yours", []side{{"Theirs", theirs}, {"Yours", mine}}}
		switch {
		case !field.changed():
			d.outcome = "you left it alone, so theirs stays"
			d.sides[1].title = "Before"
			field.Reset(theirs)
		case field.shape == members:
			d.outcome = "saving keeps the changes of both"
			field.Replace(mergeMembers(field.base, mine, theirs))
		default:
			field.theirs = &side{"Theirs", fromFirstDifference(theirs, field.base)}
		}
		field.base = theirs
		differences = append(differences, d)
	}
	f.revision = v.revision

	m.open(&sheet{
		title: v.name + " changed while you were editing", width: 110, leave: "Keep editing",
		buttons: []button{{"ctrl+s", "Save mine", func() { f.submit(m, false) }}},
		body: func(width int) []paint.Line {
			p := m.page(width)
			p.flow(paint.Plain.Textf("Last written by %s. Nothing of yours is saved yet, and nothing is lost.", p.byline(v.by)))
			for _, d := range differences {
				p.heading(d.label, d.outcome)
				p.compare(d.sides...)
			}
			return p.lines
		},
	})
}

// fromFirstDifference returns s from the first line in which it is not base.
func fromFirstDifference(s, base string) string {
	for line := range strings.Lines(base) {
		rest, same := strings.CutPrefix(s, line)
		if !same || rest == "" || !strings.HasSuffix(line, "\n") {
			break
		}
		s = rest
	}
	return s
}

// continued opens each later line of a member that has several.
const continued = "  "

func joinMembers(list []string) string {
	lines := make([]string, len(list))
	for i, member := range list {
		lines[i] = strings.ReplaceAll(member, "\n", "\n"+continued)
	}
	return strings.Join(lines, "\n")
}

func splitMembers(s string) []string {
	var list []string
	for line := range strings.SplitSeq(s, "\n") {
		if rest, ok := strings.CutPrefix(line, continued); ok && len(list) > 0 {
			list[len(list)-1] += "\n" + rest
		} else {
			list = append(list, strings.TrimSuffix(line, "\r"))
		}
	}
	return slices.DeleteFunc(list, func(member string) bool { return strings.TrimSpace(member) == "" })
}

// mergeMembers gives mine what theirs added to base, and takes what theirs took.
func mergeMembers(base, mine, theirs string) string {
	was := splitMembers(base)
	is := splitMembers(theirs)
	kept := event.Without(splitMembers(mine), event.Without(was, is))
	return joinMembers(event.Distinct(append(kept, event.Without(is, was)...)))
}
