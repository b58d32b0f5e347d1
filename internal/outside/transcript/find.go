package transcript

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/base/disk"
	"github.com/dipper/dipper/internal/outside/harness"
)

const jsonLines = ".jsonl"

// A Home is the folder in which one client keeps its data.
type Home struct {
	Client harness.Name `json:"client"`
	Path   string       `json:"path"`
}

// HomesOf returns the home of every client, whether or not it is installed.
func HomesOf(h harness.Homes) []Home {
	return []Home{
		{harness.Claude, h.Folder(harness.Claude)},
		{harness.Codex, h.Folder(harness.Codex)},
		{harness.Gemini, h.Folder(harness.Gemini)},
		{harness.Copilot, h.Folder(harness.Copilot)},
		{harness.OpenCode, h.OpenCodeData()},
	}
}

// A Folder holds transcripts. For OpenCode it is the database.
type Folder struct {
	Client harness.Name
	Path   string
}

// Folder returns the one that lists s.
func (s Source) Folder() Folder {
	path := filepath.Dir(s.Path)
	switch s.Client {
	case harness.OpenCode:
		path = s.Path
	case harness.Copilot:
		path = filepath.Dir(path)
	}
	return Folder{Client: s.Client, Path: path}
}

// Folders returns those that may hold transcripts made in or below tops. Unless
// all is true, it leaves out those to which the client no longer adds.
func (h Home) Folders(tops []string, all bool) []Folder {
	var paths []string
	switch h.Client {
	case harness.Claude:
		paths = claudeFolders(filepath.Join(h.Path, "projects"), tops)
	case harness.Codex:
		paths = codexFolders(h.Path, all)
	case harness.Gemini:
		paths = geminiFolders(h.Path, tops)
	case harness.Copilot:
		paths = []string{filepath.Join(h.Path, "session-state")}
	case harness.OpenCode:
		paths = []string{filepath.Join(h.Path, "opencode.db")}
	}
	folders := make([]Folder, len(paths))
	for i, path := range paths {
		folders[i] = Folder{Client: h.Client, Path: path}
	}
	return folders
}

// claudeFolders returns the projects whose names start as those of tops do. Two
// paths can share a name, so each transcript's header still has to be checked.
func claudeFolders(projects string, tops []string) []string {
	var names []string
	for _, top := range tops {
		names = append(names, harness.ClaudeName(top))
	}
	var paths []string
	for _, name := range namesIn(projects) {
		if opensWithAny(name, names...) {
			paths = append(paths, filepath.Join(projects, name))
		}
	}
	return paths
}

// codexFolders returns the folders of days, the latest first.
func codexFolders(home string, all bool) []string {
	const latest, levels = 3, 3 // The levels are year, month and day.
	var days []string
	var descend func(folder string, depth int)
	descend = func(folder string, depth int) {
		if depth == 0 {
			days = append(days, folder)
			return
		}
		for _, name := range slices.Backward(namesIn(folder)) {
			if all || len(days) < latest {
				descend(filepath.Join(folder, name), depth-1)
			}
		}
	}
	descend(filepath.Join(home, "sessions"), levels)
	if all {
		days = append(days, filepath.Join(home, "archived_sessions"))
	}
	return days
}

func geminiFolders(home string, tops []string) []string {
	data, _ := os.ReadFile(filepath.Join(home, "projects.json")) // With none, there are no projects.
	registry, _ := decode[struct {
		Projects map[string]string `json:"projects"`
	}](data)
	var paths []string
	for folder, name := range registry.Projects {
		within := func(top string) bool { return disk.Within(top, folder) }
		if filepath.IsLocal(name) && slices.ContainsFunc(tops, within) {
			paths = append(paths, filepath.Join(home, "tmp", name, "chats"))
		}
	}
	return paths
}

// Stamp returns what changes when a transcript is added to f. For OpenCode it
// also changes when one grows.
func (f Folder) Stamp() Stamp {
	info, err := os.Stat(f.Path)
	if err != nil {
		return Stamp{}
	}
	stamp := Stamp{Size: info.Size(), Modified: info.ModTime().UnixNano()}
	if f.Client != harness.OpenCode {
		return stamp
	}
	if log := (Source{Path: f.Path + "-wal"}).Stamp(); log.Size > 0 {
		stamp = Stamp{Size: stamp.Size + log.Size, Modified: max(stamp.Modified, log.Modified)}
	}
	return stamp
}

// A Listed is a source in a folder's list. Only a session comes with its stamp.
type Listed struct {
	Source
	Stamp Stamp
}

// List returns the transcripts in f. Some may belong elsewhere than under tops.
func (f Folder) List(ctx context.Context, tops []string) ([]Listed, error) {
	var list []Listed
	switch f.Client {
	case harness.OpenCode:
		return openCodeSessions(ctx, f, tops)
	case harness.Copilot:
		for _, name := range namesIn(f.Path) {
			list = append(list, Listed{Source: Source{Client: f.Client, Path: filepath.Join(f.Path, name, "events"+jsonLines)}})
		}
	default:
		for _, source := range filesIn(f.Client, f.Path) {
			list = append(list, Listed{Source: source})
		}
	}
	return list, nil
}

func filesIn(client harness.Name, folder string) []Source {
	var sources []Source
	for _, name := range namesIn(folder) {
		if strings.HasSuffix(name, jsonLines) {
			sources = append(sources, Source{Client: client, Path: filepath.Join(folder, name)})
		}
	}
	return sources
}

// namesIn lists a folder in order. One that cannot be read holds nothing to take.
func namesIn(folder string) []string {
	entries, _ := os.ReadDir(folder)
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	return names
}
