package disk

import (
	"errors"
	"os"
	"runtime"
)

// WriteOut sends the content of a file to the drive. It is durable after the
// next FlushDrive, so any number of files can share one flush.
func WriteOut(path string) error {
	// Windows syncs only a file that is open for writing.
	return writeOutAt(path, os.O_WRONLY)
}

// WriteOutDir is WriteOut for the names in a folder. Windows has no such call, and needs none.
func WriteOutDir(dir string) error {
	if runtime.GOOS == "windows" {
		return nil
	}
	return writeOutAt(dir, os.O_RDONLY)
}

func writeOutAt(path string, flag int) error {
	f, err := os.OpenFile(path, flag, 0)
	if err != nil {
		return err
	}
	return errors.Join(writeOut(f), f.Close())
}
