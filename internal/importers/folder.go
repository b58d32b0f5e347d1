package importers

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/fault"
	"github.com/dipper/dipper/internal/input"
)

// readBacklog reads a Backlog.md folder, or a part of one: a folder in it, or
// the one file whose content is data.
func (r Request) readBacklog(ctx context.Context, s *Source, path string, data []byte, isFolder bool) error {
	b := backlog{Source: s}
	top, found := backlogAbove(r.abs(path), isFolder)
	// A checkout may keep the configuration beside the folder.
	for _, name := range []string{"config.yml", "config.yaml", "../backlog.config.yml"} {
		if config, err := input.ReadFile(filepath.Join(top, name), nil, "a configuration", input.MaxDocument); err == nil && found {
			b.configure(name, config)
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

	return r.walk(ctx, s, path, func(file string, isDir bool) verdict {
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
	}, func(file, place string, data []byte) { b.add(inFolder(file), place, data) })
}

// readTaskMasterDocs reads the requirements and research that Task Master keeps
// beside its tasks, if dir is its own folder.
func (r Request) readTaskMasterDocs(ctx context.Context, s *Source, dir string) error {
	docs := filepath.Join(dir, "docs")
	if info, err := os.Lstat(r.abs(docs)); err != nil || !info.IsDir() || filepath.Base(r.abs(dir)) != ".taskmaster" {
		return nil
	}
	return r.walk(ctx, s, docs, func(file string, isDir bool) verdict {
		if isDir || isMarkdown(file) || filepath.Ext(file) == ".txt" {
			return wanted
		}
		return unwanted
	}, func(file, place string, data []byte) {
		name, _ := filepath.Rel(r.abs(docs), file) // The walk started there.
		s.addPlainDocument(filepath.ToSlash(name), place, data)
	})
}

// A verdict says what to do with a file or a folder of a source.
type verdict int

const (
	unwanted verdict = iota // left out, with a warning
	settings                // left out, since it holds no records
	wanted
)

// walk hands add each wanted file below dir, by its absolute path and by its
// path for the user. Hidden files are no part of any source.
func (r Request) walk(ctx context.Context, s *Source, dir string, judge func(file string, isDir bool) verdict, add func(file, place string, data []byte)) error {
	room := input.MaxImport
	// The separator at the end makes the walk follow a link to the folder itself.
	return filepath.WalkDir(r.abs(dir)+string(filepath.Separator), func(file string, e fs.DirEntry, err error) error {
		below, _ := filepath.Rel(r.abs(dir), file) // The walk started there.
		place, skip := filepath.Join(dir, below), ctx.Err()
		if err != nil {
			return unreadable(err)
		}
		if e.IsDir() {
			skip = fs.SkipDir
		}
		switch v := judge(file, e.IsDir()); {
		case below == ".", v == wanted && e.IsDir() && !strings.HasPrefix(e.Name(), "."):
			return nil
		case v == settings, strings.HasPrefix(e.Name(), "."):
			return skip
		case v == unwanted:
			s.warn(&record{place: place}, warnIgnored, "it holds no tasks or documents, so it is not imported")
			return skip
		case !e.Type().IsRegular():
			s.warn(&record{place: place}, warnIgnored, "it is a link, which could lead to any file of this machine, so it is not imported")
			return skip
		}
		data, err := input.ReadFile(file, nil, "an import", room)
		if room -= len(data); fault.Is(err, "too-large") {
			return tooLarge(dir)
		}
		if err == nil {
			add(file, place, data)
		}
		return cmp.Or(err, ctx.Err())
	})
}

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
