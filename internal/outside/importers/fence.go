package importers

import (
	"slices"
	"strings"
)

// A fence follows a Markdown text line by line. It is the run that opened the
// present block of code, or empty outside one.
type fence string

// holds reports whether the next line belongs to a block of code.
func (f *fence) holds(line string) bool {
	line = strings.TrimSpace(line)
	if *f != "" {
		if strings.HasPrefix(line, string(*f)) && strings.Trim(line, string(*f)[:1]) == "" {
			*f = ""
		}
		return true
	}
	for _, mark := range []string{"`", "~"} {
		if info := strings.TrimLeft(line, mark); len(line)-len(info) >= 3 && !strings.Contains(info, "`") {
			*f = fence(line[:len(line)-len(info)])
		}
	}
	return *f != ""
}

// closes reports whether one of lines ends the block.
func (f fence) closes(lines []string) bool {
	return slices.ContainsFunc(lines, func(line string) bool { return f.holds(line) && f == "" })
}
