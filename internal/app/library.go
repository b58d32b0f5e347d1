package app

import (
	"context"
	"strings"

	"github.com/dipper/dipper/internal/fault"
	"github.com/dipper/dipper/internal/index"
	"github.com/dipper/dipper/internal/memory/event"
	"github.com/dipper/dipper/internal/memory/library"
	"github.com/dipper/dipper/internal/text"
)

// A DocumentSummary is a Library document without its text.
type DocumentSummary struct {
	Name string `json:"name"`
	// Title is its first line.
	Title    string      `json:"title"`
	Revision string      `json:"revision"`
	Bytes    int         `json:"bytes"`
	Versions int         `json:"versions"`
	Updated  event.Stamp `json:"updated"`
}

// A Document is a Library document.
type Document struct {
	DocumentSummary
	Text      string           `json:"text"`
	Conflicts []event.Conflict `json:"conflicts"`
}

func documentSummary(d library.Document) DocumentSummary {
	return DocumentSummary{d.Name, d.Title(), d.Revision(), len(d.Text.Value()), d.Versions, d.Updated}
}

func findDocument(v *index.View, name string) (library.Document, error) {
	d, ok := index.Documents().Get(v, strings.ToLower(strings.TrimSpace(name)))
	if !ok {
		return d, fault.Usage("unknown-document", "the Library has no document %q", text.Clip(name, 120)).
			WithHint("see what it has with `dipper library list`, or add one with `dipper library put NAME --file FILE`")
	}
	return d, nil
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
func (a *App) PutDocument(ctx context.Context, req PutDocumentRequest) (DocumentResult, error) {
	return command(ctx, a, &req, func(p *project) (DocumentResult, error) {
		name, err := library.Name(req.Name)
		if err != nil {
			return DocumentResult{}, err
		}
		err = p.write(ctx, func(v *index.View) ([]event.Draft, error) {
			d, _ := index.Documents().Get(v, name)
			d.Name = name
			return d.Write(req.Text, req.ExpectedRevision)
		})
		if err != nil {
			return DocumentResult{}, err
		}
		return view(ctx, p, func(v *index.View) (DocumentResult, error) {
			d, err := findDocument(v, name)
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
func (a *App) ShowDocument(ctx context.Context, req ShowDocumentRequest) (Document, error) {
	return query(ctx, a, &req, func(_ *project, v *index.View) (Document, error) {
		d, err := findDocument(v, req.Name)
		if err == nil && req.Revision != "" {
			d, err = documentAt(v, d.Name, req.Revision)
		}
		return Document{documentSummary(d), d.Text.Value(), listed(d.Conflicts())}, err
	})
}

func documentAt(v *index.View, name, revision string) (library.Document, error) {
	var d library.Document
	for _, s := range v.EventsOf(event.About(library.SubjectKind, name), index.Page{}) {
		if d.Apply(s.Event, event.SawAll) == nil && strings.HasPrefix(d.Revision(), revision) {
			return d, nil
		}
	}
	return d, fault.Usage("unknown-revision", "document %s has no revision %q", name, text.Clip(revision, 40)).
		WithHint("list them with `dipper library history %s`", name)
}

// A DocumentList is a part of the Library, oldest first.
type DocumentList struct {
	Documents []DocumentSummary `json:"documents"`
	Paged
}

// ListDocuments lists the Library.
func (a *App) ListDocuments(ctx context.Context, req Paging) (DocumentList, error) {
	return query(ctx, a, &req, func(_ *project, v *index.View) (DocumentList, error) {
		all := index.Filter{OldestFirst: true}
		return DocumentList{each(index.Documents().List(v, all, req.page()), documentSummary), req.of(index.Documents().Count(v, all))}, nil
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

// DocumentHistory lists a document's versions, without their text.
func (a *App) DocumentHistory(ctx context.Context, req DocumentHistoryRequest) (DocumentHistory, error) {
	return query(ctx, a, &req, func(p *project, v *index.View) (DocumentHistory, error) {
		d, err := findDocument(v, req.Name)
		if err != nil {
			return DocumentHistory{}, err
		}
		h := p.history(v, event.About(library.SubjectKind, d.Name), req.Paging)
		return DocumentHistory{each(h.Events, func(e Event) Version {
			var then library.Document
			_ = then.Apply(e.Event, event.SawAll) // An event that is no version has no revision.
			e.Data = nil
			return Version{e, then.Revision(), len(then.Text.Value())}
		}), h.Paged}, nil
	})
}
