package memory

import (
	"context"
	"crypto/rand"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/dipper/dipper/internal/disk"
	"github.com/dipper/dipper/internal/fault"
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

// A Line is an encoded event without its line end, and the event's clock.
type Line struct {
	Clock int64
	JSON  []byte
}

// fileSize is the size past which events go into a further file.
const fileSize = 512 << 10

// Append stores lines in one commit. When it returns nil they are on the disk;
// otherwise the store holds all of them or none.
func (w *Writer) Append(ctx context.Context, lines []Line, message string, now time.Time) error {
	c := w.newCommit()
	for len(lines) > 0 {
		path, content := eventPath(lines[0].Clock), []byte(nil)
		for len(lines) > 0 && (content == nil || len(content)+len(lines[0].JSON) < fileSize) {
			content = append(append(content, lines[0].JSON...), '\n')
			lines = lines[1:]
		}
		if len(content) > maxObject {
			return fault.Usage("too-large", "one event is over the limit of 64 MiB").WithHint("send it in smaller parts")
		}
		c.addFile(path, content)
	}
	return c.publish(ctx, message, now)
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
