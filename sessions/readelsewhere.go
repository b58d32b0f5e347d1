package sessions

import (
	"context"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/outside/checkout"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/project/briefing"
	"github.com/dipper/dipper/internal/project/personal"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/note"
	"github.com/dipper/dipper/internal/store/index"
	"github.com/dipper/dipper/memory"
)

// textInProject returns the text at a ref within the project whose id starts so.
func textInProject(ctx context.Context, m *memory.Memory, idStart, ref string) (string, error) {
	ids, err := project.IDs(m)
	if err != nil {
		return "", err
	}
	ids = slices.DeleteFunc(ids, func(id string) bool { return !strings.HasPrefix(id, idStart) })
	id, err := project.TheOne(ids, idStart, "project", "list them with `dipper project list`", strings.Clone)
	if err != nil {
		return "", err
	}
	p, err := project.OpenAt(m, project.HomeOf(m, id), id, checkout.Checkout{})
	if err != nil {
		return "", project.Explain(m, err)
	}
	defer p.Close()
	return project.View(ctx, p, func(v *index.View) (string, error) {
		part, name, _ := strings.Cut(ref, ":")
		switch part {
		case "library", note.SubjectKind:
			return textAt(ctx, p, v, ref)
		case card.SubjectKind:
			c, err := project.FindCard(v, name)
			if err != nil {
				return "", err
			}
			return sectionsAt(briefing.FromAfar(p, v, c), part), nil
		}
		whole, ok := recordText(v, part, name)
		if !ok {
			return "", unknownRef(ref)
		}
		return whole, nil
	})
}

// isPersonalRead reports whether a read that failed for want of a project may be of a personal note.
func isPersonalRead(m *memory.Memory, ref string, failure error) bool {
	return project.IsNoProject(failure) && strings.HasPrefix(ref, note.SubjectKind+":") && personal.Exists(m)
}
