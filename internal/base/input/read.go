// Package input reads text and JSON as people and agents really write them,
// and holds every request to the same limits.
package input

import (
	"bytes"
	"errors"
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
	size := int64(0)
	if name != "-" {
		f, err := os.Open(name)
		if err != nil {
			return nil, unreadable(err)
		}
		defer f.Close()
		if info, err := f.Stat(); err == nil {
			size = info.Size()
		}
		stdin = f
	}
	data, err := ReadRest(stdin, nil, size, int64(limit))
	if errors.Is(err, ErrOverLimit) {
		return nil, tooLarge
	}
	if err != nil {
		return nil, unreadable(err)
	}
	return data, nil
}

// ErrOverLimit is returned by ReadRest for more bytes than its limit.
var ErrOverLimit = errors.New("over the limit")

// ReadRest returns head and all that follows it in from. size is that of the
// whole, or 0 if it is unknown. A stream is read in pieces, since a buffer that
// doubles would take several times the limit before it reached it.
func ReadRest(from io.Reader, head []byte, size, limit int64) ([]byte, error) {
	const leastPiece, mostPiece = 4 << 10, 1 << 20
	if size > limit {
		return nil, ErrOverLimit
	}
	var pieces [][]byte
	total := int64(0)
	piece := append(make([]byte, 0, max(size+1, int64(len(head))+leastPiece)), head...)
	for {
		n, err := io.ReadFull(from, piece[len(piece):cap(piece)])
		piece = piece[:len(piece)+n]
		pieces = append(pieces, piece)
		total += int64(len(piece))
		switch {
		case total > limit:
			return nil, ErrOverLimit
		case err == nil:
			piece = make([]byte, 0, min(total, mostPiece))
		case !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF):
			return nil, err
		case len(pieces) == 1:
			return piece, nil
		default:
			return bytes.Join(pieces, nil), nil
		}
	}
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
