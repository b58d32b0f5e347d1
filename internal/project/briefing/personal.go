package briefing

import (
	"context"
	"slices"

	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/project/personal"
	"github.com/dipper/dipper/internal/rules/note"
	"github.com/dipper/dipper/internal/rules/session"
	"github.com/dipper/dipper/internal/store/index"
)

// personalNotes is what a brief takes from the owner's personal memory.
type personalNotes struct {
	// rules has them all, and others the newest few.
	rules  []note.Note
	others Notes
	// problems says if the memory could not be read, or not all of it.
	problems []string
}

func readPersonal(ctx context.Context, p *project.Project) personalNotes {
	found, err := personal.Read(ctx, p.Memory, func(_ *project.Project, v *index.View) (personalNotes, error) {
		found := personalNotes{rules: rulesOf(v, "")}
		newest, total := project.FirstOf(v, index.Notes(), index.Filter{}, len(found.rules)+mostOthers)
		others := slices.DeleteFunc(newest, func(n note.Note) bool { return n.Kind == note.Rule })
		found.others = Notes{List: others[:min(len(others), mostOthers)], Total: total - len(found.rules)}
		if len(StoreProblems(v)) > 0 {
			found.problems = []string{"The owner's personal memory has records that this Dipper cannot use (dipper doctor --personal)."}
		}
		return found, nil
	})
	if err != nil {
		problem := "The owner's personal rules are unknown (dipper doctor --personal): " + text.Line(err.Error(), 200)
		return personalNotes{problems: []string{problem}}
	}
	return found
}

func (own personalNotes) forBrief() session.Personal {
	lines := lists.Map(own.others.List, func(n note.Note) string {
		if n.Kind == note.DeadEnd {
			return "Dead end: " + n.Text
		}
		return noteLine(n, "")
	})
	return session.Personal{Notes: session.Lines{Items: lines, Total: own.others.Total}, Problems: own.problems}
}
