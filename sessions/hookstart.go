package sessions

import (
	"context"

	"github.com/dipper/dipper/internal/outside/checkout"
	"github.com/dipper/dipper/internal/outside/harness"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/memory"
	"github.com/dipper/dipper/skills"
)

// StartHook returns the brief with which a conversation opens, or "" in a folder
// that is linked to no project. from is the harness, if one is known.
func StartHook(ctx context.Context, m *memory.Memory, from skills.Harness) (string, error) {
	c, err := checkout.Find(ctx, m.Dir)
	if err != nil || c.Project == "" {
		return "", nil // Most repositories that git cannot read have nothing to do with Dipper.
	}
	o, err := Orient(ctx, m, OrientRequest{})
	if err == nil {
		project.NoteRun(m, from, harness.Start)
	}
	return o.Brief, err
}
