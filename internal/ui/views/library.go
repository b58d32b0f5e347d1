package views

import (
	"context"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/rules/library"
	"github.com/dipper/dipper/internal/store/index"
	"github.com/dipper/dipper/memory"
)

// AddDocument is PutDocument for a writer who has seen no earlier version: with
// no expected revision, it refuses to replace a document of that name.
func AddDocument(ctx context.Context, m *memory.Memory, req memory.PutDocumentRequest) (memory.DocumentResult, error) {
	if req.ExpectedRevision != "" {
		return memory.PutDocument(ctx, m, req)
	}
	return project.Command(ctx, m, &req, func(p *project.Project) (result memory.DocumentResult, err error) {
		result.Name, err = library.Name(req.Name)
		if err != nil {
			return result, err
		}
		result.Revision = library.Revision(req.Text)
		return result, p.Write(ctx, func(v *index.View) ([]event.Draft, error) {
			if _, exists := index.Documents().Get(v, result.Name); exists {
				return nil, fault.Conflict(fault.CodeStaleRevision, "the Library has a document %s already", result.Name).
					WithHint("edit that one, or choose another name")
			}
			return library.Document{Name: result.Name}.Write(req.Text, "")
		})
	})
}
