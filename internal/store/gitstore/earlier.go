package gitstore

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"

	"github.com/dipper/dipper/internal/base/disk"
	"github.com/dipper/dipper/internal/base/gitcmd"
)

// earlierRef keeps cursors working, although they name commits that an erasure
// has removed. Its tree has a folder for each such commit, by its id: a
// stand-in, which holds that commit's files as they are now. It never syncs.
const earlierRef = "refs/earlier"

// recentCursors is how many of the latest commits get a stand-in unasked, since
// a caller may hold a cursor of which this machine has no note.
const recentCursors = "200"

// standIns returns the stand-in of each commit that has one.
func (s *Store) standIns(ctx context.Context) tree {
	data, err := os.ReadFile(filepath.Join(s.dir, earlierRef))
	commit := strings.TrimSpace(string(data))
	if err != nil {
		// A `git gc` may have packed the ref.
		packed, _ := os.ReadFile(filepath.Join(s.dir, "packed-refs"))
		before, _, found := strings.Cut(string(packed), " "+earlierRef+"\n")
		if !found {
			return nil
		}
		commit = before[strings.LastIndex(before, "\n")+1:]
	}
	top, err := s.topOfCommit(ctx, commit)
	if err != nil {
		return nil
	}
	standIns, _ := s.readTree(ctx, top) // Without them, cursors are only unknown.
	return standIns
}

func (s *Store) setEarlier(commit string) error {
	// git would take a temporary file under refs/ for a ref.
	staged, err := disk.Stage(s.dir, "dipper-earlier", []byte(commit+"\n"), true)
	if err != nil {
		return err
	}
	return renameDurably(staged, filepath.Join(s.dir, earlierRef))
}

// Supersedes reports whether commit is of an earlier generation, and the head
// holds every event of it. Only then may the head replace it on a remote.
func (s *Store) Supersedes(ctx context.Context, commit string) bool {
	standIn, found := s.standIns(ctx)[commit]
	head, err := s.Head()
	if !found || err != nil || s.Descends(ctx, head, commit) {
		return false
	}
	ours, oursErr := s.rootOf(ctx, head)
	theirs, theirsErr := s.readTree(ctx, standIn)
	var lacking Diff
	return errors.Join(oursErr, theirsErr, s.diffTrees(ctx, &lacking, "", ours, theirs)) == nil && len(lacking.Added) == 0
}

// Holds reports whether the store has the commit itself, and not just a stand-in.
func (s *Store) Holds(ctx context.Context, commit string) bool {
	_, err := s.topOfCommit(ctx, commit)
	return commit != "" && err == nil
}

// addEarlier adds the commit for earlierRef, with stand-ins for heads, for the
// latest commits before the first, and for the keeper's cursors. c must hold
// all the new generation's files.
func (c *commit) addEarlier(ctx context.Context, heads []string, k Keeper) (string, error) {
	s := c.writer.store
	git := gitcmd.Store(s.dir)
	// A history that git cannot follow only leaves fewer cursors.
	recent, _ := git.Line(ctx, "rev-list", "--max-count="+recentCursors, heads[0], "--")
	ids := slices.Concat(heads, strings.Fields(recent))
	if k.Cursors != nil {
		ids = append(ids, k.Cursors()...)
	}
	var asked strings.Builder
	for _, id := range ids {
		if plumbing.IsHash(id) {
			asked.WriteString(id + "^{tree} " + id + "\n")
		}
	}
	listing, err := git.Feed(ctx, strings.NewReader(asked.String()), "cat-file", "--batch-check=%(objectname) %(rest)")
	if err != nil {
		return "", err
	}
	tops := tree{}
	maps.Copy(tops, s.standIns(ctx))
	for line := range strings.Lines(string(listing)) {
		top, id, _ := strings.Cut(strings.TrimSpace(line), " ")
		if plumbing.IsHash(top) && plumbing.IsHash(id) {
			tops[id] = entry{filemode.Dir, plumbing.NewHash(top)}
		}
	}

	maker := standInMaker{commit: c, made: map[folderAt]entry{}}
	standIns := tree{}
	for id, top := range tops {
		standIn, err := maker.folder(ctx, "", top)
		if err == nil {
			standIns[id] = standIn
		} else if !errors.Is(err, ErrDamaged) && !errors.Is(err, errNotCarried) {
			return "", err
		}
	}
	list := (&Writer{store: s}).newCommit()
	id := list.addCommit(entry{filemode.Dir, c.add(plumbing.TreeObject, standIns.encode())}, "cursors", time.Time{})
	c.objects = append(c.objects, list.objects...)
	return id, nil
}

// errNotCarried means that a commit has events which the new generation lacks.
var errNotCarried = errors.New("the commit is no part of the new generation")

// A standInMaker makes each folder once, however many commits share it.
type standInMaker struct {
	*commit
	made map[folderAt]entry
}

type folderAt struct {
	dir  string
	hash plumbing.Hash
}

// folder returns the folder at dir with each file of events as it is now, and without all else.
func (m standInMaker) folder(ctx context.Context, dir string, old entry) (entry, error) {
	if made, found := m.made[folderAt{dir, old.hash}]; found {
		return made, nil
	}
	members, err := m.writer.store.readTree(ctx, old)
	if err != nil {
		return entry{}, err
	}
	now := tree{}
	for name, e := range members {
		path := dir + name
		switch {
		case strings.Contains(name, "/"):
		case e.isDir() && isEventFolder(path):
			now[name], err = m.folder(ctx, path+"/", e)
			if err != nil {
				return entry{}, err
			}
		case e.mode == filemode.Regular && isEventPath(path):
			file, carried := m.files[path]
			if !carried {
				return entry{}, errNotCarried
			}
			now[name] = file
		}
	}
	made := entry{filemode.Dir, m.add(plumbing.TreeObject, now.encode())}
	m.made[folderAt{dir, old.hash}] = made
	return made, nil
}
