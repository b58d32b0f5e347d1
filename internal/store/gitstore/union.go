package gitstore

import (
	"context"
	"errors"
	"maps"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"

	"github.com/dipper/dipper/internal/base/gitcmd"
)

// A union joins an arrival's tree to ours. Only what a write could have made
// gets in, so nothing that a remote sends can stand where a later write must go,
// or make a tree that a host would refuse.
type union struct {
	*commit
	Merged
	origins origins
	// disputed lists the files that have another content on each side.
	disputed []string
	// erasedApart is true if Dipper wrote both contents of such a file, which
	// two machines do when each erases in it by itself.
	erasedApart bool
	// visited holds the arrival's folders. Real ones never repeat, and a few
	// that do could name billions of files.
	visited map[plumbing.Hash]bool
}

// sides is what stands at one path here, in the arrival, and in the one before it.
type sides struct {
	ours, theirs, previous entry
}

// roots returns the top folder of the union, and that of the arrival.
func (u *union) roots(ctx context.Context, a Arrival) (top, theirs entry, err error) {
	s := u.writer.store
	var at sides
	at.ours, err = s.topOf(ctx, u.writer.head)
	if err != nil {
		return top, theirs, err
	}
	at.theirs, err = s.topOf(ctx, a.Commit)
	if err != nil {
		return top, theirs, err
	}
	at.previous, _ = s.topOf(ctx, a.Previous) // It only tells removed from unsent.
	u.visited = map[plumbing.Hash]bool{}
	top, err = u.folder(ctx, "", at)
	return top, at.theirs, err
}

// folder returns the union of the folders at dir, or zero if it is empty.
func (u *union) folder(ctx context.Context, dir string, at sides) (entry, error) {
	s := u.writer.store
	ours, err := s.readTree(ctx, at.ours)
	if err != nil {
		return entry{}, err
	}
	theirs, err := s.readTree(ctx, at.theirs)
	if errors.Is(err, ErrDamaged) && dir != "" {
		u.Ignored = append(u.Ignored, dir)
		return at.ours, nil
	}
	if err != nil {
		return entry{}, err
	}
	previous, _ := s.readTree(ctx, at.previous) // As in roots.

	for _, name := range ours.names() {
		if _, still := theirs[name]; !still && previous[name] != (entry{}) {
			u.Kept = append(u.Kept, dir+name)
		}
	}
	joined := maps.Clone(ours)
	for _, name := range theirs.names() {
		if ours[name] == theirs[name] {
			continue
		}
		e, err := u.member(ctx, dir, name, sides{ours[name], theirs[name], previous[name]})
		if err != nil {
			return entry{}, err
		}
		if e != (entry{}) {
			joined[name] = e
		}
	}
	if len(joined) == 0 {
		return entry{}, nil
	}
	data := joined.encode()
	e := entry{filemode.Dir, hashOf(plumbing.TreeObject, data)}
	if e != at.ours && e != at.theirs {
		u.add(plumbing.TreeObject, data)
	}
	return e, nil
}

// member returns what stands at a name on which the two sides differ.
func (u *union) member(ctx context.Context, dir, name string, at sides) (entry, error) {
	path := dir + name
	plain := !strings.Contains(name, "/")
	isFile := plain && (at.theirs.mode == filemode.Regular || at.theirs.mode == filemode.Executable)
	file := entry{filemode.Regular, at.theirs.hash}
	switch {
	case plain && at.theirs.isDir() && isEventFolder(path) && !u.visited[at.theirs.hash]:
		u.visited[at.theirs.hash] = true
		return u.folder(ctx, path+"/", at)
	case at.ours != (entry{}):
		if isFile && isEventPath(path) && file != at.ours {
			u.disputed = append(u.disputed, path)
			theirs, ours := u.origins[version{path, file.hash}], u.origins[version{path, at.ours.hash}]
			u.erasedApart = u.erasedApart || theirs == written && ours == written
			if theirs > ours {
				u.Added = append(u.Added, path)
				return file, nil
			}
		}
		u.Kept = append(u.Kept, path)
		return at.ours, nil
	case isFile && path == headerFile:
		return file, nil
	case isFile && isEventPath(path):
		u.Added = append(u.Added, path)
		return file, nil
	}
	u.Ignored = append(u.Ignored, path)
	return entry{}, nil
}

// A version is one content of a file.
type version struct {
	path string
	hash plumbing.Hash
}

// An origin is how a version entered the history. A machine that attached while
// a file was altered on the remote holds the altered version, and gives it up
// for one of a higher origin; otherwise two machines would restore their own
// for ever. Nothing is higher than what Dipper wrote.
type origin int

const (
	altered origin = iota
	addedByHand
	written
)

type origins map[version]origin

// trace finds the origins of the versions of paths in the history of commits.
func (s *Store) trace(ctx context.Context, paths []string, commits ...string) (origins, error) {
	const mostPaths = 100 // Past this, listing every addition is cheaper than matching.
	if len(paths) > mostPaths {
		paths = nil
	}
	args := append([]string{
		"log", "--full-history", "--no-merges", "--root",
		"--diff-filter=A", "--raw", "--no-renames", "--no-abbrev", "--no-color", "--format=by %ce",
	}, commits...)
	out, err := gitcmd.Store(s.dir).With("log.showSignature=false", "log.follow=false").Run(ctx, append(append(args, "--"), paths...)...)
	found, by := origins{}, addedByHand
	for line := range strings.Lines(string(out)) {
		switch f := strings.Fields(line); {
		case line == "by "+committerEmail+"\n":
			by = written
		case strings.HasPrefix(line, "by "):
			by = addedByHand
		case len(f) == 6: // :mode mode old new A path
			v := version{f[5], plumbing.NewHash(f[3])}
			found[v] = max(found[v], by)
		}
	}
	return found, err
}
