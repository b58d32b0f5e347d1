package gitstore

import (
	"context"
	"crypto/rand"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/dipper/dipper/internal/base/disk"
	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/rules/event"
)

// A Writer is the right to move the store's head, which one process has at a time.
type Writer struct {
	store *Store
	head  string
}

// Write calls do with the store's lock held. The head does not move during do,
// except by its Writer. Do not wait for the network or a user's command in it.
func (s *Store) Write(ctx context.Context, do func(*Writer) error) error {
	return s.locked(ctx, func() error {
		head, err := s.Head()
		if err != nil {
			return err
		}
		return do(&Writer{s, head})
	})
}

func (s *Store) locked(ctx context.Context, do func() error) error {
	release, err := disk.Lock(ctx, filepath.Join(s.dir, "dipper-lock"))
	if err != nil {
		return err
	}
	defer release()
	return do()
}

// Head returns the store's latest commit.
func (w *Writer) Head() string { return w.head }

// fileSize is the size past which events go into a further file.
const fileSize = 512 << 10

// Append stores lines in one commit. When it returns nil they are on the disk;
// otherwise the store holds all of them or none.
func (w *Writer) Append(ctx context.Context, lines []event.Encoded, message string, now time.Time) error {
	p, err := w.Prepare(ctx, lines, message, now)
	if err != nil {
		return err
	}
	return p.Publish(ctx)
}

// A Pending is an Append whose commit is known, and not yet on the disk. Its
// methods may be called side by side.
type Pending struct {
	commit     *commit
	id, parent string
	files      []File
}

// Prepare is the first half of Append. It changes nothing.
func (w *Writer) Prepare(ctx context.Context, lines []event.Encoded, message string, now time.Time) (*Pending, error) {
	p := &Pending{commit: w.newCommit(), parent: w.head}
	for len(lines) > 0 {
		n, size := 1, len(lines[0].JSON)+1
		for ; n < len(lines) && size+len(lines[n].JSON) < fileSize; n++ {
			size += len(lines[n].JSON) + 1
		}
		if size > maxObject {
			return nil, fault.Usage(fault.CodeTooLarge, "one event is over the limit of 64 MiB").WithHint("send it in smaller parts")
		}
		f := File{Path: eventPath(lines[0].Clock), Content: make([]byte, 0, size)}
		for _, line := range lines[:n] {
			f.Content = append(append(f.Content, line.JSON...), '\n')
		}
		p.commit.addFile(f.Path, f.Content)
		p.files, lines = append(p.files, f), lines[n:]
	}
	top, err := p.commit.graftOnHead(ctx)
	if err != nil {
		return nil, err
	}
	p.id = p.commit.addCommit(top, message, now)
	return p, nil
}

// ID returns the commit's id.
func (p *Pending) ID() string { return p.id }

// Parent returns the id of the commit that it follows.
func (p *Pending) Parent() string { return p.parent }

// Read hands each file that the commit adds to visit.
func (p *Pending) Read(visit func(File) error) error {
	for _, f := range p.files {
		if err := visit(f); err != nil {
			return err
		}
	}
	return nil
}

// Publish is the second half of Append.
func (p *Pending) Publish(ctx context.Context) error {
	return p.commit.writer.advance(ctx, p.id, p.commit.objects)
}

// eventPath names a new file. Ordering folders by clock means that a write
// touches only the small trees that the last write touched; the random part
// lets copies of one store merge.
func eventPath(clock int64) string {
	return fmt.Sprintf("events-%04d/%02d/%08d-%s.jsonl",
		clock/10000, clock/100%100, clock, strings.ToLower(rand.Text()[:16]))
}

// isEventPath reports whether path has the shape that eventPath gives.
func isEventPath(path string) bool {
	stem, isLines := strings.CutSuffix(path, ".jsonl")
	return isLines && isPlain(stem) && strings.Count(stem, "/") == maxDepth
}

// isEventFolder reports whether files of events may lie below path. Its name
// has no dot, so it can never be that of a file.
func isEventFolder(path string) bool { return isPlain(path) && strings.Count(path, "/") < maxDepth }

func isPlain(path string) bool {
	return strings.HasPrefix(path, "events-") && len(path) < 120 && strings.Trim(path, "abcdefghijklmnopqrstuvwxyz0123456789-/") == ""
}
