package doubt

import (
	"path"

	"github.com/dipper/dipper/internal/base/text"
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

// isSkipMark reports whether a line of a file keeps a test from counting.
func isSkipMark(file, line string) bool {
	mark := otherSkip
	switch ext := path.Ext(file); {
	case ext == ".go":
		mark = goSkip
	case ext == ".rs":
		mark = rustSkip
	case ext == ".py":
		mark = pythonSkip
	case among(ext, ".js .jsx .mjs .cjs .ts .tsx .mts .cts"):
		mark = javaScriptSkip
	}
	return mark().MatchString(line)
}
