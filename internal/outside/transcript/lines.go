package transcript

import (
	"bufio"
	"bytes"
	"errors"
	"hash/crc32"
	"io"
	"os"
)

// longestLine is the most bytes of a line that is read. A longer one is skipped.
const longestLine = 64 << 20

// eachLine calls visit for each line of a file after a cursor, until it returns
// false, and returns the cursor after the last whole line. A last line with no
// line break may be half written: it is visited, and will be again.
func eachLine(path string, from Cursor, visit func(line []byte) bool) (Cursor, error) {
	f, err := os.Open(path)
	if err != nil {
		return from, err
	}
	defer f.Close()
	offset := from.Offset
	if cursorAt(f, offset) != from {
		offset = 0
	}
	if _, err := f.Seek(offset, io.SeekStart); err != nil {
		return from, err
	}
	lines := lineReader{in: bufio.NewReaderSize(f, 64<<10)}
	for {
		line, size, err := lines.next()
		if err != nil && !errors.Is(err, io.EOF) {
			return from, err
		}
		whole := err == nil
		if whole {
			offset += size
		}
		line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff")))
		more := len(line) == 0 || visit(line)
		if !whole || !more {
			return cursorAt(f, offset), nil
		}
	}
}

// cursorAt returns the cursor at an offset, or zero if the file is shorter.
func cursorAt(f *os.File, offset int64) Cursor {
	const checked = 1024
	before := make([]byte, min(offset, checked))
	if _, err := f.ReadAt(before, offset-int64(len(before))); err != nil {
		return Cursor{}
	}
	return Cursor{Offset: offset, Check: crc32.ChecksumIEEE(before)}
}

type lineReader struct {
	in *bufio.Reader
	// long gathers a line that does not fit the reader's buffer.
	long []byte
}

// next returns a line, which is good until the next call, and its size in the
// file. The line is empty if it is too long.
func (r *lineReader) next() (line []byte, size int64, err error) {
	r.long = r.long[:0]
	for {
		part, err := r.in.ReadSlice('\n')
		size += int64(len(part))
		ended := !errors.Is(err, bufio.ErrBufferFull)
		switch {
		case ended && size > longestLine:
			return nil, size, err
		case ended && len(r.long) == 0:
			return part, size, err
		case size <= longestLine:
			r.long = append(r.long, part...)
		}
		if ended {
			return r.long, size, err
		}
	}
}
