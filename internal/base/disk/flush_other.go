//go:build !darwin

package disk

import "os"

func writeOut(f *os.File) error { return f.Sync() }

// FlushDrive makes durable all that was written out to the drive that holds a
// folder. Only macOS needs it: elsewhere, what is written out is durable.
func FlushDrive(string) error { return nil }
