//go:build !unix

package disk

import "io/fs"

// Inode returns 0: this system's file information has no such number.
func Inode(fs.FileInfo) uint64 { return 0 }

// Owned reports false: this system's file information names no owner.
func Owned(fs.FileInfo) bool { return false }
