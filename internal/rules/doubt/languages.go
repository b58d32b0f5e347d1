package doubt

import (
	"cmp"
	"path"
	"regexp"
	"strings"

	"github.com/dipper/dipper/internal/base/text"
)

// namedInQuotes is the rest of a call whose first argument names a test.
const namedInQuotes = `[( ]\s*['"` + "`" + `](.+?)['"` + "`" + `]\s*(?:,|\)|do|\{|$)`

// The line that starts a test in each language. Its name is captured if it is on that line.
var (
	goTest         = text.Pattern(`^\s*func (?:((?:Test|Fuzz)\w*)\(\w* ?\*testing\.[TF]\)|\(\w+ \*?\w+\) (Test\w+)\(\))`)
	rustTest       = text.Pattern(`^\s*#\[(?:(?:\w+::)?test|rstest)\b`)
	pythonTest     = text.Pattern(`^\s*(?:async )?def (test\w*)`)
	javaScriptTest = text.Pattern(`^\s*(?:[xf]?it|x?test)(?:\.\w+|\(.*\))*` + namedInQuotes)
	otherTest      = text.Pattern(`^\s*(?:` +
		`(?:(?:public )?(?:func|function)|def) (test\w+)` +
		`|(?:[xf]?it|@?test)` + namedInQuotes +
		`|@Test\b|\[(?:Fact|Test)\]` +
		`)`)

	functionStart = text.Pattern(`^\s*(?:(?:pub|public|async|export) )*(?:func|fn|def|fun|function|void) (\w+)`)
	openCall      = text.Pattern(`^\s*(?:it|test)(?:\.\w+)*\($`)
)

// How each language keeps a test from counting: by skipping it, by expecting it
// to fail, or by running only another. One language's mark is plain code in the next.
var (
	goSkip     = text.Pattern(`^\s*(?:(?:(?:if|func) .*\{ *)?(?:[tbf]|\w+\.T\(\))\.Skip(?:f|Now)?\(|//go:build (?:ignore|never|skip)\b)`)
	rustSkip   = text.Pattern(`^\s*#\[ignore\b`)
	pythonSkip = text.Pattern(`^\s*(?:` +
		`(?:@|pytestmark *= *\[?)(?:\w+\.)*(?:skip|skipif|skipIf|skipUnless|xfail|expectedFailure)\b` +
		`|pytest\.(?:skip|xfail)\(|self\.skipTest\(|raise (?:\w+\.)*SkipTest\b|__test__ *= *False` +
		`)`)
	javaScriptSkip = text.Pattern(`^\s*(?:` +
		`(?:it|test|describe|suite)(?:\.\w+)*\.(?:skip|skipIf|only|todo|fixme|fail|fails|failing)\b` +
		`|(?:xit|xtest|xdescribe|fit|fdescribe)\(\s*['"` + "`" + `]` +
		`|(?:this|t|ctx|context)\.(?:skip|todo)\(` +
		`|(?:it|test|describe|suite)\(.*['"` + "`" + `], *\{[^}]*\b(?:skip|todo|only): *(?:true|['"` + "`" + `])` +
		`)`)
	otherSkip = text.Pattern(`^\s*(?:` +
		`(?:xit|xdescribe|xcontext)[( ]|(?:skip|pending)(?:\s*$|[( ]\s*['"])` + // RSpec, Minitest, Bats
		`|@(?:Disabled|Ignore)\b|\[Ignore\b|\[(?:Fact|Theory)\(Skip\b` + // JUnit, NUnit, xUnit
		`|throw XCTSkip\b|\$this->markTestSkipped\(|@(?:module)?tag :skip\b` + // XCTest, PHPUnit, ExUnit
		`)`)
)

// A language is how tests are written in one kind of file.
type language struct {
	testStart, skipMark func() *regexp.Regexp
}

func languageOf(file string) language {
	switch ext := path.Ext(file); {
	case ext == ".go":
		return language{goTest, goSkip}
	case ext == ".rs":
		return language{rustTest, rustSkip}
	case ext == ".py":
		return language{pythonTest, pythonSkip}
	case among(ext, ".js .jsx .mjs .cjs .ts .tsx .mts .cts"):
		return language{javaScriptTest, javaScriptSkip}
	}
	return language{otherTest, otherSkip}
}

// skips reports whether a line keeps a test from counting.
func (l language) skips(line string) bool { return l.skipMark().MatchString(line) }

// testsIn names the tests that start in lines. One that is marked by an attribute
// has the name of the function that follows, and a call's name may be on its next line.
func (l language) testsIn(lines []string) []string {
	var names []string
	for i, line := range lines {
		if openCall().MatchString(line) && i+1 < len(lines) {
			line += strings.TrimSpace(lines[i+1])
		}
		match := l.testStart().FindStringSubmatch(line)
		if match == nil {
			continue
		}
		name := cmp.Or(match[1:]...)
		for _, next := range lines[i:min(i+4, len(lines))] {
			if function := functionStart().FindStringSubmatch(next); name == "" && function != nil {
				name = function[1]
			}
		}
		names = append(names, cmp.Or(name, strings.TrimSpace(line)))
	}
	return names
}
