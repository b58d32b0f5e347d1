package sync

import (
	"context"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/memory"
)

// attachPersonal fetches the personal memory that another machine has shared. Notes
// that this machine has already are kept, and are shared from now on.
func attachPersonal(ctx context.Context, m *memory.Memory, req AttachRequest) (Attached, error) {
	if req.ProjectID != "" {
		return Attached{}, fault.Invalid([]string{"a personal memory has no project id"}, "run `dipper attach --personal` alone")
	}
	r, err := project.ConnectedRemote(m)
	if err != nil {
		return Attached{}, err
	}
	received, err := project.FetchProject(ctx, m, r, project.PersonalID, nil, req.Transfer)
	if err != nil {
		return Attached{}, project.Explain(m, err)
	}
	return Attached{Project: project.Describe(ctx, m, project.PersonalID, false), Remote: r.URL, Received: received}, nil
}
