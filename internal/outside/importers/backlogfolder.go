package importers

import (
	"bytes"
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/base/input"
)

// readBacklog reads a Backlog.md folder, or a part of one: a folder in it, or
// the one file whose content is data.
func (r Request) readBacklog(ctx context.Context, s *Source, path string, data []byte, isFolder bool) error {
	b := backlog{Source: s}
	top, found := backlogAbove(r.abs(path), isFolder)
	for _, file := range configsOf(top) {
		if config, err := input.ReadFile(file, nil, "a configuration", input.MaxDocument); err == nil && found {
			if err := b.configure(filepath.Base(file), config); err != nil {
				return err
			}
			break
		}
	}
	inFolder := func(file string) string {
		name, _ := filepath.Rel(top, file) // top is at or above it.
		return filepath.ToSlash(name)
	}
	if !isFolder {
		b.add(inFolder(r.abs(path)), input.Label(path), data)
		return nil
	}

	files, err := r.walk(ctx, s, path, func(file string, isDir bool) verdict {
		name := inFolder(file)
		folder, _, _ := strings.Cut(name, "/")
		foreign := found && !slices.Contains(backlogFolders(), folder)
		switch {
		case isDir && !foreign, !isDir && isMarkdown(name):
			return wanted
		case foreign && !isDir:
			return settings
		}
		return unwanted
	})
	s.gather(len(files), func(part *Source, i int) {
		share := backlog{part, b.statuses}
		share.add(inFolder(files[i].path), files[i].place, files[i].data)
	})
	s.aliasPlainTasks()
	return err
}

// backlogFolders are those that Backlog.md keeps its files in.
func backlogFolders() []string {
	return []string{"tasks", "completed", "drafts", "archive", "decisions", "docs", "milestones"}
}

func isBacklog(dir string) bool {
	config, _ := os.ReadFile(filepath.Join(dir, "config.yml")) // Old projects have none.
	_, noTasks := os.Stat(filepath.Join(dir, "tasks"))
	return bytes.Contains(config, []byte("project_name")) && (bytes.Contains(config, []byte("statuses")) || noTasks == nil) ||
		slices.ContainsFunc([]string{"tasks", "completed", "drafts", "archive/tasks"}, func(sub string) bool { return holdsTasks(filepath.Join(dir, sub)) })
}

func holdsTasks(dir string) bool {
	entries, _ := os.ReadDir(dir) // A folder that cannot be listed holds nothing.
	return slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return isMarkdown(e.Name()) && idInName(e.Name()) != "" })
}

func isMarkdown(name string) bool { return strings.EqualFold(filepath.Ext(name), ".md") }

// backlogAbove returns the Backlog.md folder that path is or lies in. If there
// is none, it returns the folder that holds the loose files, and false.
func backlogAbove(path string, isFolder bool) (string, bool) {
	if !isFolder {
		path = filepath.Dir(path)
	}
	for dir := path; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if slices.Contains(backlogFolders(), filepath.Base(dir)) && filepath.Base(filepath.Dir(dir)) != "archive" && isBacklog(filepath.Dir(dir)) {
			return filepath.Dir(dir), true
		}
		if dir == path && filepath.Base(dir) != "archive" && isBacklog(dir) {
			return dir, true
		}
	}
	return path, false
}

// rootConfig is the configuration of a checkout that keeps it outside the folder.
const rootConfig = "backlog.config.yml"

// chosenBacklog returns the folder within dir that its configuration names, or "".
func chosenBacklog(dir string) string {
	source, _ := input.Text(headOf(filepath.Join(dir, rootConfig))) // The import reports one that cannot be read.
	config, _ := parseYAML(source, 0)
	if chosen := config.get("backlog_directory").String(); filepath.IsLocal(chosen) {
		return chosen
	}
	return ""
}

// configsOf lists where the configuration of a Backlog.md folder may be.
func configsOf(top string) []string {
	paths := []string{filepath.Join(top, "config.yml"), filepath.Join(top, "config.yaml")}
	for dir := filepath.Dir(top); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if dir == filepath.Dir(top) || filepath.Join(dir, chosenBacklog(dir)) == top {
			paths = append(paths, filepath.Join(dir, rootConfig))
		}
	}
	return paths
}
