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

// A piece is the text of one record, and the number of its first line.
type piece struct {
	line int
	text []byte
}

// jsonObjects cuts JSON Lines into records, leaving out comments. A record is a
// line, or an object that is spread over lines as jq prints it.
func jsonObjects(data []byte) []piece {
	var all []piece
	spread := false
	for n, line := range jsonLines(data) {
		switch {
		case spread && line[0] != '{':
			last := &all[len(all)-1]
			last.text = append(append(last.text, '\n'), line...)
			spread = line[0] != '}'
		case line[0] == '#' || bytes.HasPrefix(line, []byte("//")):
		default:
			// Clipped, so that adding to it leaves data as it is.
			all = append(all, piece{n, slices.Clip(line)})
			spread = string(bytes.TrimSpace(line)) == "{"
		}
	}
	return all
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
