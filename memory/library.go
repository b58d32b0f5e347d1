package memory

import (
	"context"
	"strings"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/rules/library"
	"github.com/dipper/dipper/internal/store/index"
)

// A DocumentSummary is a Library document without its text.
type DocumentSummary struct {
	Name string `json:"name"`
	// Title is its first line.
	Title    string `json:"title"`
	Revision string `json:"revision"`
	Bytes    int    `json:"bytes"`
	Versions int    `json:"versions"`
	Updated  Stamp  `json:"updated"`
}

// A Document is a Library document.
type Document struct {
	DocumentSummary
	Text      string     `json:"text"`
	Conflicts []Conflict `json:"conflicts"`
}

func documentSummary(d library.Document) DocumentSummary {
	return DocumentSummary{Name: d.Name, Title: d.Title(), Revision: d.Revision(), Bytes: len(d.Text.Value()), Versions: d.Versions, Updated: d.Updated}
}

// PutDocumentRequest is a new version of a document.
type PutDocumentRequest struct {
	Name string `json:"name" need:""`
	Text string `json:"text" need:"" limit:"document"`
	// ExpectedRevision, if given, must be the document's present revision.
	ExpectedRevision string `json:"expectedRevision,omitempty"`
	Authored
}

// A DocumentResult is a document as a write has left it.
type DocumentResult struct {
	DocumentSummary
	Receipt
}

// PutDocument writes a document, and keeps its earlier versions.
func PutDocument(ctx context.Context, m *Memory, req PutDocumentRequest) (DocumentResult, error) {
	return project.Command(ctx, m, &req, func(p *project.Project) (DocumentResult, error) {
		name, err := library.Name(req.Name)
		if err != nil {
			return DocumentResult{}, err
		}
		err = p.Write(ctx, func(v *index.View) ([]event.Draft, error) {
			d, _ := index.Documents().Get(v, name)
			d.Name = name
			return d.Write(req.Text, req.ExpectedRevision)
		})
		if err != nil {
			return DocumentResult{}, err
		}
		return project.View(ctx, p, func(v *index.View) (DocumentResult, error) {
			d, err := project.FindDocument(v, name)
			return DocumentResult{DocumentSummary: documentSummary(d)}, err
		})
	})
}

// ShowDocumentRequest names a document, and perhaps one of its past revisions.
type ShowDocumentRequest struct {
	Name     string `json:"name" need:""`
	Revision string `json:"revision,omitempty"`
}

// ShowDocument returns a document.
func ShowDocument(ctx context.Context, m *Memory, req ShowDocumentRequest) (Document, error) {
	return project.Query(ctx, m, &req, func(_ *project.Project, v *index.View) (Document, error) {
		d, err := project.FindDocument(v, req.Name)
		if err == nil && req.Revision != "" {
			d, err = documentAt(v, d.Name, req.Revision)
		}
		return Document{DocumentSummary: documentSummary(d), Text: d.Text.Value(), Conflicts: lists.NonNil(d.Conflicts())}, err
	})
}

func documentAt(v *index.View, name, revision string) (library.Document, error) {
	var d library.Document
	for _, s := range v.EventsOf(event.About(library.SubjectKind, name), index.Page{}) {
		if d.Apply(s.Event, event.SawAll) == nil && strings.HasPrefix(d.Revision(), revision) {
			return d, nil
		}
	}
	return d, fault.Usage(fault.CodeUnknownRevision, "document %s has no revision %q", name, text.Clip(revision, 40)).
		WithHint("list them with `dipper library history %s`", name)
}

// A DocumentList is a part of the Library, oldest first.
type DocumentList struct {
	Documents []DocumentSummary `json:"documents"`
	Paged
}

// ListDocuments lists the Library.
func ListDocuments(ctx context.Context, m *Memory, req Paging) (DocumentList, error) {
	return project.Query(ctx, m, &req, func(_ *project.Project, v *index.View) (DocumentList, error) {
		all := index.Filter{OldestFirst: true}
		page := index.Documents().List(v, all, project.PageFor(req))
		return DocumentList{Documents: lists.Map(page, documentSummary), Paged: project.PagedAt(req, index.Documents().Count(v, all))}, nil
	})
}

// DocumentHistoryRequest names a document.
type DocumentHistoryRequest struct {
	Name string `json:"name" need:""`
	Paging
}

// A Version is one writing of a document.
type Version struct {
	Event
	Revision string `json:"revision"`
	Bytes    int    `json:"bytes"`
}

// A DocumentHistory is a part of a document's versions, oldest first.
type DocumentHistory struct {
	Events []Version `json:"events"`
	Paged
}

// ShowDocumentHistory lists a document's versions, without their text.
func ShowDocumentHistory(ctx context.Context, m *Memory, req DocumentHistoryRequest) (DocumentHistory, error) {
	return project.Query(ctx, m, &req, func(p *project.Project, v *index.View) (DocumentHistory, error) {
		d, err := project.FindDocument(v, req.Name)
		if err != nil {
			return DocumentHistory{}, err
		}
		h := p.History(v, event.About(library.SubjectKind, d.Name), req.Paging)
		return DocumentHistory{Events: lists.Map(h.Events, func(e Event) Version {
			var then library.Document
			_ = then.Apply(e.Event, event.SawAll) // An event that is no version has no revision.
			e.Data = nil
			return Version{Event: e, Revision: then.Revision(), Bytes: len(then.Text.Value())}
		}), Paged: h.Paged}, nil
	})
}
