//go:build !linux

package disk

// Birth returns 0. It is needed on Linux, whose file systems soon give a
// deleted file's inode to a new one.
func Birth(string) int64 { return 0 }
