package sessions

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/input"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/project/briefing"
	"github.com/dipper/dipper/internal/project/conversations"
	"github.com/dipper/dipper/internal/project/personal"
	"github.com/dipper/dipper/internal/project/recall"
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
// or a handoff. A ref that opens with a project's id and a slash is read there.
func Read(ctx context.Context, m *memory.Memory, req ReadRequest) (Reading, error) {
	if err := input.Check(&req, true); err != nil {
		return Reading{}, err
	}
	whole, err := wholeText(ctx, m, strings.TrimSpace(req.Ref))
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
}

func wholeText(ctx context.Context, m *memory.Memory, ref string) (string, error) {
	if projectID, within, ok := recall.SplitRef(ref); ok {
		return textInProject(ctx, m, projectID, within)
	}
	read := func(p *project.Project) (string, error) {
		return project.View(ctx, p, func(v *index.View) (string, error) { return textAt(ctx, p, v, ref) })
	}
	whole, err := project.UseUnchecked(ctx, m, read)
	if isPersonalRead(m, ref, err) {
		return project.UseUnchecked(ctx, personal.Of(m), read)
	}
	return whole, err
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
		if whole, ok := recordText(v, part, strings.ToLower(name)); ok {
			return whole, nil
		}
	}

	c, err := project.FindCard(v, name)
	if fault.Is(err, fault.CodeUnknownCard) {
		return "", unknownRef(ref)
	}
	if err != nil {
		return "", err
	}
	s := briefing.Gather(ctx, p, v, c, 0)
	s.Standing = "Status: " + string(c.Status())
	if part == "card" || part == "checkpoint" {
		s.Interruptions = askInterruptions(ctx, p, marksOf(p, c))()
	}
	whole := sectionsAt(s, part)
	if whole == "" && !slices.ContainsFunc(s.Sections(), func(section session.Section) bool { return section.Ref == part+":"+c.Callsign() }) {
		return "", unknownRef(ref)
	}
	return whole, nil
}

// sectionsAt returns one part of a card's brief with nothing left out, or for "card" all its parts.
func sectionsAt(s session.Situation, part string) string {
	var whole []string
	for _, section := range s.Sections() {
		if part == "card" && len(section.Items) > 0 || section.Ref == part+":"+s.Card.Callsign() {
			whole = append(whole, section.Whole())
		}
	}
	return strings.Join(whole, "\n")
}

func unknownRef(ref string) error {
	return fault.Usage(fault.CodeUnknownRef, "there is nothing to read at %q", text.Clip(ref, 120)).
		WithHint("use a ref from a brief or a search, such as library:NAME, card:CARD, acceptance:CARD or note:ID")
}
