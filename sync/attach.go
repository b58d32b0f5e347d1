package sync

import (
	"context"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/store/remote"
	"github.com/dipper/dipper/memory"
)

// AttachRequest asks for a shared project.
type AttachRequest struct {
	// ProjectID may be cut short, or left out where only one project fits the checkout.
	ProjectID string `json:"projectId,omitempty"`
	// Pick, if it is set, asks a person to choose among projects. It returns the
	// index of one, or false for none.
	Pick func(labels []string) (int, bool) `json:"-"`
	memory.Transfer
}

// Attached is the project that a checkout now belongs to.
type Attached struct {
	memory.Project
	Remote string `json:"remote"`
	// Received counts the events that came.
	Received int `json:"received"`
}

// Attach fetches a shared project and links the caller's checkout to it. It
// never makes a project, nor takes one other than that which was asked for.
func Attach(ctx context.Context, m *memory.Memory, req AttachRequest) (Attached, error) {
	if m.Personal {
		return attachPersonal(ctx, m, req)
	}
	c, err := project.FindCheckout(ctx, m)
	if err != nil {
		return Attached{}, err
	}
	req.ProjectID = strings.ToLower(strings.TrimSpace(req.ProjectID))
	if c.Project != "" {
		if !strings.HasPrefix(strings.ToLower(c.Project), req.ProjectID) {
			return Attached{}, project.LinkedElsewhere(c)
		}
		req.ProjectID = strings.ToLower(c.Project)
	}
	r, err := project.ConnectedRemote(m)
	if err == nil {
		err = project.ApartFromCode(ctx, c, r)
	}
	if err != nil {
		return Attached{}, err
	}
	offered, err := r.Projects(ctx)
	if err != nil {
		return Attached{}, err
	}
	var roots []string
	if req.ProjectID == "" {
		roots = c.RootCommits(ctx)
	}
	chosen, err := chooseProject(offered, roots, req)
	if err != nil {
		return Attached{}, err
	}

	received, err := project.FetchProject(ctx, m, r, chosen.ID, roots, req.Transfer)
	if err == nil && c.Project == "" {
		err = project.Link(ctx, m, c, chosen.ID)
	}
	if err != nil {
		return Attached{}, project.Explain(m, err)
	}
	return Attached{Project: project.Describe(ctx, m, chosen.ID, true), Remote: r.URL, Received: received}, nil
}

// chooseProject returns the one of offered that a request means, in a checkout with these roots.
func chooseProject(offered []remote.Project, roots []string, req AttachRequest) (remote.Project, error) {
	those := func(fits func(remote.Project) bool) []remote.Project {
		return slices.DeleteFunc(slices.Clone(offered), func(p remote.Project) bool { return !fits(p) })
	}
	named := those(func(p remote.Project) bool { return strings.HasPrefix(p.ID, req.ProjectID) })
	matching := those(func(p remote.Project) bool { return project.SameRepository(roots, p.RootCommits) })
	possible := those(func(p remote.Project) bool { return !project.OtherRepository(roots, p.RootCommits) })
	switch {
	case len(offered) == 0:
		return remote.Project{}, fault.Usage(fault.CodeUnknownProject, "the remote holds no project").
			WithHint("run `dipper share` on the machine that has it")
	case len(named) == 0:
		return remote.Project{}, fault.Usage(fault.CodeUnknownProject, "the remote has no project %q; it has", text.Clip(req.ProjectID, 80)).
			Because(lists.Map(offered, project.OfferLabel)...).WithHint("give the id of one of these, or run `dipper share` on the machine that has it")
	case len(possible) == 0:
		return remote.Project{}, project.OfAnotherRepository(offered...)
	case len(named) == 1:
		return named[0], nil
	case req.ProjectID != "":
		return remote.Project{}, project.Ambiguous(req.ProjectID, "project", lists.Map(named, project.OfferLabel))
	case len(matching) == 1:
		return matching[0], nil
	case len(matching) > 1:
		possible = matching
	}
	if req.Pick != nil {
		if i, ok := req.Pick(lists.Map(possible, project.OfferLabel)); ok {
			return possible[i], nil
		}
	}
	return remote.Project{}, fault.Usage(fault.CodeAmbiguous, "nothing tells which of the remote's projects is this checkout's").
		Because(lists.Map(offered, project.OfferLabel)...).WithHint("run `dipper attach PROJECT_ID`")
}
