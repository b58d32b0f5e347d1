package doubt

import (
	"bytes"

	"github.com/dipper/dipper/internal/base/text"
)

// What test runners print. Each pattern is matched against one trimmed line.
var (
	colourCodes = text.Pattern(`\x1b\[[0-9;?]*[A-Za-z]`)

	saysNone = text.Pattern(`^(?:` +
		`(?:ok|\?|\{"Time").*\[no (?:tests to run|test files)\]` + // go test
		`|[= ]*(?:no tests ran|\d+ (?:skipped|deselected|tests? collected)\b.*) in \d` + // pytest
		`|Ran 0 tests in ` + // Python's unittest
		`|No tests? (?:files )?(?:were )?found` + // Jest, Vitest, CTest
		`|Tests:? +(?:no tests|\d+ (?:skipped|todo|total))` + // Jest, Vitest
		`|test result: ok\. 0 passed` + // cargo
		`|[#ℹ] pass 0$|0 passing |0 examples, ` + // node --test, Mocha, RSpec
		`)`)
	saysSome = text.Pattern(`(?:^|[ =])[1-9]\d* (?:x?passed|x?failed|passing|measured|examples?,)` +
		`|^Ran [1-9]\d* tests? in |^[#ℹ] pass [1-9]|^\d+% tests passed|^Benchmark\S+\s+\d|^fuzz: elapsed`)

	// go test says "ok" of a package whose tests were all skipped. Only -v tells them apart.
	goPackageOK = text.Pattern(`^ok\s+\S+\s+(?:\(cached\)|[\d.]+s)|"Output":"ok  \\t`)
)

// keptOfLine is how many bytes of a line are read. Summaries are shorter.
const keptOfLine = 400

// A TestCount reads a command's output as it is printed, to tell whether any
// test ran. It knows the summaries of the common test runners, and holds one
// line at a time.
type TestCount struct {
	line       []byte
	none, some bool
	// What go test has said of packages, and of single tests.
	goOK, goPassed, goSkipped bool
}

// Write implements io.Writer.
func (t *TestCount) Write(output []byte) (int, error) {
	for part := range bytes.Lines(output) {
		if t.some {
			break
		}
		t.line = append(t.line, part[:min(len(part), keptOfLine-len(t.line))]...)
		if bytes.HasSuffix(part, []byte("\n")) {
			t.endLine()
		}
	}
	return len(output), nil
}

func (t *TestCount) endLine() {
	line := t.line
	t.line = t.line[:0]
	if bytes.IndexByte(line, '\x1b') >= 0 {
		line = colourCodes().ReplaceAll(line, nil)
	}
	line = bytes.TrimSpace(line)
	switch {
	case bytes.HasPrefix(line, []byte("Test Suites:")), bytes.HasPrefix(line, []byte("Test Files ")):
		// A file can pass with none of its tests run.
	case saysSome().Match(line):
		t.some = true
	case saysNone().Match(line):
		t.none = true
	case goPackageOK().Match(line):
		t.goOK = true
	case bytes.Contains(line, []byte("--- PASS: ")):
		t.goPassed = true
	case bytes.Contains(line, []byte("--- SKIP: ")):
		t.goSkipped = true
	}
}

// None reports, once the output has ended, whether a test runner said that it
// ran nothing and none said otherwise. Output that names no tests gives false.
func (t *TestCount) None() bool {
	t.endLine()
	onlySkipped := t.goSkipped && !t.goPassed
	if t.some || t.goOK && !onlySkipped {
		return false
	}
	return t.none || onlySkipped
}
