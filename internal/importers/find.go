package importers

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/fault"
	"github.com/dipper/dipper/internal/input"
	"github.com/dipper/dipper/internal/text"
)

// A Location is a source that has been recognised, and not yet read.
type Location struct {
	Format Format
	// Path is a file, or for Backlog.md perhaps a folder. It is "-" for standard input.
	Path string
}

// headSize is how much of a file is looked at to recognise it.
const headSize = 1 << 20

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
	for _, l := range within() {
		l.Path = filepath.Join(dir, l.Path)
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
		return Location{}, fault.Usage("ambiguous", "%s holds more than one thing to import", dir).Because(names...).
			WithHint("give the path of one, or choose with --format")
	case noBeads == nil || filepath.Base(r.abs(dir)) == ".beads":
		return Location{}, fault.Usage("unknown-format", "Beads keeps its issues in a database in %s, and has exported none", dir).
			WithHint("run `bd export --all | dipper import -`")
	}
	return Location{}, unknownFormat(dir)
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
	return fault.Usage("unknown-format", "%s holds nothing of Beads, Backlog.md, Task Master or Dipper that can be recognised", input.Label(path)).
		WithHint("give a file of `bd export` or `dipper export`, a tasks.json, a backlog folder or a checkout; or name the format with --format")
}

// backlogFolders are those that Backlog.md keeps its files in.
func backlogFolders() []string {
	return []string{"tasks", "completed", "drafts", "archive", "decisions", "docs", "milestones"}
}

func isBacklog(dir string) bool {
	config, _ := os.ReadFile(filepath.Join(dir, "config.yml")) // Old projects have none.
	return bytes.Contains(config, []byte("project_name")) && bytes.Contains(config, []byte("statuses")) ||
		slices.ContainsFunc([]string{"tasks", "completed", "drafts", "archive/tasks"}, func(sub string) bool { return holdsTasks(filepath.Join(dir, sub)) })
}

func holdsTasks(dir string) bool {
	entries, _ := os.ReadDir(dir) // A folder that cannot be listed holds nothing.
	return slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return isMarkdown(e.Name()) && idInName(e.Name()) != "" })
}

func isMarkdown(name string) bool { return strings.EqualFold(filepath.Ext(name), ".md") }

// recognise tells a file's format from its first bytes, or returns "".
func recognise(head []byte) Format {
	decoded, err := input.Transcode(head)
	if err != nil && len(head) > 2 {
		decoded, _ = input.Transcode(head[:len(head)-2]) // The cut may have split a character.
	}
	decoded = bytes.TrimSpace(decoded)
	if bytes.HasPrefix(decoded, []byte("---")) {
		return Backlog
	}
	// The first lines may be the damaged ones.
	for range 20 {
		keys := keysOf(decoded)
		switch {
		case keys["subject"] && keys["clock"]:
			return Dipper
		case keys["tasks"] || keys["*.tasks"]:
			return TaskMaster
		case keys["id"] && (keys["title"] || keys["status"]), keys["type"] && keys["key"]:
			return Beads
		}
		_, decoded, _ = bytes.Cut(decoded, []byte("\n"))
	}
	return ""
}

// keysOf returns the squashed keys of the JSON object at the start of data, as
// far as it can be read. Those one level down start with "*.".
func keysOf(data []byte) map[string]bool {
	keys := map[string]bool{}
	d := json.NewDecoder(bytes.NewReader(bytes.TrimPrefix(data, []byte("["))))
	var object func(prefix string) error
	object = func(prefix string) error {
		if first, err := d.Token(); err != nil || first != json.Delim('{') {
			return errors.New("no object")
		}
		for d.More() {
			token, err := d.Token()
			key, _ := token.(string)
			keys[prefix+text.Squash(key)] = true
			next := bytes.TrimLeft(data[min(int(d.InputOffset()), len(data)):], ": \t\n")
			if err == nil && prefix == "" && data[0] == '{' && bytes.HasPrefix(next, []byte("{")) && !keys["id"] {
				err = object("*.")
			} else if err == nil {
				err = d.Decode(new(json.RawMessage))
			}
			if err != nil {
				return err
			}
		}
		_, err := d.Token()
		return err
	}
	_ = object("") // The keys before the damage, or before the cut, are enough.
	return keys
}
