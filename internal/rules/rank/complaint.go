package rank

import (
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/base/words"
)

// Complaint returns the few lines of a failed command's output that say what went
// wrong: the first and the last that sound like an error, or else the last lines.
// The rest is progress and stack frames, whose words would drown them.
func Complaint(output string) string {
	const atEachEnd, lineSize, mostBytes = 3, 240, 64 << 10
	if len(output) > mostBytes {
		output = output[:mostBytes/2] + "\n" + output[len(output)-mostBytes/2:]
	}
	var lines, errors []string
	for line := range strings.Lines(WithoutFrames(output)) {
		line = strings.TrimSpace(words.WithoutColours(line))
		if line == "" {
			continue
		}
		line = text.Clip(line, lineSize)
		lines = append(lines, line)
		if soundsWrong(line) && !slices.Contains(errors, line) {
			errors = append(errors, line)
		}
	}
	if len(errors) > 2*atEachEnd {
		errors = slices.Delete(errors, atEachEnd, len(errors)-atEachEnd)
	}
	// The cause is often on a line of its own, with none of the words of an error.
	for _, line := range lines[max(0, len(lines)-atEachEnd):] {
		if !slices.Contains(errors, line) {
			errors = append(errors, line)
		}
	}
	return strings.Join(errors, "\n")
}

// WithoutFrames drops the lines of a stack trace that say where, and not what, as
// Java, JavaScript and Python print them.
func WithoutFrames(s string) string {
	var kept strings.Builder
	for line := range strings.Lines(s) {
		bare := strings.TrimLeft(line, " \t")
		isFrame := bare != line && (strings.HasPrefix(bare, "at ") || strings.HasPrefix(bare, `File "`))
		if !isFrame {
			kept.WriteString(line)
		}
	}
	return kept.String()
}

func soundsWrong(line string) bool {
	line = strings.ToLower(line)
	return slices.ContainsFunc([]string{
		"error", "fail", "fatal", "panic", "exception", "cannot", "can't", "could not", "unable", "denied", "refused",
		"not found", "no such", "undefined", "invalid", "expected", "timed out", "timeout", "exceeded", "missing",
	}, func(sign string) bool { return strings.Contains(line, sign) })
}
