package worktree

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/dipper/dipper/internal/base/scope"
	"github.com/dipper/dipper/internal/outside/checkout"
)

// mostPathspecs is how many paths are passed to git, which tests every file
// against each. For more, it lists everything.
const mostPathspecs = 64

// A scanner reads one repository: the checkout, or one inside it.
type scanner struct {
	repo checkout.Checkout
	// prefix leads from the top of the checkout to this repository.
	prefix   string
	patterns []string
	cache    *statCache
	settings checkout.Settings
}

// scan returns the files that patterns cover, or all for none, in order.
func (w Worktree) scan(ctx context.Context, patterns []string) ([]file, checkout.Settings, error) {
	s := scanner{repo: checkout.Checkout{Top: w.Top, GitDir: w.GitDir}, patterns: patterns, cache: w.statCache()}
	files, err := s.scan(ctx)
	err = cmp.Or(ctx.Err(), err)
	if err != nil {
		return nil, s.settings, errors.New(strings.ReplaceAll(err.Error(), w.Top, "."))
	}
	s.cache.save(files, len(patterns) == 0)
	return files, s.settings, nil
}

func (s *scanner) scan(ctx context.Context) ([]file, error) {
	var asked sync.WaitGroup
	var settingsErr error
	asked.Go(func() { s.settings, settingsErr = s.repo.Settings(ctx) })
	files, inner, err := s.list(ctx)
	asked.Wait()
	err = cmp.Or(err, settingsErr)
	if err != nil {
		return nil, err
	}
	files = within(files, s.patterns)
	s.readAll(ctx, files)
	files = slices.DeleteFunc(files, func(f file) bool { return f.mode == 0 })

	for _, f := range inner {
		files = append(files, s.enter(ctx, f)...)
	}
	if len(inner) > 0 {
		slices.SortFunc(files, byPath)
	}
	return files, nil
}

func byPath(a, b file) int { return strings.Compare(a.path, b.path) }

// list returns the repository's files in order, and apart the repositories in it.
func (s *scanner) list(ctx context.Context) (files, inner []file, err error) {
	listed, closed, err := s.repo.Files(ctx, s.pathspecs())
	// Sorting these is cheaper than sorting the larger files made from them.
	slices.SortFunc(listed, func(a, b checkout.File) int { return strings.Compare(a.Path, b.Path) })
	listed = slices.CompactFunc(listed, func(a, b checkout.File) bool { return a.Path == b.Path })
	files = make([]file, 0, len(listed))
	for _, l := range listed {
		f := file{path: s.prefix + strings.TrimSuffix(l.Path, "/"), mode: plain, tracked: l.Mode != "", skipped: l.Skipped, object: l.Object}
		if f.tracked {
			m, _ := strconv.ParseUint(l.Mode, 8, 16) // Git wrote it.
			f.mode = mode(m)
		}
		if f.mode != gitlink && !strings.HasSuffix(l.Path, "/") {
			files = append(files, f)
		} else if len(s.patterns) == 0 || scope.Overlap(s.patterns, []string{f.path}) {
			inner = append(inner, f)
		}
	}
	for _, dir := range closed {
		inner = append(inner, file{path: s.prefix + dir, mode: gitlink, err: fs.ErrPermission})
	}
	return files, inner, err
}

// pathspecs returns the paths below which git must look, or none for everywhere.
func (s *scanner) pathspecs() []string {
	var specs []string
	for _, pattern := range s.patterns {
		if _, err := scope.Clean(pattern); err != nil {
			continue
		}
		base := scope.Base(pattern)
		if base == "." || strings.HasPrefix(s.prefix, base+"/") {
			return nil
		}
		base, ours := strings.CutPrefix(base, s.prefix)
		if !ours {
			continue
		}
		// Git finds nothing for a path that lies inside another repository, or
		// inside the empty folder of a submodule that is not checked out.
		for _, dir := range folders(base) {
			if _, ok := s.repo.Inner(dir); ok || emptyFolder(filepath.Join(s.repo.Top, dir)) {
				base = dir
				break
			}
		}
		specs = append(specs, base)
	}
	slices.Sort(specs)
	specs = slices.Compact(specs)
	if len(specs) > mostPathspecs {
		return nil
	}
	return specs
}

// enter returns the files of a repository inside this one.
func (s *scanner) enter(ctx context.Context, f file) []file {
	if f.err != nil {
		return []file{f}
	}
	dir := strings.TrimPrefix(f.path, s.prefix)
	repo, present := s.repo.Inner(dir)
	switch {
	case !s.reachable(dir, map[string]bool{}):
		// It is gone, or a file or a link has taken its place.
		s.read(ctx, &f, &hasher{}, map[string]bool{})
		if f.mode == 0 {
			return nil
		}
		return []file{f}
	case !present:
		// A submodule that is not checked out is known by its commit alone.
		f.sum = sumOf([]byte(f.object))
		return []file{f}
	case !f.tracked && repo.Linked():
		return nil // Another worktree kept in this folder is no part of this one.
	}
	inner := scanner{repo: repo, prefix: f.path + "/", patterns: s.patterns, cache: s.cache}
	files, err := inner.scan(ctx)
	if err != nil {
		f.mode = gitlink
		f.err = errors.New(strings.ReplaceAll(err.Error(), s.repo.Top, "."))
		return []file{f}
	}
	for i := range files {
		files[i].tracked = files[i].tracked && f.tracked
	}
	return files
}

// reachable reports whether no symbolic link or file stands in place of the
// folder dir or of one above it. Git does not look behind those either.
func (s *scanner) reachable(dir string, known map[string]bool) bool {
	ok, seen := known[dir]
	if dir == "." || seen {
		return ok || dir == "."
	}
	ok = s.reachable(path.Dir(dir), known)
	if ok {
		st, err := lstat(s.repo.Top + "/" + dir)
		ok = st.mode.IsDir() || err != nil && !errors.Is(err, fs.ErrNotExist)
	}
	known[dir] = ok
	return ok
}

// readAll fills in the content of files, in parallel.
func (s *scanner) readAll(ctx context.Context, files []file) {
	workers := runtime.GOMAXPROCS(0)
	batch := max(1, min(256, len(files)/(8*workers)))
	var next atomic.Int64
	var done sync.WaitGroup
	for range min(workers, len(files)) {
		done.Go(func() {
			var h hasher
			known := map[string]bool{}
			for ctx.Err() == nil {
				start := int(next.Add(int64(batch))) - batch
				if start >= len(files) {
					return
				}
				for i := start; i < min(start+batch, len(files)); i++ {
					s.read(ctx, &files[i], &h, known)
				}
			}
		})
	}
	done.Wait()
}

func (s *scanner) read(ctx context.Context, f *file, h *hasher, known map[string]bool) {
	inside := f.path[len(s.prefix):]
	name, err := s.repo.Top+"/"+inside, fs.ErrNotExist
	if s.reachable(folderOf(inside), known) {
		f.stat, err = lstat(name)
	}
	absent := errors.Is(err, fs.ErrNotExist) || f.stat.mode.IsDir()
	switch {
	case absent && f.skipped:
		f.sum = sumOf([]byte(f.object))
		return
	case absent:
		f.mode = 0
		return
	case err == nil && f.stat.mode.Type()&^fs.ModeSymlink != 0:
		err = errSpecial
	}
	if err == nil {
		f.mode = s.modeOf(*f)
		var cached bool
		f.sum, cached = s.cache.lookup(f.path, f.stat)
		if !cached {
			f.sum, err = h.hash(ctx, name, f.stat)
		}
	}
	f.err = withoutPath(err)
	if errors.Is(err, fs.ErrNotExist) {
		f.mode, f.err = 0, nil
	}
}

// modeOf returns the mode that `git add` would give f, whose own is the index's.
func (s *scanner) modeOf(f file) mode {
	switch {
	case f.stat.mode&fs.ModeSymlink != 0, !s.settings.Symlinks && f.mode == symlink:
		return symlink
	case s.settings.FileMode && f.stat.mode&0o100 != 0, !s.settings.FileMode && f.mode == executable:
		return executable
	}
	return plain
}

// folderOf is path.Dir for a path that is clean already.
func folderOf(file string) string {
	if i := strings.LastIndexByte(file, '/'); i >= 0 {
		return file[:i]
	}
	return "."
}
