package skills

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/dipper/dipper/internal/base/disk"
	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/input"
	"github.com/dipper/dipper/internal/outside/harness"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/store/local"
	"github.com/dipper/dipper/memory"
)

// ClientsRequest names the clients to set up, or whose set-up to undo.
type ClientsRequest struct {
	// Harnesses is, if empty, every client that is found on this machine.
	Harnesses []Harness `json:"harnesses,omitempty"`
	DryRun    bool      `json:"dryRun,omitempty"`
	Homes     Homes     `json:"-"`
}

// Clients is what became of the clients' files, or in a dry run would.
type Clients struct {
	Harnesses []Harness `json:"harnesses"`
	Changes   []Change  `json:"changes"`
}

// A Change is one thing that a client needs, in one file or folder.
type Change struct {
	Harness Harness `json:"harness"`
	Purpose Purpose `json:"purpose"`
	Path    string  `json:"path"`
	// Changed is false if all was as it should be, or if there is a Problem.
	Changed bool `json:"changed"`
	// Problem says why the change cannot be made.
	Problem string `json:"problem,omitempty"`
}

// A ledger is all that set-up has added on this machine, oldest first.
type ledger struct {
	Settings []addedSetting `json:"settings,omitempty"`
	Skills   []addedLinks   `json:"skills,omitempty"`
	// Folders are those that had to be made.
	Folders []string `json:"folders,omitempty"`
}

type addedSetting struct {
	harness.Setting
	Added harness.Addition `json:"added"`
}

// A clientSetup is one run over the clients' files. It holds the ledger's lock,
// unless it is a dry run.
type clientSetup struct {
	memory *memory.Memory
	ClientsRequest
	ledger
	file    local.File[ledger]
	changes []Change
}

// SetUpClients gives each client the skills, every hook, and leave to write to
// the root. A file that cannot be edited is reported, and stops nothing else.
func SetUpClients(ctx context.Context, m *memory.Memory, req ClientsRequest) (Clients, error) {
	if len(req.Harnesses) == 0 {
		req.Harnesses = req.Homes.Found()
	}
	return changeClients(ctx, m, req, func(s *clientSetup) error {
		for _, n := range s.Harnesses {
			s.linkSkills(n)
			for _, setting := range s.Homes.Settings(n) {
				s.addSetting(setting)
			}
		}
		return nil
	})
}

// UndoClients takes out what SetUpClients added, for every client if none is
// named. What was there before, or has been written since, stays.
func UndoClients(ctx context.Context, m *memory.Memory, req ClientsRequest) (Clients, error) {
	if len(req.Harnesses) == 0 {
		req.Harnesses = harness.All()
	}
	return changeClients(ctx, m, req, func(s *clientSetup) error {
		for i, added := range slices.Backward(slices.Clone(s.Settings)) {
			if slices.Contains(s.Harnesses, added.Client) && s.removeSetting(added) {
				s.Settings = slices.Delete(s.Settings, i, i+1)
			}
		}
		s.unlinkSkills()
		slices.Reverse(s.changes) // The newest had to go first.
		if s.DryRun || len(s.changes) == 0 {
			return nil
		}
		s.removeFolders()
		return s.file.Write(s.ledger)
	})
}

func changeClients(ctx context.Context, m *memory.Memory, req ClientsRequest, change func(*clientSetup) error) (Clients, error) {
	if err := input.Check(&req, true); err != nil {
		return Clients{}, err
	}
	req.Harnesses = slices.DeleteFunc(harness.All(), func(n Harness) bool { return !slices.Contains(req.Harnesses, n) })
	for _, n := range req.Harnesses {
		if !filepath.IsAbs(req.Homes.Folder(n)) || !filepath.IsAbs(req.Homes.SkillFolder(n)) {
			return Clients{}, fault.Environment(fault.CodeNoHome, "cannot tell where %s keeps its settings and skills", n.Title()).
				WithHint("set HOME, and any variable that moves the client's folder, to an absolute path")
		}
	}

	s := &clientSetup{memory: m, ClientsRequest: req, file: local.At[ledger](local.Root(m.Root).Setup()), changes: []Change{}}
	if !req.DryRun {
		if err := os.MkdirAll(filepath.Dir(s.file.Path), disk.DirMode); err != nil {
			return Clients{}, project.Explain(m, err)
		}
		release, err := disk.Lock(ctx, s.file.Path+".lock")
		if err != nil {
			return Clients{}, project.Explain(m, err)
		}
		defer release()
	}
	var err error
	s.ledger, err = s.file.Read()
	if err != nil {
		return Clients{}, fault.Environment(fault.CodeBadSettings, "the record of earlier set-ups is damaged: %w", err).
			WithHint("remove that file; `dipper hook uninstall` takes hooks out without it")
	}
	err = change(s)
	return Clients{Harnesses: req.Harnesses, Changes: s.changes}, project.Explain(m, err)
}

func (s *clientSetup) report(n Harness, purpose Purpose, path string, changed bool, err error) {
	c := Change{Harness: n, Purpose: purpose, Path: path, Changed: changed && err == nil}
	if err != nil {
		c.Problem = err.Error()
	}
	s.changes = append(s.changes, c)
}

func (s *clientSetup) addSetting(setting harness.Setting) {
	var earlier harness.Addition
	for _, added := range s.Settings {
		if added.Setting == setting {
			earlier = added.Added
		}
	}
	before, err := readSettings(setting.Path)
	if err != nil {
		s.report(setting.Client, setting.Purpose, setting.Path, false, err)
		return
	}
	after, added, err := setting.Add(before, s.memory.Root, earlier)
	if errors.Is(err, harness.ErrNotNeeded) {
		return
	}
	changed := err == nil && !bytes.Equal(before, after)
	if changed && !s.DryRun {
		// The ledger comes first, so that a kill leaves nothing that cannot be undone.
		s.Settings = append(s.Settings, addedSetting{setting, added})
		err = s.prepare(filepath.Dir(setting.Path))
		if err == nil {
			err = writeSettings(setting.Path, after)
		}
	}
	s.report(setting.Client, setting.Purpose, setting.Path, changed, err)
}

// prepare saves the ledger, and makes a folder that is about to be written in.
func (s *clientSetup) prepare(folder string) error {
	for dir := folder; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Lstat(dir); !errors.Is(err, fs.ErrNotExist) {
			break
		}
		s.Folders = append(s.Folders, dir)
	}
	if err := s.file.Write(s.ledger); err != nil {
		return fmt.Errorf("record the change: %w", err)
	}
	return os.MkdirAll(folder, disk.DirMode)
}

// removeSetting reports whether the setting is out of its file.
func (s *clientSetup) removeSetting(added addedSetting) bool {
	before, err := readSettings(added.Path)
	after := before
	if err == nil {
		after, err = added.Remove(before, added.Added)
	}
	changed := err == nil && (!bytes.Equal(before, after) || (before == nil) != (after == nil))
	if changed && !s.DryRun {
		err = writeSettings(added.Path, after)
	}
	s.report(added.Client, added.Purpose, added.Path, changed, err)
	return err == nil
}

// removeFolders removes those that set-up made and that are empty again.
func (s *clientSetup) removeFolders() {
	slices.Sort(s.Folders)
	slices.Reverse(s.Folders) // A folder now follows all that are inside it.
	s.Folders = slices.DeleteFunc(s.Folders, func(dir string) bool {
		info, err := os.Lstat(dir)
		return err != nil || !info.IsDir() || os.Remove(dir) == nil
	})
}
