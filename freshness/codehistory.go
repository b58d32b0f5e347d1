package freshness

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/outside/checkout"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/rules/journey"
)

// A codeHistory is what git knows of how some code came to be.
type codeHistory struct {
	path  string
	lines checkout.Lines
	// names holds path, and those that the file had before.
	names []string
	// commits holds first those that wrote the code as it stands, the one with
	// most lines first, then those that led to it, newest first.
	commits []journey.Commit
	// ofPath holds the latest commits that changed the path, on whatever lines.
	ofPath []journey.Commit
	// wrote counts the lines by commit. Those under "" are not committed.
	wrote map[string]int
	// cut is true if older history was not looked at, and shallow if the clone lacks it.
	cut, shallow bool
	// unblamed is true if blame lacked content, so that commits are those of the whole file.
	unblamed bool
	// treeless is true if the clone lacks old folders, so that git cannot tell what changed the path.
	treeless bool
}

const (
	// mostHistory is how many commits of a path's history are looked at.
	mostHistory = 200
	// mostHunks is for how many runs of the lines asked about the history is traced.
	mostHunks = 4
)

func (t codeHistory) String() string {
	switch {
	case t.lines.First == 0:
		return t.path
	case t.lines.Count() == 1:
		return fmt.Sprintf("%s:%d", t.path, t.lines.First)
	}
	return fmt.Sprintf("%s:%d-%d", t.path, t.lines.First, t.lines.Last)
}

// splitLines reads PATH, PATH:LINE, PATH:FIRST-LAST, a compiler's PATH:LINE:COLUMN
// and a link's PATH#L4-L9. A file whose own name ends like that is taken as it is.
func splitLines(p *project.Project, target string) (string, checkout.Lines, error) {
	path, spec := target, ""
	file := p.WithoutLine(target)
	if anchor, isLink := strings.CutPrefix(target[len(file):], "#"); isLink {
		path = file + ":" + strings.ReplaceAll(anchor, "L", "")
	}
	for range 2 {
		i := strings.LastIndexByte(path, ':')
		endsInLines := i > 0 && i < len(path)-1 && strings.Trim(path[i+1:], "0123456789-") == ""
		if !endsInLines || p.WithoutLine(path) == path && statPath(p, path) != nil {
			break
		}
		path, spec = path[:i], path[i+1:]
	}
	if spec == "" {
		return path, checkout.Lines{}, nil
	}
	from, to, isRange := strings.Cut(spec, "-")
	if !isRange {
		to = from
	}
	first, firstErr := strconv.Atoi(from)
	last, lastErr := strconv.Atoi(to)
	if firstErr != nil || lastErr != nil || first < 1 || last < first {
		return "", checkout.Lines{}, fault.Usage(fault.CodeInvalidLine, "%q is no line or range of lines", text.Clip(spec, 40)).
			WithHint("count from 1, as in main.go:12 or main.go:12-30")
	}
	return path, checkout.Lines{First: first, Last: last}, nil
}

// statPath describes what a user's path names in the checkout, or returns nil.
func statPath(p *project.Project, path string) fs.FileInfo {
	clean, err := p.CleanPath(path)
	if err != nil {
		return nil
	}
	info, _ := os.Lstat(filepath.Join(p.Checkout.Top, clean))
	return info
}

// codeHistoryOf asks git about a user's PATH[:LINE].
func codeHistoryOf(ctx context.Context, p *project.Project, target string) (t codeHistory, err error) {
	given, lines, err := splitLines(p, target)
	if err != nil {
		return t, err
	}
	path, err := p.CleanPath(given)
	if err == nil {
		// Git knows a file by its real folder, not by a link to that.
		if dir, linkErr := filepath.EvalSymlinks(filepath.Dir(filepath.Join(p.Checkout.Top, path))); linkErr == nil && path != "." {
			path, err = p.FromTop(filepath.Join(dir, filepath.Base(path)))
		}
	}
	if err != nil {
		return t, fault.Invalid([]string{err.Error()}, "give a path inside the checkout")
	}
	t = codeHistory{path: strings.TrimSuffix(path, "/"), lines: lines, shallow: p.Checkout.Shallow()}
	info := statPath(p, given)
	isFile := info != nil && info.Mode().IsRegular()
	history, names, err := p.Checkout.PathHistory(ctx, t.path, info != nil && info.IsDir(), mostHistory)
	t.treeless = errors.Is(err, checkout.ErrPartial)
	switch {
	case err != nil && !t.treeless:
		return t, err
	case info == nil && len(history) == 0 && !t.treeless:
		return t, fault.Usage(fault.CodeUnknownPath, "%s is neither in the checkout nor in its history", text.Clip(t.path, 200)).
			WithHint("list the files with `git ls-files`")
	case lines.First > 0 && !isFile:
		return t, fault.Usage(fault.CodeInvalidLine, "%s is no file in the checkout, so it has no lines", text.Clip(t.path, 200)).
			WithHint("leave the line out")
	case lines.First > 0:
		if err := t.fitLines(filepath.Join(p.Checkout.Top, t.path)); err != nil {
			return t, err
		}
	}

	t.names = append([]string{t.path}, names...)
	t.ofPath = history
	t.cut = len(history) == mostHistory
	if isFile && !t.treeless {
		traced := t
		blamed, err := traced.blame(ctx, p.Checkout)
		switch {
		case err == nil:
			t, history = traced, blamed
		case errors.Is(err, checkout.ErrPartial):
			t.unblamed = true
		default:
			return t, err
		}
	}
	t.names = event.Distinct(t.names)
	err = t.arrange(ctx, p.Checkout, history)
	return t, err
}

// blame finds who wrote the lines asked about, and returns the history of those lines.
func (t *codeHistory) blame(ctx context.Context, c checkout.Checkout) (history []journey.Commit, err error) {
	hunks, err := c.Blame(ctx, t.path, t.lines)
	t.wrote = map[string]int{}
	for _, h := range hunks {
		t.wrote[h.Commit] += h.Lines.Count()
		t.names = append(t.names, h.Path)
	}
	if err != nil || t.lines.First == 0 {
		return t.ofPath, err
	}
	hunks = slices.DeleteFunc(hunks, func(h checkout.Hunk) bool { return h.Commit == "" })
	t.cut = len(hunks) > mostHunks
	for _, h := range hunks[:min(len(hunks), mostHunks)] {
		earlier, err := c.HunkHistory(ctx, h, mostHistory)
		if err != nil && !errors.Is(err, checkout.ErrPartial) {
			return nil, err
		}
		history = append(history, earlier...)
		t.cut = t.cut || err != nil || len(earlier) == mostHistory
	}
	return history, nil
}

// fitLines ends the lines asked about where the file ends, if they start within it.
func (t *codeHistory) fitLines(file string) error {
	data, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	count := 0
	for range bytes.Lines(data) {
		count++
	}
	t.lines.Last = min(t.lines.Last, count)
	if t.lines.First > count {
		return fault.Usage(fault.CodeInvalidLine, "%s has %s, so there is no line %d", t.path, text.Count(count, "line"), t.lines.First).
			WithHint("name one of its lines, or leave the line out")
	}
	return nil
}

// arrange puts the commits that blame named together with those of history.
func (t *codeHistory) arrange(ctx context.Context, c checkout.Checkout, history []journey.Commit) error {
	seen := map[string]bool{"": true}
	for _, commit := range history {
		if !seen[commit.ID] {
			t.commits = append(t.commits, commit)
			seen[commit.ID] = true
		}
	}
	older, err := c.Describe(ctx, slices.DeleteFunc(slices.Sorted(maps.Keys(t.wrote)), func(id string) bool { return seen[id] }))
	t.commits = append(t.commits, older...)
	slices.SortStableFunc(t.commits, func(a, b journey.Commit) int { return t.wrote[b.ID] - t.wrote[a.ID] })
	return err
}
