package importers

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/input"
)

// A Location is a source that has been recognised, and not yet read.
type Location struct {
	Format Format
	// Path is a file, or for Backlog.md perhaps a folder. It is "-" for standard input.
	Path string
}

// within lists where the tools keep their tasks, from a checkout or from their
// own folder. Of each format, the first that exists counts.
func within() []Location {
	return []Location{
		{Beads, ".beads/issues.jsonl"}, {Beads, ".beads/beads.jsonl"}, {Beads, "issues.jsonl"}, {Beads, "beads.jsonl"},
		{TaskMaster, ".taskmaster/tasks/tasks.json"}, {TaskMaster, "tasks/tasks.json"}, {TaskMaster, "tasks.json"},
		{Backlog, "backlog"}, {Backlog, ".backlog"}, {Backlog, "."},
	}
}

// findIn returns the one source in a folder. want may be empty.
func (r Request) findIn(dir string, want Format) (Location, error) {
	var found []Location
	places := within()
	if chosen := chosenBacklog(r.abs(dir)); chosen != "" {
		places = slices.Insert(places, 0, Location{Backlog, chosen})
	}
	for _, l := range places {
		l.Path = filepath.Join(dir, l.Path)
		if l.Format == Beads {
			l.Path = r.beadsExport(l.Path)
		}
		info, err := os.Stat(r.abs(l.Path))
		exists := err == nil && info.IsDir() == (l.Format == Backlog) && (l.Format != Backlog || isBacklog(r.abs(l.Path)))
		if exists && (want == "" || want == l.Format) && !slices.ContainsFunc(found, func(f Location) bool { return f.Format == l.Format }) {
			found = append(found, l)
		}
	}
	if len(found) == 0 {
		found = r.exportsIn(dir, want)
	}
	if len(found) == 0 && (want == "" || want == Backlog) && holdsTasks(r.abs(dir)) {
		found = []Location{{Backlog, dir}}
	}
	var names []string
	for _, l := range found {
		names = append(names, string(l.Format)+": "+l.Path)
	}
	_, noBeads := os.Stat(r.abs(filepath.Join(dir, ".beads")))
	switch {
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		return Location{}, fault.Usage(fault.CodeAmbiguous, "%s holds more than one thing to import", dir).Because(names...).
			WithHint("give the path of one, or choose with --format")
	case noBeads == nil || filepath.Base(r.abs(dir)) == ".beads":
		return Location{}, fault.Usage(fault.CodeUnknownFormat, "Beads keeps its issues in a database in %s, and has exported none", dir).
			WithHint("run `bd export --all | dipper import -`")
	}
	return Location{}, unknownFormat(dir)
}

// beadsExport returns the file beside usual that Beads is set to export to, or
// else usual. A project that changed the name may still have the old file.
func (r Request) beadsExport(usual string) string {
	var settings struct {
		Export string `json:"jsonl_export"`
	}
	dir := filepath.Dir(usual)
	if json.Unmarshal(headOf(r.abs(filepath.Join(dir, "metadata.json"))), &settings) != nil {
		return usual
	}
	set := filepath.Join(dir, filepath.Base(settings.Export))
	if info, err := os.Lstat(r.abs(set)); err != nil || !info.Mode().IsRegular() || recognise(headOf(r.abs(set))) != Beads {
		return usual
	}
	return set
}

// warnOfBeadsBeside names the files beside a Beads export that may hold more.
func (r Request) warnOfBeadsBeside(s *Source, path string) {
	dir := filepath.Dir(path)
	if _, err := os.Stat(r.abs(filepath.Join(dir, "dependencies.jsonl"))); err == nil {
		s.warn(&record{place: path}, warnIgnored, "this is one table of a Beads backup: the links, labels and comments beside it are not read; `bd export` has them all")
	}
	if path == r.Path {
		return // The user chose it.
	}
	for _, other := range r.exportsIn(dir, Beads) {
		if other.Path != path {
			s.warn(&record{place: other.Path}, warnIgnored, "it also holds Beads issues, and is not imported unless you name it")
		}
	}
}

// exportsIn lists the files of JSON Lines directly in dir that are of a known format.
func (r Request) exportsIn(dir string, want Format) []Location {
	var found []Location
	entries, _ := os.ReadDir(r.abs(dir)) // A folder that cannot be listed holds nothing.
	for _, e := range entries {
		if path := filepath.Join(dir, e.Name()); e.Type().IsRegular() && filepath.Ext(path) == ".jsonl" {
			if format := recognise(headOf(r.abs(path))); format != "" && (want == "" || want == format) {
				found = append(found, Location{format, path})
			}
		}
	}
	return found
}

func headOf(path string) []byte {
	f, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer f.Close()
	head, _ := peek(f) // What cannot be read is not recognised.
	return head
}

func unknownFormat(path string) error {
	return fault.Usage(fault.CodeUnknownFormat, "%s holds nothing of Beads, Backlog.md, Task Master or Dipper that can be recognised", input.Label(path)).
		WithHint("give a file of `bd export` or `dipper export`, a tasks.json, a backlog folder or a checkout; or name the format, such as with --format markdown")
}
