// Package gitstore is a project's private store: a bare git repository whose one
// branch gains files of events, and changes one only to erase text.
//
// docs/format.md describes what lies in it, and docs/architecture.md the order
// of a write.
package gitstore

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/dipper/dipper/internal/base/disk"
	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/rules/erasure"
)

// Format is the newest version of the store's layout that this package reads and writes.
const Format = 2

// firstFormat is that of a store which has never erased. The first release reads no other.
const firstFormat = 1

// Branch is the ref that holds the store's head.
const Branch = "refs/heads/main"

// headerFile sits at the top of every commit's tree.
const headerFile = "dipper.json"

// ErrNoStore is returned by Open for a folder that holds no store.
var ErrNoStore = errors.New("no store")

// A Header says which project a store holds, and in what format.
type Header struct {
	Format    int    `json:"format"`
	ProjectID string `json:"projectId"`
	// Erasures is empty in format 1, and only then.
	Erasures erasure.Generation `json:"erasures,omitempty"`
}

func newHeader(projectID string, g erasure.Generation) Header {
	if len(g) == 0 {
		return Header{Format: firstFormat, ProjectID: projectID}
	}
	return Header{Format: Format, ProjectID: projectID, Erasures: g}
}

// A Store is an open store. It is not safe for concurrent use, but any number
// of Stores, in any number of processes, may share one folder.
type Store struct {
	dir     string
	objects objects
	// Warn, if it is set, is told of a fault that comes after a write has taken effect.
	Warn func(error)
	// beforeSync lets a test watch a write wait for the disk.
	beforeSync func(syncKind, string)
	// beforeStep lets a test fail, or end the process at, each step of a write.
	beforeStep func() error
}

// gitConfig makes git as careful with what it fetches and packs as we are with
// what we write, and leaves the timing of maintenance to us.
const gitConfig = `[core]
	repositoryformatversion = 0
	bare = true
	fsync = all
	logAllRefUpdates = false
[gc]
	auto = 0
[maintenance]
	auto = false
`

// Init lays out a bare repository with no commit in dir. It does not run
// `git init`, so the user's templates and default formats cannot reach it.
func Init(dir string) (*Store, error) {
	if err := makeFolders(dir); err != nil {
		return nil, fmt.Errorf("create store: %w", err)
	}
	err := errors.Join(
		disk.Replace(filepath.Join(dir, "config"), []byte(gitConfig), true),
		disk.Replace(filepath.Join(dir, "HEAD"), []byte("ref: "+Branch+"\n"), true),
		disk.SyncDir(filepath.Join(dir, "refs")),
		disk.SyncDir(filepath.Dir(dir)),
	)
	if err != nil {
		return nil, fmt.Errorf("create store: %w", err)
	}
	return Open(dir)
}

// makeFolders makes those folders of a repository that dir lacks.
func makeFolders(dir string) error {
	for _, sub := range []string{"objects/pack", "objects/info", "refs/heads"} {
		if err := os.MkdirAll(filepath.Join(dir, sub), disk.DirMode); err != nil {
			return err
		}
	}
	return nil
}

// Create makes a store in dir for a new project that has no events yet.
func Create(ctx context.Context, dir, projectID string, now time.Time) (*Store, error) {
	s, err := Init(dir)
	if err != nil {
		return nil, err
	}
	err = s.Write(ctx, func(w *Writer) error {
		c := w.newCommit()
		if err := c.addHeader(projectID, nil); err != nil {
			return err
		}
		top, err := c.graftOnHead(ctx)
		if err != nil {
			return err
		}
		return c.seal(ctx, top, "create the store", now)
	})
	if err != nil {
		return nil, err
	}
	return s, nil
}

func (c *commit) addHeader(projectID string, g erasure.Generation) error {
	header, err := json.Marshal(newHeader(projectID, g))
	if err != nil {
		return fmt.Errorf("encode header: %w", err)
	}
	c.addFile(headerFile, append(header, '\n'))
	return nil
}

// Open opens the store in dir. It creates nothing and needs no write access.
func Open(dir string) (*Store, error) {
	_, err := os.Stat(filepath.Join(dir, "HEAD"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%w in %s", ErrNoStore, dir)
	}
	if err != nil {
		return nil, fmt.Errorf("open store: %w", err)
	}
	return &Store{dir: dir, objects: objects{dir: dir}}, nil
}

// Dir returns the folder of the bare repository.
func (s *Store) Dir() string { return s.dir }

// Close ends the git process that reads packed objects, if one was started.
func (s *Store) Close() { s.objects.close() }

// Header reads the header of a commit. A format that this version does not
// know is an error.
func (s *Store) Header(ctx context.Context, commit string) (Header, error) {
	root, err := s.rootOf(ctx, commit)
	if err != nil {
		return Header{}, err
	}
	data, err := s.objects.read(ctx, root[headerFile].hash, plumbing.BlobObject)
	if err != nil {
		return Header{}, fmt.Errorf("read %s: %w", headerFile, err)
	}
	var h Header
	if err := json.Unmarshal(data, &h); err != nil {
		return Header{}, fmt.Errorf("read %s: %w", headerFile, err)
	}
	if h.Format != newHeader(h.ProjectID, h.Erasures).Format {
		return h, fault.Environment(fault.CodeStoreFormat, "the store has format %d in a form that this Dipper cannot read", h.Format).
			WithHint("install a newer Dipper; the store is untouched")
	}
	return h, nil
}
