package sessions

import (
	"context"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/outside/checkout"
	"github.com/dipper/dipper/internal/outside/harness"
	"github.com/dipper/dipper/internal/outside/importers"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/store/index"
	"github.com/dipper/dipper/memory"
	"github.com/dipper/dipper/skills"
)

// A SetupImport is a tracker, or a client's own memory, that set-up found.
type SetupImport struct {
	Format memory.ImportFormat `json:"format"`
	Path   string              `json:"path"`
	// Changed is false if the project has all of it already, or if there is a Problem.
	Changed bool `json:"changed"`
	// Problem says why it cannot be imported.
	Problem string `json:"problem,omitempty"`
}

// importFound imports each source that is found and wanted. One that fails stops no other.
func importFound(ctx context.Context, m *memory.Memory, c checkout.Checkout, req SetupRequest, linked bool) []SetupImport {
	sources := importers.TrackersIn(c.Top)
	// Clients keep one memory for all the worktrees of a repository.
	for _, folder := range req.Homes.MemoryFolders(mainWorktree(c)) {
		sources = append(sources, importers.Location{Format: importers.Markdown, Path: folder})
	}
	imports := []SetupImport{}
	for _, source := range sources {
		if slices.Contains(req.SkipImports, source.Path) {
			continue
		}
		found := SetupImport{Format: source.Format, Path: source.Path, Changed: true}
		if linked {
			r, err := memory.Import(ctx, m, memory.ImportRequest{Path: source.Path, Format: source.Format, DryRun: req.DryRun, Progress: req.Progress})
			found.Changed = err == nil && r.Created+r.Updated+r.Notes.Created+r.Notes.Updated+r.Documents.Created+r.Documents.Updated > 0
			if err != nil {
				found.Problem = text.Line(fault.From(err).Error(), 400)
			}
		}
		imports = append(imports, found)
	}
	return imports
}

// mainWorktree returns the top of the worktree that holds the repository itself.
func mainWorktree(c checkout.Checkout) string {
	// Another worktree's git folder is MAIN/.git/worktrees/NAME.
	if parent := filepath.Dir(c.GitDir); filepath.Base(parent) == "worktrees" {
		return filepath.Dir(filepath.Dir(parent))
	}
	return c.Top
}

// Holdings counts what a project's memory holds.
type Holdings struct {
	Cards         int `json:"cards"`
	Notes         int `json:"notes"`
	Documents     int `json:"documents"`
	Conversations int `json:"conversations"`
}

func countHoldings(ctx context.Context, m *memory.Memory) (*Holdings, error) {
	conversations, err := ListConversations(ctx, m, ListConversationsRequest{})
	if err != nil {
		return nil, err
	}
	notes, err := memory.ListNotes(ctx, m, memory.ListNotesRequest{})
	if err != nil {
		return nil, err
	}
	library, err := memory.ListDocuments(ctx, m, memory.Paging{})
	if err != nil {
		return nil, err
	}
	return project.Query(ctx, m, &struct{}{}, func(_ *project.Project, v *index.View) (*Holdings, error) {
		return &Holdings{Cards: v.CountCards(index.CardFilter{}), Notes: notes.Total, Documents: library.Total, Conversations: conversations.Total}, nil
	})
}

// ownSteps lists what the user must still do for the clients to work.
func ownSteps(ctx context.Context, m *memory.Memory, c checkout.Checkout, homes skills.Homes, clients []skills.Harness) []string {
	if len(clients) == 0 {
		return []string{"No agent client was found. Install one and run `dipper setup` again, or name it with --harness."}
	}
	steps := []string{}
	if _, err := exec.LookPath("dipper"); err != nil {
		steps = append(steps, "Put dipper on your PATH: hooks and agents call it by its name.")
	}
	if m.Root != homes.UsualRoot() {
		steps = append(steps, "Keep DIPPER_ROOT set to "+m.Root+" wherever you start an agent: its hooks inherit it.")
	}
	for _, f := range skills.Doctor(ctx, m, homes) {
		if f.Name == "skills" && f.Status != project.Healthy {
			steps = append(steps, "Skills that were there before are "+text.Clip(f.Detail, 400)+". Remove them, then run `dipper setup` again.")
		}
	}
	if slices.Contains(clients, harness.Gemini) && homes.GeminiSandboxesTools(c.Top) {
		steps = append(steps, "Allow it when Gemini CLI asks to let dipper write to "+m.Root+": its tool sandbox does not heed the setting.")
	}
	for _, client := range clients {
		steps = append(steps, hookSteps(client, homes, c)...)
	}
	return steps
}

// hookSteps lists what the user must still do for a client to run its hooks.
func hookSteps(client skills.Harness, homes skills.Homes, c checkout.Checkout) []string {
	var steps []string
	hooks, _ := project.InstalledHooks(client, homes, c) // A file that cannot be read has been reported.
	if i := slices.IndexFunc(hooks, func(h project.InstalledHook) bool { return h.Skipped }); i >= 0 {
		steps = append(steps, "Take the comments and trailing commas out of "+hooks[i].Path+". Until then "+client.Title()+" skips all of it.")
	}
	if client == harness.Codex && slices.ContainsFunc(hooks, func(h project.InstalledHook) bool { return !h.TrustedByCodex(homes) }) {
		steps = append(steps, "Start codex and trust Dipper's hooks with /hooks. Until then it skips them and says nothing.")
	}
	return steps
}
