//go:build unix

package disk

import (
	"io/fs"
	"syscall"
)

// Inode returns a number that stays with a file when it is moved, or 0.
func Inode(info fs.FileInfo) uint64 {
	if st, ok := info.Sys().(*syscall.Stat_t); ok {
		return st.Ino
	}
	return 0
}

// Owned reports whether the file belongs to this process's user.
func Owned(info fs.FileInfo) bool {
	st, ok := info.Sys().(*syscall.Stat_t)
	return ok && int(st.Uid) == syscall.Geteuid()
}
