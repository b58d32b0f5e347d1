package doubt

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/base/text"
)

// A FileEdit is what the work did to one file.
type FileEdit struct {
	Path           string
	IsNew, Deleted bool
	Hunks          []Hunk
}

// A Hunk is a run of lines that was replaced by another.
type Hunk struct {
	Removed, Added []string
}

var (
	testFileName = text.Pattern(`(?:^|/)test[_-][^/]+$|[._-](?:test|spec)\.\w+$|Tests?\.\w+$|\.bats$`)
	testFolder   = text.Pattern(`(?:^|/)(?:tests?|spec|__tests__)/`)
	notOurTests  = text.Pattern(`(?:^|/)(?:testdata|fixtures?|vendor|node_modules|__snapshots__)/`)
	codeFileName = text.Pattern(`\.(?:go|py|rs|[cm]?[jt]sx?|rb|java|kt|cs|swift|php|sh|bats|exs)$`)
)

// MayHoldTests reports whether a file is one whose edits OfTestEdits should see.
// Rust keeps tests in the files that they test.
func MayHoldTests(file string) bool {
	isTestCode := testFileName().MatchString(file) || testFolder().MatchString(file) || strings.HasSuffix(file, ".rs")
	// The runners of Go and Python pass over a file that is not named like a test, wherever it lies.
	if among(path.Ext(file), ".go .py") {
		isTestCode = testFileName().MatchString(file) || path.Base(file) == "tests.py"
	}
	return isTestCode && codeFileName().MatchString(file) && !notOurTests().MatchString(file)
}

// OfTestEdits returns the doubts about work that deleted tests, or made
// existing ones skip. To move or rename a test is neither.
func OfTestEdits(edits []FileEdit) []Doubt {
	all := gather(edits)
	var deleted, skipped []string
	for _, e := range edits {
		if names := all.lostFrom(e); len(names) > 0 {
			deleted = append(deleted, fmt.Sprintf("%s (%s)", text.Line(e.Path, 80), some(names)))
		} else if all.isLostScript(e) {
			deleted = append(deleted, text.Line(e.Path, 80))
		}
		if slices.ContainsFunc(e.Hunks, func(h Hunk) bool { return all.skipsOldTest(languageOf(e.Path), h) }) {
			skipped = append(skipped, text.Line(e.Path, 80))
		}
	}
	var doubts []Doubt
	if len(deleted) > 0 {
		doubts = append(doubts, Doubt{Weakened, "Tests were deleted during the work: " + some(deleted) + "."})
	}
	if len(skipped) > 0 {
		doubts = append(doubts, Doubt{Weakened, "Tests were set to be skipped during the work, in " + some(skipped) + "."})
	}
	return doubts
}

func some(items []string) string {
	return strings.Join(text.Few(items, 2, func(item string) string { return text.Line(item, 180) }), ", ")
}

// editTotals is what all the edits together removed and added, by which a move is known.
type editTotals struct {
	addedTests, removedTests map[string]bool
	removedSkips             map[string]bool
	newFiles                 map[string]bool // by base name
	addedLines               map[string]bool // trimmed
}

func gather(edits []FileEdit) editTotals {
	all := editTotals{map[string]bool{}, map[string]bool{}, map[string]bool{}, map[string]bool{}, map[string]bool{}}
	for _, e := range edits {
		l := languageOf(e.Path)
		if e.IsNew {
			all.newFiles[path.Base(e.Path)] = true
		}
		for _, h := range e.Hunks {
			for _, name := range l.testsIn(h.Added) {
				all.addedTests[name] = true
			}
			for _, line := range h.Added {
				all.addedLines[strings.TrimSpace(line)] = true
			}
			for _, name := range l.testsIn(h.Removed) {
				all.removedTests[name] = true
			}
			for _, line := range h.Removed {
				if l.skips(line) {
					all.removedSkips[strings.TrimSpace(line)] = true
				}
			}
		}
	}
	return all
}

// lostFrom names the tests that an edit removed, and that are neither elsewhere
// nor replaced in the same place.
func (all editTotals) lostFrom(e FileEdit) []string {
	var lost []string
	l := languageOf(e.Path)
	for _, h := range e.Hunks {
		gone := slices.DeleteFunc(l.testsIn(h.Removed), func(name string) bool {
			return all.addedTests[name] || all.hasBody(l, h.Removed, name)
		})
		if len(gone) > len(all.newTestsIn(l, h)) {
			lost = append(lost, gone...)
		}
	}
	return lost
}

// hasBody reports whether all the code of a removed test was added somewhere, as
// when it is moved and renamed at once.
func (all editTotals) hasBody(l language, removed []string, name string) bool {
	const shortestCode = 5 // Shorter lines, such as a brace, are in every test.
	start := slices.IndexFunc(removed, func(line string) bool { return slices.Contains(l.testsIn([]string{line}), name) })
	if start < 0 {
		return false
	}
	found := false
	for _, line := range removed[start+1:] {
		code := strings.TrimSpace(line)
		switch {
		case l.testStart().MatchString(line):
			return found
		case len(code) < shortestCode || strings.HasPrefix(code, "//") || strings.HasPrefix(code, "#"):
		case !all.addedLines[code]:
			return false
		default:
			found = true
		}
	}
	return found
}

func (all editTotals) newTestsIn(l language, h Hunk) []string {
	return slices.DeleteFunc(l.testsIn(h.Added), func(name string) bool { return all.removedTests[name] })
}

// isLostScript reports whether e deletes a shell script that is itself a test.
func (all editTotals) isLostScript(e FileEdit) bool {
	return e.Deleted && path.Ext(e.Path) == ".sh" && !all.newFiles[path.Base(e.Path)]
}

// skipsOldTest reports whether a hunk puts a skip on a test that was there
// before. New code may skip itself, for a platform or a missing service.
func (all editTotals) skipsOldTest(l language, h Hunk) bool {
	isNewFunction := func(line string) bool {
		function := functionStart().FindStringSubmatch(line)
		return function != nil && !all.removedTests[function[1]]
	}
	if len(all.newTestsIn(l, h)) > 0 || slices.ContainsFunc(h.Added, isNewFunction) {
		return false
	}
	return h.opensComment() || slices.ContainsFunc(h.Added, func(line string) bool {
		return l.skips(line) && !all.removedSkips[strings.TrimSpace(line)]
	})
}

// opensComment reports whether a hunk only adds the start of a block comment,
// which then swallows the code that was below it.
func (h Hunk) opensComment() bool {
	return len(h.Removed) == 0 && strings.TrimSpace(strings.Join(h.Added, "")) == "/*"
}
