package memory

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/base/scope"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/rules/note"
)

// cleanNotePaths returns the paths that a caller gave, as they are stored.
func cleanNotePaths(p *project.Project, given []string) ([]string, error) {
	var paths, problems []string
	for _, path := range given {
		clean, err := cleanNotePath(p, path)
		paths = append(paths, clean)
		if err != nil {
			problems = append(problems, err.Error())
		}
	}
	return event.Distinct(paths), fault.Invalid(problems, "give paths inside the checkout")
}

func cleanNotePath(p *project.Project, path string) (string, error) {
	if p.Personal {
		// They count from the top of whichever checkout reads them.
		return scope.Clean(scope.WithoutLine(path))
	}
	return p.CleanPath(path)
}

func inCheckout(p *project.Project, path string) bool {
	_, err := os.Lstat(filepath.Join(p.Checkout.Top, path))
	return err == nil
}

// presentPaths returns the paths of a note as its files are called now.
func presentPaths(ctx context.Context, p *project.Project, n note.Note) []string {
	if p.Personal || len(n.Paths) == 0 {
		return n.Paths
	}
	return event.Distinct(lists.Map(n.Paths, func(path string) string {
		now := presentName(ctx, p, path, n.Anchor.Files[path])
		if now != path {
			p.Warnf("the note follows %s to %s", text.Line(path, 200), text.Line(now, 200))
		}
		return now
	}))
}

// presentName follows one path that is gone: by git's renames, or else to the
// only file with the content that it had, if that is known.
func presentName(ctx context.Context, p *project.Project, path, content string) string {
	if inCheckout(p, path) || scope.Base(path) != strings.TrimSuffix(path, "/") {
		return path
	}
	file := scope.WithoutLine(path)
	if inCheckout(p, file) {
		return file
	}
	if renamed := p.Checkout.RenamedTo(ctx, file); renamed != "" {
		return renamed
	}
	if content != "" {
		if twins := p.Worktree().Read(ctx, nil).Holding(content); len(twins) == 1 {
			return twins[0]
		}
	}
	return path
}
