package gitstore

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/objfile"

	"github.com/dipper/dipper/internal/base/gitcmd"
)

// maxObject bounds what is read into memory, whatever a remote has sent.
const maxObject = 64 << 20

// ErrDamaged marks an object that is missing, corrupt or unfit, as opposed to
// a failure of the machine that may pass.
var ErrDamaged = errors.New("damaged object")

func damaged(h plumbing.Hash, why string) error {
	return fmt.Errorf("%w %s: %s", ErrDamaged, h, why)
}

// objects reads loose objects itself, and packed ones through git, which maps
// a pack's index where go-git would load all of it.
type objects struct {
	dir   string
	batch *batch
}

func (o *objects) path(h plumbing.Hash) string {
	id := h.String()
	return filepath.Join(o.dir, "objects", id[:2], id[2:])
}

// read returns the content of an object, checked against its id.
func (o *objects) read(ctx context.Context, h plumbing.Hash, want plumbing.ObjectType) ([]byte, error) {
	data, err := o.readLoose(h, want)
	if !errors.Is(err, fs.ErrNotExist) {
		return data, err
	}
	if err := o.ask(ctx, h); err != nil {
		return nil, err
	}
	return o.answer(ctx, h, want)
}

func (o *objects) readLoose(h plumbing.Hash, want plumbing.ObjectType) ([]byte, error) {
	f, err := os.Open(o.path(h))
	if err != nil {
		return nil, err
	}
	defer f.Close()
	r, err := objfile.NewReader(f)
	if err != nil {
		return nil, damaged(h, err.Error())
	}
	defer r.Close()
	_, size, err := r.Header()
	if err != nil {
		return nil, damaged(h, err.Error())
	}
	return readContent(r, h, want, size)
}

func readContent(r io.Reader, h plumbing.Hash, want plumbing.ObjectType, size int64) ([]byte, error) {
	if size < 0 || size > maxObject {
		return nil, damaged(h, fmt.Sprintf("%d bytes is over the limit of 64 MiB", size))
	}
	data := make([]byte, size)
	if _, err := io.ReadFull(r, data); err != nil {
		return nil, damaged(h, err.Error())
	}
	if hashOf(want, data) != h {
		return nil, damaged(h, "its content is not the "+want.String()+" that its id names")
	}
	return data, nil
}

// A batch is a running `git cat-file --batch`.
type batch struct {
	cmd *exec.Cmd
	in  io.WriteCloser
	out *bufio.Reader
}

// maxAsked is how many ids fit in the smallest pipe, and so may be asked for
// before any answer is read.
const maxAsked = 96

// ask requests objects from git. Each must then be taken with answer, in order.
func (o *objects) ask(ctx context.Context, hashes ...plumbing.Hash) error {
	if o.batch == nil {
		// Left alone, git keeps every pack that it has read mapped in memory.
		cmd := gitcmd.Store(o.dir).Command(context.WithoutCancel(ctx),
			"-c", "core.packedGitLimit=64m", "-c", "core.packedGitWindowSize=1m", "cat-file", "--batch")
		in, inErr := cmd.StdinPipe()
		out, outErr := cmd.StdoutPipe()
		if err := errors.Join(inErr, outErr); err != nil {
			return gitcmd.NotStarted(err)
		}
		if err := cmd.Start(); err != nil {
			return gitcmd.NotStarted(err)
		}
		o.batch = &batch{cmd, in, bufio.NewReaderSize(out, 64<<10)}
	}
	var ids strings.Builder
	for _, h := range hashes {
		ids.WriteString(h.String() + "\n")
	}
	if _, err := io.WriteString(o.batch.in, ids.String()); err != nil {
		o.close()
		return fmt.Errorf("read packed objects: %w", err)
	}
	return nil
}

// answer takes the next object asked for. After a failure git is ended, since
// its output can no longer be followed, and what was asked must be asked again.
func (o *objects) answer(ctx context.Context, h plumbing.Hash, want plumbing.ObjectType) ([]byte, error) {
	b := o.batch
	defer context.AfterFunc(ctx, func() { _ = b.cmd.Process.Kill() })()
	data, err := b.next(h, want)
	if err == nil {
		return data, nil
	}
	o.close()
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if !errors.Is(err, ErrDamaged) && b.cmd.ProcessState.ExitCode() > 0 {
		err = damaged(h, "git cannot read it")
	}
	return nil, err
}

func (b *batch) next(h plumbing.Hash, want plumbing.ObjectType) ([]byte, error) {
	header, err := b.out.ReadString('\n')
	if err != nil {
		return nil, fmt.Errorf("read object %s: git ended: %w", h, err)
	}
	fields := strings.Fields(header)
	if len(fields) != 3 {
		return nil, damaged(h, "it is missing")
	}
	size, err := strconv.ParseInt(fields[2], 10, 64)
	if err != nil {
		return nil, fmt.Errorf("read object %s: %w", h, err)
	}
	data, err := readContent(b.out, h, want, size)
	if err == nil {
		_, err = b.out.Discard(1)
	}
	return data, err
}

func (o *objects) close() {
	if o.batch != nil {
		// It only reads, so there is nothing to let it finish.
		_ = o.batch.cmd.Process.Kill()
		_ = o.batch.cmd.Wait()
		o.batch = nil
	}
}
