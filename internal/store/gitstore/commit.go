package gitstore

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
)

// A commit gathers the objects of one write.
type commit struct {
	writer  *Writer
	files   map[string]entry // by path
	objects []object
	// merged is the second parent, if there is one.
	merged string
	// committer is the email address that signs it.
	committer string
}

type object struct {
	kind plumbing.ObjectType
	hash plumbing.Hash
	data []byte
}

func (w *Writer) newCommit() *commit {
	return &commit{writer: w, files: map[string]entry{}, committer: committerEmail}
}

func (c *commit) add(kind plumbing.ObjectType, data []byte) plumbing.Hash {
	h := hashOf(kind, data)
	c.objects = append(c.objects, object{kind, h, data})
	return h
}

func (c *commit) addFile(path string, content []byte) {
	c.files[path] = entry{filemode.Regular, c.add(plumbing.BlobObject, content)}
}

// graft adds files, by their paths below t, and returns the new folder.
func (c *commit) graft(ctx context.Context, t tree, files map[string]entry) (entry, error) {
	below := map[string]map[string]entry{}
	for path, e := range files {
		dir, rest, nested := strings.Cut(path, "/")
		if !nested {
			t[path] = e
			continue
		}
		if below[dir] == nil {
			below[dir] = map[string]entry{}
		}
		below[dir][rest] = e
	}
	for dir, files := range below {
		sub, err := c.writer.store.readTree(ctx, t[dir])
		if err != nil {
			return entry{}, err
		}
		t[dir], err = c.graft(ctx, sub, files)
		if err != nil {
			return entry{}, err
		}
	}
	return entry{filemode.Dir, c.add(plumbing.TreeObject, t.encode())}, nil
}

// graftOnHead returns the head's top folder with the commit's files added.
func (c *commit) graftOnHead(ctx context.Context) (top entry, err error) {
	root, err := c.writer.store.rootOf(ctx, c.writer.head)
	if err == nil {
		top, err = c.graft(ctx, root, c.files)
	}
	if err != nil {
		return entry{}, fmt.Errorf("read the store's head: %w", err)
	}
	return top, nil
}

const committerEmail = "dipper@localhost"

// seal publishes the commit with top as its tree.
func (c *commit) seal(ctx context.Context, top entry, message string, now time.Time) error {
	id := c.addCommit(top, message, now)
	return c.writer.advance(ctx, id, c.objects)
}

func (c *commit) addCommit(top entry, message string, now time.Time) string {
	body := fmt.Appendf(nil, "tree %s\n", top.hash)
	for _, parent := range []string{c.writer.head, c.merged} {
		if parent != "" {
			body = fmt.Appendf(body, "parent %s\n", parent)
		}
	}
	who := fmt.Sprintf("Dipper <%s> %d +0000", c.committer, max(0, now.Unix()))
	body = fmt.Appendf(body, "author %s\ncommitter %s\n\n%s\n", who, who, message)
	return c.add(plumbing.CommitObject, body).String()
}
