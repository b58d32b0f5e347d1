package sessions

import (
	"context"
	"slices"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/input"
	"github.com/dipper/dipper/internal/outside/checkout"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/project/conversations"
	"github.com/dipper/dipper/memory"
	"github.com/dipper/dipper/skills"
)

// SetupRequest asks for all that a checkout and the user's clients need.
type SetupRequest struct {
	skills.ClientsRequest
	// NoConversations leaves the reading of conversations as it is.
	NoConversations bool `json:"noConversations,omitempty"`
	// SkipImports lists the paths of imports that a dry run offered, and that are not wanted.
	SkipImports []string `json:"skipImports,omitempty"`
	// Progress is told what is being done, and what share of it is done. It may be nil.
	Progress func(doing string, done float64) `json:"-"`
}

// A SetupReport is what set-up did, or in a dry run would do.
type SetupReport struct {
	DryRun bool `json:"dryRun"`
	// Changed is false if all was set up already.
	Changed bool         `json:"changed"`
	Project SetupProject `json:"project"`
	skills.Clients
	Conversations SetupConversations `json:"conversations"`
	Imports       []SetupImport      `json:"imports"`
	// Holds is null in a dry run.
	Holds *Holdings `json:"holds"`
	// Steps are what only the user can do.
	Steps []string `json:"steps"`
}

// SetupConversations says whether the project reads conversations afterwards.
type SetupConversations struct {
	Enabled bool `json:"enabled"`
	Changed bool `json:"changed"`
}

// ExitCode is 1 if a part of the set-up could not be done.
func (r SetupReport) ExitCode() int {
	if slices.ContainsFunc(r.Imports, func(i SetupImport) bool { return i.Problem != "" }) {
		return fault.ExitNo
	}
	return exitCodeOf(r.Changes)
}

func exitCodeOf(changes []skills.Change) int {
	if slices.ContainsFunc(changes, func(c skills.Change) bool { return c.Problem != "" }) {
		return fault.ExitNo
	}
	return 0
}

func anyChanged(changes []skills.Change) bool {
	return slices.ContainsFunc(changes, func(c skills.Change) bool { return c.Changed })
}

// Setup gives the checkout a project, sets up the clients, turns on
// conversations and imports what it finds. Doing it twice changes nothing.
func Setup(ctx context.Context, m *memory.Memory, req SetupRequest) (SetupReport, error) {
	if err := input.Check(&req, true); err != nil {
		return SetupReport{}, err
	}
	c, err := project.FindCheckout(ctx, m)
	if err != nil {
		return SetupReport{}, err
	}
	r := SetupReport{DryRun: req.DryRun, Steps: []string{}}
	r.Project, err = chooseProject(ctx, m, c)
	if err == nil && !req.DryRun {
		r.Project, err = joinProject(ctx, m, r.Project)
	}
	if err != nil {
		return SetupReport{}, err
	}
	// In a dry run, a project that the checkout has yet to join cannot be asked.
	linked := !req.DryRun || r.Project.Action == ProjectKept

	r.Clients, err = skills.SetUpClients(ctx, m, req.ClientsRequest)
	if err != nil {
		return SetupReport{}, err
	}
	r.Conversations, err = setUpConversations(ctx, m, req, linked)
	if err != nil {
		return SetupReport{}, err
	}
	r.Imports = importFound(ctx, m, c, req, linked)
	r.Changed = r.Project.Action != ProjectKept || anyChanged(r.Changes) || r.Conversations.Changed ||
		slices.ContainsFunc(r.Imports, func(i SetupImport) bool { return i.Changed })
	if req.DryRun {
		return r, nil
	}
	r.Steps = ownSteps(ctx, m, c, req.Homes, r.Harnesses)
	r.Holds, err = countHoldings(ctx, m)
	return r, err
}

func setUpConversations(ctx context.Context, m *memory.Memory, req SetupRequest, linked bool) (SetupConversations, error) {
	if !req.NoConversations && !req.DryRun {
		enable := EnableConversationsRequest{Homes: req.Homes}
		if req.Progress != nil {
			enable.Progress = func(done, total int) { req.Progress("reading conversations", float64(done)/float64(max(total, 1))) }
		}
		status, err := EnableConversations(ctx, m, enable)
		return SetupConversations{Enabled: status.Enabled, Changed: status.Changed}, err
	}
	enabled := false
	if linked {
		var err error
		enabled, err = conversationsEnabled(ctx, m)
		if err != nil {
			return SetupConversations{}, err
		}
	}
	if req.NoConversations {
		return SetupConversations{Enabled: enabled}, nil
	}
	return SetupConversations{Enabled: true, Changed: !enabled}, nil
}

// conversationsEnabled reads no transcript, so it suits a dry run.
func conversationsEnabled(ctx context.Context, m *memory.Memory) (bool, error) {
	return project.UseUnchecked(ctx, m, func(p *project.Project) (bool, error) { return conversations.Enabled(p), nil })
}

// Undone is what undoing the set-up did, or in a dry run would do.
type Undone struct {
	DryRun  bool            `json:"dryRun"`
	Changed bool            `json:"changed"`
	Changes []skills.Change `json:"changes"`
	// Conversations is of the caller's project.
	Conversations SetupConversations `json:"conversations"`
}

// ExitCode is 1 if something could not be taken out.
func (u Undone) ExitCode() int { return exitCodeOf(u.Changes) }

// UndoSetup gives the clients their files back. Unless it is asked for some
// clients only, it also stops the caller's project reading conversations. The
// memory, and the checkout's link to it, stay.
func UndoSetup(ctx context.Context, m *memory.Memory, req skills.ClientsRequest) (Undone, error) {
	clients, err := skills.UndoClients(ctx, m, req)
	if err != nil {
		return Undone{}, err
	}
	u := Undone{DryRun: req.DryRun, Changed: anyChanged(clients.Changes), Changes: clients.Changes}
	if c, _ := checkout.Find(ctx, m.Dir); c.Project == "" {
		return u, nil
	}
	enabled, err := conversationsEnabled(ctx, m)
	if err != nil || !enabled || len(req.Harnesses) > 0 {
		u.Conversations.Enabled = enabled
		return u, err
	}
	u.Changed = true
	u.Conversations.Changed = true
	if !req.DryRun {
		_, err = DisableConversations(ctx, m, struct{}{})
	}
	return u, err
}
