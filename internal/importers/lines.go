package importers

import (
	"bytes"
	"errors"
	"iter"
	"slices"
)

var errConflict = errors.New("this is a merge-conflict marker; finish the merge first")

func isConflictMarker(line []byte) bool {
	return slices.ContainsFunc([]string{"<<<<<<<", "=======", ">>>>>>>", "|||||||"}, func(marker string) bool {
		return bytes.HasPrefix(line, []byte(marker))
	})
}

// jsonLines yields each line of JSON Lines with its number, leaving out empty
// lines and the byte-order marks that joining files leaves between them.
func jsonLines(data []byte) iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		n := 0
		for line := range bytes.Lines(data) {
			n++
			line = bytes.TrimPrefix(bytes.TrimSuffix(line, []byte("\n")), []byte("\ufeff"))
			if len(bytes.Trim(line, " \t\x1a")) > 0 && !yield(n, line) {
				return
			}
		}
	}
}

// A lineCounter turns offsets in a file into line numbers. It is quick for
// offsets that rise.
type lineCounter struct {
	data           []byte
	offset, breaks int
}

func (c *lineCounter) at(offset int) int {
	if offset < c.offset {
		c.offset, c.breaks = 0, 0
	}
	c.breaks += bytes.Count(c.data[c.offset:offset], []byte("\n"))
	c.offset = offset
	return c.breaks + 1
}
