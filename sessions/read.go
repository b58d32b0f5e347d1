package sessions

import (
	"cmp"
	"context"
	"strings"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/project/briefing"
	"github.com/dipper/dipper/internal/project/conversations"
	"github.com/dipper/dipper/internal/rules/conversation"
	"github.com/dipper/dipper/internal/rules/note"
	"github.com/dipper/dipper/internal/rules/session"
	"github.com/dipper/dipper/internal/store/index"
	"github.com/dipper/dipper/memory"
)

// ReadRequest asks for a page of something that a brief or a search named.
type ReadRequest struct {
	Ref string `json:"ref" need:""`
	// Page counts from 1. Nil asks for the first.
	Page *int `json:"page,omitempty"`
}

// A Reading is one page of a text. The pages, joined, are the whole.
type Reading struct {
	Ref   string `json:"ref"`
	Text  string `json:"text"`
	Page  int    `json:"page"`
	Pages int    `json:"pages"`
}

// Read returns a page of a document, a card, a part of a card's brief, a note
// or a handoff.
func Read(ctx context.Context, m *memory.Memory, req ReadRequest) (Reading, error) {
	return project.Query(ctx, m, &req, func(p *project.Project, v *index.View) (Reading, error) {
		whole, err := textAt(ctx, p, v, strings.TrimSpace(req.Ref))
		if err != nil {
			return Reading{}, err
		}
		pages := text.Pages(whole, session.PageSize)
		page := *cmp.Or(req.Page, new(1))
		if page < 1 || page > len(pages) {
			return Reading{}, fault.Usage(fault.CodeNoSuchPage, "%s has %s, so there is no page %d", req.Ref, text.Count(len(pages), "page"), page).
				WithHint("pass --page with a number from 1 to %d", len(pages))
		}
		return Reading{Ref: req.Ref, Text: pages[page-1], Page: page, Pages: len(pages)}, nil
	})
}

func textAt(ctx context.Context, p *project.Project, v *index.View, ref string) (string, error) {
	part, name, qualified := strings.Cut(ref, ":")
	if !qualified {
		part, name = "card", ref
		if _, err := project.FindDocument(v, ref); err == nil {
			part = "library"
		}
	}
	part = strings.ToLower(part)
	switch part {
	case "library":
		d, err := project.FindDocument(v, name)
		return d.Text.Value(), err
	case note.SubjectKind:
		return noteText(ctx, p, v, name)
	case "rules":
		if ref == projectRulesRef {
			rules, _ := briefing.ProjectRules(ctx, p, v)
			return rules.Section(ref).Whole(), nil
		}
	case conversation.RefKind:
		return conversations.Text(ctx, p, name)
	case "card":
	default:
		if whole, ok := v.Text(part, strings.ToLower(name)); ok {
			return whole + "\n", nil
		}
	}

	unknown := fault.Usage(fault.CodeUnknownRef, "there is nothing to read at %q", text.Clip(ref, 120)).
		WithHint("use a ref from a brief or a search, such as library:NAME, card:CARD, acceptance:CARD or note:ID")
	c, err := project.FindCard(v, name)
	if fault.Is(err, fault.CodeUnknownCard) {
		return "", unknown
	}
	if err != nil {
		return "", err
	}
	s := briefing.Gather(ctx, p, v, c, 0)
	s.Standing = "Status: " + string(c.Status())
	if part == "card" || part == "checkpoint" {
		s.Interruptions = askInterruptions(ctx, p, marksOf(p, c))()
	}
	var whole []string
	for _, section := range s.Sections() {
		if part == "card" && len(section.Items) > 0 || section.Ref == part+":"+c.Callsign() {
			whole = append(whole, section.Whole())
		}
	}
	if whole == nil {
		return "", unknown
	}
	return strings.Join(whole, "\n"), nil
}
