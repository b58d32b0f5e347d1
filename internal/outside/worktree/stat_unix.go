//go:build unix

package worktree

import (
	"errors"
	"io/fs"

	"golang.org/x/sys/unix"
)

const openSafely = unix.O_NOFOLLOW | unix.O_NONBLOCK

func lstat(name string) (stat, error) {
	var st unix.Stat_t
	err := unix.Lstat(name, &st)
	for errors.Is(err, unix.EINTR) {
		err = unix.Lstat(name, &st)
	}
	if err != nil {
		return stat{}, err
	}
	mode := fs.FileMode(st.Mode & 0o777)
	switch st.Mode & unix.S_IFMT {
	case unix.S_IFREG:
	case unix.S_IFDIR:
		mode |= fs.ModeDir
	case unix.S_IFLNK:
		mode |= fs.ModeSymlink
	default:
		mode |= fs.ModeIrregular
	}
	return stat{size: st.Size, modified: st.Mtim.Nano(), changed: st.Ctim.Nano(), inode: st.Ino, mode: mode}, nil
}
