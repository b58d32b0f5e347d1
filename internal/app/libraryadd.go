package app

import (
	"context"

	"github.com/dipper/dipper/internal/fault"
	"github.com/dipper/dipper/internal/index"
	"github.com/dipper/dipper/internal/memory/event"
	"github.com/dipper/dipper/internal/memory/library"
)

// AddDocument is PutDocument for a writer who has seen no earlier version: with
// no expected revision, it refuses to replace a document of that name.
func (a *App) AddDocument(ctx context.Context, req PutDocumentRequest) (DocumentResult, error) {
	if req.ExpectedRevision != "" {
		return a.PutDocument(ctx, req)
	}
	return command(ctx, a, &req, func(p *project) (result DocumentResult, err error) {
		if result.Name, err = library.Name(req.Name); err != nil {
			return result, err
		}
		result.Revision = library.Revision(req.Text)
		return result, p.write(ctx, func(v *index.View) ([]event.Draft, error) {
			if _, exists := index.Documents().Get(v, result.Name); exists {
				return nil, fault.Conflict("stale-revision", "the Library has a document %s already", result.Name).
					WithHint("edit that one, or choose another name")
			}
			return library.Document{Name: result.Name}.Write(req.Text, "")
		})
	})
}
