// Package input reads text and JSON as people and agents really write them,
// and holds every request to the same limits.
package input

import (
	"fmt"
	"io"
	"os"

	"github.com/dipper/dipper/internal/base/fault"
)

// The limits on what a caller may send.
const (
	MaxRequest  = 16 << 20
	MaxNesting  = 64
	MaxList     = 10000
	MaxTitle    = 500 // characters
	MaxText     = 256 << 10
	MaxDocument = 1 << 20
	MaxImport   = 512 << 20
)

// ReadFile returns the bytes of the named file, or of stdin for "-". It refuses
// more than limit bytes without holding them; what names the thing limited.
func ReadFile(name string, stdin io.Reader, what string, limit int) ([]byte, error) {
	tooLarge := fault.Usage(fault.CodeTooLarge, "%s is over the limit of %s for %s", Label(name), Size(limit), what).
		WithHint("split it into smaller parts")
	unreadable := func(err error) error {
		return fault.Usage(fault.CodeUnreadableInput, "%w", err).WithHint("give the path of a file, or - for standard input")
	}
	if name != "-" {
		f, err := os.Open(name)
		if err != nil {
			return nil, unreadable(err)
		}
		defer f.Close()
		if info, err := f.Stat(); err == nil && info.Size() > int64(limit) {
			return nil, tooLarge
		}
		stdin = f
	}
	data, err := io.ReadAll(io.LimitReader(stdin, int64(limit)+1))
	if err != nil {
		return nil, unreadable(err)
	}
	if len(data) > limit {
		return nil, tooLarge
	}
	return data, nil
}

// Label is what messages call the named file.
func Label(name string) string {
	if name == "-" {
		return "standard input"
	}
	return name
}

// Size writes one of the limits.
func Size(bytes int) string {
	if bytes >= 1<<20 {
		return fmt.Sprintf("%d MiB", bytes>>20)
	}
	return fmt.Sprintf("%d KiB", bytes>>10)
}
