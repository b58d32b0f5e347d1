package gitstore

import (
	"bytes"
	"context"
	"crypto/sha1"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
)

// Trees and commits are coded here because go-git's object package links in
// OpenPGP and gob, whose start-up every command would pay for.

// A tree is the entries of one folder, by name.
type tree map[string]entry

type entry struct {
	mode filemode.FileMode
	hash plumbing.Hash
}

func (e entry) isDir() bool { return e.mode == filemode.Dir }

func objectHeader(kind plumbing.ObjectType, size int) []byte {
	return fmt.Appendf(nil, "%s %d\x00", kind, size)
}

func hashOf(kind plumbing.ObjectType, data []byte) plumbing.Hash {
	h := sha1.New()
	h.Write(objectHeader(kind, len(data)))
	h.Write(data)
	return plumbing.Hash(h.Sum(nil))
}

// rootOf returns the top folder of a commit. That of no commit is empty.
func (s *Store) rootOf(ctx context.Context, commit string) (tree, error) {
	top, err := s.topOf(ctx, commit)
	if err != nil {
		return nil, err
	}
	return s.readTree(ctx, top)
}

// topOf returns the entry that names a commit's top folder, or zero for no
// commit. For a commit that an erasure has removed, it is that of its stand-in.
func (s *Store) topOf(ctx context.Context, commit string) (entry, error) {
	top, err := s.topOfCommit(ctx, commit)
	if errors.Is(err, ErrDamaged) {
		if standIn, found := s.standIns(ctx)[commit]; found {
			return standIn, nil
		}
	}
	return top, err
}

func (s *Store) topOfCommit(ctx context.Context, commit string) (entry, error) {
	if commit == "" {
		return entry{}, nil
	}
	h := plumbing.NewHash(commit)
	data, err := s.objects.read(ctx, h, plumbing.CommitObject)
	if err != nil {
		return entry{}, err
	}
	first, _, _ := bytes.Cut(data, []byte("\n"))
	id, _ := strings.CutPrefix(string(first), "tree ")
	if !plumbing.IsHash(id) {
		return entry{}, damaged(h, "it names no tree")
	}
	return entry{filemode.Dir, plumbing.NewHash(id)}, nil
}

// readTree returns the folder at e. Where e is no folder, it is empty.
func (s *Store) readTree(ctx context.Context, e entry) (tree, error) {
	if !e.isDir() {
		return tree{}, nil
	}
	data, err := s.objects.read(ctx, e.hash, plumbing.TreeObject)
	if err != nil {
		return nil, err
	}
	t := make(tree, len(data)/48)
	for len(data) > 0 {
		label, rest, _ := bytes.Cut(data, []byte{0})
		octal, name, _ := strings.Cut(string(label), " ")
		mode, err := strconv.ParseUint(octal, 8, 32)
		if err != nil || name == "" || len(rest) < sha1.Size {
			return nil, damaged(e.hash, "it is no well-formed tree")
		}
		t[name] = entry{filemode.FileMode(mode), plumbing.Hash(rest[:sha1.Size])}
		data = rest[sha1.Size:]
	}
	return t, nil
}

func (t tree) encode() []byte {
	// git sorts a folder as if its name ended in a slash.
	keys := make([]string, 0, len(t))
	for name, e := range t {
		if e.isDir() {
			name += "/"
		}
		keys = append(keys, name)
	}
	slices.Sort(keys)

	var data []byte
	for _, key := range keys {
		name := strings.TrimSuffix(key, "/")
		e := t[name]
		data = append(strconv.AppendUint(data, uint64(e.mode), 8), ' ')
		data = append(append(data, name...), 0)
		data = append(data, e.hash[:]...)
	}
	return data
}

func (t tree) names() []string { return slices.Sorted(maps.Keys(t)) }
