package jury

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/dipper/dipper/internal/base/disk"
	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/secret"
	"github.com/dipper/dipper/internal/outside/panel"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/store/local"
	"github.com/dipper/dipper/memory"
)

// RosterRequest asks for the roster of this machine.
type RosterRequest struct {
	// Roster is the path of another than the root's.
	Roster string `json:"roster,omitempty"`
	// Save writes the proposal as the roster, if there is none.
	Save bool `json:"save,omitempty"`
}

// A RosterResult is a roster, what it lacks, and what could be made of the installed clients.
type RosterResult struct {
	Path   string `json:"path"`
	Exists bool   `json:"exists"`
	Roster
	Missing   []string `json:"missing"`
	Installed []Preset `json:"installed"`
	Proposal  Roster   `json:"proposal"`
	// ProposalLacks is empty if the proposal would do for a run.
	ProposalLacks []string `json:"proposalLacks"`
}

// rosterPath returns where the roster is. A relative name is taken from the caller's folder.
func rosterPath(m *memory.Memory, name string) string {
	switch {
	case name == "":
		return local.Root(m.Root).Roster()
	case filepath.IsAbs(name):
		return name
	}
	return filepath.Join(project.TypedIn(m), name)
}

// loadRoster reads a roster. The root's is empty if it does not exist.
func loadRoster(m *memory.Memory, name string) (r panel.Roster, exists bool, err error) {
	path := rosterPath(m, name)
	if _, err := os.Lstat(path); name == "" && errors.Is(err, fs.ErrNotExist) {
		return panel.Propose(nil), false, nil
	}
	r, err = panel.Load(path)
	return r, true, err
}

// ShowRoster shows the roster and proposes one. It needs no project, and runs no client.
func ShowRoster(_ context.Context, mem *memory.Memory, req RosterRequest) (result RosterResult, err error) {
	result.Path = rosterPath(mem, req.Roster)
	result.Installed = []panel.Preset{}
	for _, name := range panel.Preset("").Choices() {
		if _, err := exec.LookPath(name); err == nil {
			result.Installed = append(result.Installed, panel.Preset(name))
		}
	}
	result.Proposal = panel.Propose(result.Installed)
	result.ProposalLacks = result.Proposal.Missing("", true)
	if req.Save {
		if err := saveProposal(result); err != nil {
			return result, project.Explain(mem, err)
		}
	}
	result.Roster, result.Exists, err = loadRoster(mem, req.Roster)
	result.Missing = result.Roster.Missing("", true)
	for _, m := range slices.Concat(result.Jurors, result.Readers) {
		for _, args := range [][]string{m.Command, m.Args} {
			for i := range args {
				args[i], _ = secret.Mask(args[i])
			}
		}
	}
	return result, err
}

func saveProposal(r RosterResult) error {
	if _, err := os.Lstat(r.Path); err == nil {
		return fault.Conflict(fault.CodeRosterExists, "there is a roster at %s already", r.Path).WithHint("edit it, or remove it and save again")
	}
	if len(r.ProposalLacks) > 0 {
		return fault.Usage(fault.CodeIncompleteRoster, "the installed clients do not make a roster, which needs").Because(r.ProposalLacks...).
			WithHint("install two of claude, codex and gemini, or write %s as `dipper jury roster --help` shows", r.Path)
	}
	data, err := json.MarshalIndent(r.Proposal, "", "  ")
	if err != nil {
		return err
	}
	return disk.Replace(r.Path, append(data, '\n'), true)
}
