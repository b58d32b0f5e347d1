package views

import (
	"context"

	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/memory"
)

// Head returns a value that changes whenever the project's records do. It costs
// a few file reads, so a front end that stays open can poll it.
func Head(ctx context.Context, m *memory.Memory) (string, error) {
	return project.UseUnchecked(ctx, m, func(p *project.Project) (string, error) { return p.Store.Head() })
}
