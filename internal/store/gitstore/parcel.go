package gitstore

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/dipper/dipper/internal/base/disk"
)

// A Parcel is one commit of a repository that holds no events, only a chain of
// opaque contents. That is how an encrypted remote keeps a project.
type Parcel struct {
	ID string
	// Parent is the parcel before it, or "" for the first.
	Parent  string
	Content []byte
}

const (
	// parcelHeader is of a format that the first release refuses to merge.
	parcelHeader = `{"format":2,"encrypted":true}` + "\n"
	// pieceSize keeps each file of a parcel under the limits of hosts.
	pieceSize = 32 << 20
)

// AddParcel stores content after parent, and returns the new parcel's id. It moves no head.
func (s *Store) AddParcel(ctx context.Context, parent string, content []byte) (string, error) {
	c := (&Writer{store: s, head: parent}).newCommit()
	c.addFile(headerFile, []byte(parcelHeader))
	for piece := range slices.Chunk(content, pieceSize) {
		c.addFile(fmt.Sprintf("%04d.age", len(c.files)), piece)
	}
	top, err := c.graft(ctx, tree{}, c.files)
	if err != nil {
		return "", err
	}
	id := c.addCommit(top, "parcel", time.Time{})
	return id, s.writeLoose(c.objects)
}

// Parcel reads the parcel with this id. A commit that is no parcel has no Content.
func (s *Store) Parcel(ctx context.Context, id string) (Parcel, error) {
	p := Parcel{ID: id}
	data, err := s.objects.read(ctx, plumbing.NewHash(id), plumbing.CommitObject)
	if err != nil {
		return p, err
	}
	if lines := strings.SplitN(string(data), "\n", 3); len(lines) == 3 {
		if parent, found := strings.CutPrefix(lines[1], "parent "); found {
			p.Parent = parent
		}
	}
	root, err := s.rootOf(ctx, id)
	if err != nil {
		return p, err
	}
	for _, name := range root.names() {
		if !strings.HasSuffix(name, ".age") {
			continue
		}
		piece, err := s.objects.read(ctx, root[name].hash, plumbing.BlobObject)
		if err != nil {
			return p, err
		}
		p.Content = append(p.Content, piece...)
	}
	return p, nil
}

// NoteLastParcel points the branch at a parcel, so that a fetch brings only later ones.
func (s *Store) NoteLastParcel(id string) error {
	staged, err := disk.Stage(s.dir, "dipper-last-parcel", []byte(id+"\n"), false)
	if err != nil {
		return err
	}
	return os.Rename(staged, filepath.Join(s.dir, Branch))
}
