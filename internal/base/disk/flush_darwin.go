package disk

import (
	"os"

	"golang.org/x/sys/unix"
)

// writeOut hands f to the drive, which may keep it in its cache. File.Sync would
// also empty that cache, which takes a Mac milliseconds each time.
func writeOut(f *os.File) error { return unix.Fsync(int(f.Fd())) }

// FlushDrive makes durable all that was written out to the drive that holds dir.
func FlushDrive(dir string) error { return SyncDir(dir) }
