package worktree

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/zeebo/blake3"
)

// A sum is the first 128 bits of a BLAKE3 hash.
type sum [16]byte

func sumOf(data []byte) sum {
	full := blake3.Sum256(data)
	return sum(full[:])
}

// A mode is one of git's own.
type mode uint16

const (
	plain      mode = 0o100644
	executable mode = 0o100755
	symlink    mode = 0o120000
	gitlink    mode = 0o160000
)

// A file is one path of a snapshot.
type file struct {
	path string
	sum  sum
	// mode is zero for a file that is gone.
	mode    mode
	tracked bool
	// skipped is true if the worktree need not hold it.
	skipped bool
	// object is what git's index holds for it.
	object string
	stat   stat
	// err says why its content is not known.
	err error
}

func (f file) same(g file) bool { return f.mode == g.mode && f.sum == g.sum }

// opaque reports whether f is a folder of unknown content.
func (f file) opaque() bool { return f.err != nil && f.mode == gitlink }

// content writes f's mode and hash, or nothing for a file that is gone.
func (f file) content() string {
	if f.mode == 0 {
		return ""
	}
	return fmt.Sprintf("%o %x", f.mode, f.sum)
}

// A stat is what the file system says of a file. No write leaves it unchanged,
// because no program can set the time of change.
type stat struct {
	size, modified, changed int64
	inode                   uint64
	mode                    fs.FileMode
}

var errSpecial = errors.New("it is not a regular file")

// A hasher hashes one file at a time, in constant memory.
type hasher struct {
	state  *blake3.Hasher
	buffer []byte
}

// hash returns the hash of a file's bytes, or of a symbolic link's target.
func (h *hasher) hash(ctx context.Context, name string, st stat) (sum, error) {
	if st.mode&fs.ModeSymlink != 0 {
		target, err := os.Readlink(name)
		return sumOf([]byte(filepath.ToSlash(target))), err
	}
	// The file may have been swapped for a link or a pipe since it was looked at.
	f, err := os.OpenFile(name, os.O_RDONLY|openSafely, 0)
	if err != nil {
		return sum{}, err
	}
	defer f.Close()
	if info, err := f.Stat(); err != nil || !info.Mode().IsRegular() {
		return sum{}, errSpecial
	}
	if h.state == nil {
		h.state = blake3.New()
		h.buffer = make([]byte, 128<<10)
	}
	h.state.Reset()
	for ctx.Err() == nil {
		n, err := f.Read(h.buffer)
		_, _ = h.state.Write(h.buffer[:n]) // It never fails.
		if errors.Is(err, io.EOF) {
			return sum(h.state.Sum(nil)), nil
		}
		if err != nil {
			return sum{}, err
		}
	}
	return sum{}, ctx.Err()
}

// emptyFolder reports whether name is a folder that is known to hold nothing.
func emptyFolder(name string) bool {
	dir, err := os.OpenFile(name, os.O_RDONLY|openSafely, 0)
	if err != nil {
		return false
	}
	defer dir.Close()
	_, err = dir.Readdirnames(1)
	return errors.Is(err, io.EOF)
}

// withoutPath drops the file's name from err, since no path of this machine may be stored.
func withoutPath(err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		return e.Err
	}
	return err
}
