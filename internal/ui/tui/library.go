package tui

import (
	"context"
	"slices"

	"github.com/dipper/dipper/internal/base/input"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/ui/tui/paint"
	"github.com/dipper/dipper/internal/ui/tui/prose"
	"github.com/dipper/dipper/internal/ui/views"
	"github.com/dipper/dipper/memory"
)

func (m *model) fetchLibrary() {
	m.library.fetch(m, func(d memory.DocumentSummary) string { return d.Name },
		func(ctx context.Context, page memory.Paging) ([]memory.DocumentSummary, memory.Paged, error) {
			list, err := memory.ListDocuments(ctx, m.memory, page)
			return list.Documents, list.Paged, err
		})
}

func (m *model) drawLibrary(c *paint.Canvas, box paint.Rect) {
	m.library.draw(m, c, box, "", "The Library is empty.", func(d memory.DocumentSummary) (head, aside, body paint.Line) {
		return paint.Plain.Bold(d.Name), paint.Muted.Text(text.Ago(d.Updated.Time, m.memory.Now())), paint.Muted.Text(d.Title)
	})
}

func (m *model) documentSubject(d memory.DocumentSummary) subject {
	return subject{id: "library:" + d.Name, title: d.Name, read: func(ctx context.Context, width int) ([]paint.Line, error) {
		now, err := memory.ShowDocument(ctx, m.memory, memory.ShowDocumentRequest{Name: d.Name})
		p := m.page(width)
		for _, conflict := range now.Conflicts {
			p.conflict(conflict)
		}
		p.prose("", "", now.Text)
		p.gap()
		p.flow(paint.Muted.Text(text.Join(" · ", text.Count(now.Versions, "version"), p.byline(now.Updated))))
		return p.lines, err
	}}
}

// documentForm edits d, or makes a document if d has no name.
func (m *model) documentForm(d memory.Document) *form {
	f := &form{
		title: "Edit " + d.Name, verb: "Save", tall: true, revision: d.Revision,
		fields: []*field{newField("Text", manyLines, d.Text, "Markdown")},
	}
	f.fields[0].ToStart()
	nameIn := func(entry) string { return d.Name }
	if d.Name == "" {
		f.title = "New document"
		f.fields = slices.Insert(f.fields, 0, newField("Name", oneLine, "", "Such as api-design"))
		nameIn = func(e entry) string { return e.values[0] }
	}
	last := len(f.fields) - 1
	f.save = func(ctx context.Context, e entry) (effect, error) {
		req := memory.PutDocumentRequest{Name: nameIn(e), Text: e.values[last], ExpectedRevision: e.revision, Authored: e.author}
		// A revision that was seen under one name says nothing of another.
		if d.Name == "" && e.changed[0] {
			req.ExpectedRevision = ""
		}
		saved, err := views.AddDocument(ctx, m.memory, req)
		return func() {
			m.saved(saved.Name, saved.Receipt)()
			if req.ExpectedRevision == "" {
				m.library.cursor = m.library.Total // New documents come last.
			}
		}, err
	}
	f.latest = func(ctx context.Context, e entry) (version, error) {
		now, err := memory.ShowDocument(ctx, m.memory, memory.ShowDocumentRequest{Name: nameIn(e)})
		return version{now.Name, now.Revision, now.Updated, append(slices.Clone(e.values[:last]), now.Text)}, err
	}
	return f
}

func (m *model) newDocument() { m.open(m.documentForm(memory.Document{})) }

func (m *model) editDocument(name string, outside bool) {
	await(m, bind(m, memory.ShowDocument, memory.ShowDocumentRequest{Name: name}), func(d memory.Document) {
		f := m.documentForm(d)
		m.open(f)
		if outside {
			m.editOutside(f, f.fields[0])
		}
	})
}

// revisions offers a document's versions, newest first.
func (m *model) revisions(name string) {
	req := memory.DocumentHistoryRequest{Name: name, Paging: memory.Paging{Limit: new(0)}}
	await(m, bind(m, memory.ShowDocumentHistory, req), func(h memory.DocumentHistory) {
		var options []option
		for i, v := range slices.Backward(h.Events) {
			options = append(options, option{
				label: paint.Join(paint.Accent.Textf("%3d  ", i+1), paint.Muted.Textf("%.8s  ", v.Revision), paint.Plain.Text(m.page(0).byline(v.Stamp()))),
				aside: paint.Muted.Text(input.Size(v.Bytes)),
				pick:  func() { m.revision(name, v.Revision, "version "+formatCount(i+1)) },
			})
		}
		m.open(newMenu("Revisions of "+name, options))
	})
}

// revision shows a past version, and offers to set it against the present one or to bring it back.
func (m *model) revision(name, revision, called string) {
	await(m, func(ctx context.Context) (both [2]memory.Document, err error) {
		both[0], err = memory.ShowDocument(ctx, m.memory, memory.ShowDocumentRequest{Name: name, Revision: revision})
		if err == nil {
			both[1], err = memory.ShowDocument(ctx, m.memory, memory.ShowDocumentRequest{Name: name})
		}
		return both, err
	}, func(both [2]memory.Document) {
		then, now := both[0], both[1]
		s := &sheet{title: name + ", " + called, width: 96, body: func(width int) []paint.Line { return prose.Render(then.Text, width) }}
		m.open(s)
		if then.Revision == now.Revision {
			return
		}
		s.buttons = []button{{"c", "Compare", func() {
			m.open(s)
			m.open(&sheet{title: s.title + ", and now", width: 120, body: func(width int) []paint.Line {
				p := m.page(width)
				p.compare(side{capitalize(called), then.Text}, side{"Now", now.Text})
				return p.lines
			}})
		}}}
		if !m.ReadOnly {
			s.buttons = append(s.buttons, button{"e", "Edit from here", func() {
				f := m.documentForm(now)
				f.fields[0].Replace(then.Text)
				m.open(f)
			}})
		}
	})
}
