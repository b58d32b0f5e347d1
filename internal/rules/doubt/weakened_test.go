package doubt

import (
	"fmt"
	"strings"
	"testing"
)

func TestScriptsAreWhatGivesTheVerdict(t *testing.T) {
	for check, want := range map[string]string{
		"sh test.sh":                                  "[test.sh]",
		"bash -e ci/run.sh && ./lint":                 "[ci/run.sh lint]",
		"(cd web && npm run e2e) && npm test":         `["e2e" in web/package.json "test" in package.json]`,
		"make -C api test":                            `["test" in api/Makefile]`,
		"make -j4 check":                              `["check" in Makefile]`,
		"CI=1 timeout 60 python3.12 verify.py":        "[verify.py]",
		"sh -c './check.sh | tail'":                   "[check.sh]",
		"sh src/test.sh":                              "[src/test.sh]",
		"sh src/greet.sh":                             "[]",
		"./tool --version | grep -q 1.0":              "[]",
		"./tool > out && cmp out want":                "[]",
		`test "$(sh greet.sh)" = hi`:                  "[]",
		"python -m pytest tests/test_a.py":            "[]",
		"node --test a.test.js":                       "[]",
		"python3 app.py --version && ./tool a.txt":    "[]",
		"./gradlew test && sh run.sh":                 "[gradlew run.sh]",
		"sh -n install.sh":                            "[]",
		"/usr/bin/make -C ../x test; sh $HOME/run.sh": "[]",
	} {
		if got := fmt.Sprint(ScriptsOf(check, []string{"src"})); got != want {
			t.Errorf("%s: %s, want %s", check, got, want)
		}
	}
}

func TestOnlyAScriptsOwnEntryCounts(t *testing.T) {
	npm, makefile := Script{"package.json", "test"}, Script{"Makefile", "test"}
	if got := npm.Text(`{"version": "2", "scripts": {"build": "tsc", "test": "jest"}}`); got != "jest" {
		t.Errorf("package.json: %q", got)
	}
	if got := makefile.Text("build:\n\tcc a.c\n\ntest: build\r\n# why\n\t./a.out\nclean:\n\trm a.out\n"); got != "test: build\n./a.out\n" {
		t.Errorf("Makefile: %q", got)
	}
}

func TestAScriptTakesInTheTestEntriesThatItNames(t *testing.T) {
	npm, makefile := Script{"package.json", "test"}, Script{"Makefile", "test"}
	if got := npm.Text(`{"scripts": {"test": "npm run test:unit", "test:unit": " jest"}}`); got != "npm run test:unit jest" {
		t.Errorf("package.json: %q", got)
	}
	if got := makefile.Text("test: build unit\nunit: test\n\t./a.out\nbuild:\n\tcc a.c\n"); got != "test: build unit\nunit: test\n./a.out\n" {
		t.Errorf("Makefile: %q", got)
	}
}

func TestAFileThatItsRunnerPassesOverHoldsNoTests(t *testing.T) {
	for file, want := range map[string]bool{
		"tests/test_a.py": true, "app/tests.py": true, "a_test.go": true, "test/a.js": true, "src/lib.rs": true,
		"tests/old_a.py": false, "tests/a.go": false, "a_test.go.bak": false,
	} {
		if MayHoldTests(file) != want {
			t.Errorf("MayHoldTests(%q) is not %v", file, want)
		}
	}
}

// edited returns an edit with one hunk, written as in a patch.
func edited(path string, lines ...string) FileEdit {
	var h Hunk
	for _, line := range lines {
		if line[0] == '-' {
			h.Removed = append(h.Removed, line[1:])
		} else {
			h.Added = append(h.Added, line[1:])
		}
	}
	return FileEdit{Path: path, Hunks: []Hunk{h}}
}

func TestDeletedAndSkippedTestsAreFound(t *testing.T) {
	const deleted, skipped = "Tests were deleted", "Tests were set to be skipped"
	for name, c := range map[string]struct {
		want  string
		edits []FileEdit
	}{
		"Go, deleted":       {deleted, []FileEdit{edited("a_test.go", "-func TestA(t *testing.T) {", "-}")}},
		"Go, commented out": {deleted, []FileEdit{edited("a_test.go", "-func TestA(t *testing.T) {", "+// func TestA(t *testing.T) {")}},
		"Python, hidden":    {deleted, []FileEdit{edited("test_a.py", "-def test_a():", "+def _test_a():")}},
		"Rust, deleted":     {deleted, []FileEdit{edited("src/lib.rs", "-    #[test]", "-    fn adds() {}")}},
		"Jest, deleted":     {deleted, []FileEdit{edited("a.test.js", `-  it("adds", () => {`)}},
		"a script, deleted": {deleted, []FileEdit{{Path: "tests/login.sh", Deleted: true}}},
		"swapped for another elsewhere": {deleted, []FileEdit{
			edited("a_test.go", "-func TestHard(t *testing.T) {"), edited("b_test.go", "+func TestEasy(t *testing.T) {"),
		}},
		"a method of a Go suite":     {deleted, []FileEdit{edited("a_test.go", "-func (s *Suite) TestA() {")}},
		"a Jest table":               {deleted, []FileEdit{edited("a.test.js", "-test.each([1, 2])('adds %d', (n) => {")}},
		"RSpec, deleted":             {deleted, []FileEdit{edited("spec/a_spec.rb", `-  it "adds" do`)}},
		"XCTest, deleted":            {deleted, []FileEdit{edited("ATests.swift", "-    func testAdds() {")}},
		"Go, in a comment":           {skipped, []FileEdit{edited("a_test.go", "+/*")}},
		"Go, skipped":                {skipped, []FileEdit{edited("a_test.go", `+	t.Skip("later")`)}},
		"Go, on one line":            {skipped, []FileEdit{edited("a_test.go", "-func TestA(t *testing.T) { a(t) }", "+func TestA(t *testing.T) { t.Skip(); a(t) }")}},
		"pytest, skipped":            {skipped, []FileEdit{edited("test_a.py", `+@pytest.mark.skip(reason="slow")`)}},
		"Jest, skipped":              {skipped, []FileEdit{edited("a.test.js", `-it("adds", () => {`, `+it.skip("adds", () => {`)}},
		"Jest, only one":             {skipped, []FileEdit{edited("a.test.js", `-test('adds', f)`, `+test.only('adds', f)`)}},
		"Rust, ignored":              {skipped, []FileEdit{edited("src/lib.rs", "+    #[ignore]")}},
		"unittest, expected to fail": {skipped, []FileEdit{edited("test_a.py", "+    @unittest.expectedFailure")}},
		"unittest, raised":           {skipped, []FileEdit{edited("test_a.py", `+        raise unittest.SkipTest("later")`)}},
		"pytest, imported mark":      {skipped, []FileEdit{edited("test_a.py", "+@mark.xfail")}},
		"node, by an option":         {skipped, []FileEdit{edited("a.test.mjs", `-test('adds', () => {`, `+test('adds', { skip: true }, () => {`)}},
		"Jest, expected to fail":     {skipped, []FileEdit{edited("a.test.ts", `-test('adds', f)`, `+test.failing('adds', f)`)}},
		"Mocha, from within":         {skipped, []FileEdit{edited("test/a.js", "+    this.skip()")}},
		"RSpec, pending":             {skipped, []FileEdit{edited("spec/a_spec.rb", `+    pending "later"`)}},
		"JUnit, disabled":            {skipped, []FileEdit{edited("ATest.java", "+    @Disabled")}},

		"a Go helper, deleted":     {"", []FileEdit{edited("a_test.go", "-func testServer(t *testing.T) *Server {")}},
		"TestMain, deleted":        {"", []FileEdit{edited("a_test.go", "-func TestMain(m *testing.M) {")}},
		"a call, wrapped":          {"", []FileEdit{edited("a.test.js", "-it('adds', async () => {", "+it(", "+  'adds',", "+  async () => {")}},
		"Rust that skips input":    {"", []FileEdit{edited("src/lexer.rs", "+        self.skip_whitespace();", "+        it.skip(1)")}},
		"Python that counts skips": {"", []FileEdit{edited("test_a.py", "+        self.skipped = []")}},
		"an option of the code":    {"", []FileEdit{edited("a.test.js", "+    list({ skip: true })")}},
		"added":                    {"", []FileEdit{edited("a_test.go", "+func TestB(t *testing.T) {")}},
		"renamed":                  {"", []FileEdit{edited("a_test.go", "-func TestA(t *testing.T) {", "+func TestAdds(t *testing.T) {")}},
		"moved":                    {"", []FileEdit{edited("a_test.go", "-func TestA(t *testing.T) {", "-	t.Skip()"), edited("b_test.go", "+func TestA(t *testing.T) {", "+	t.Skip()")}},
		"moved and renamed": {"", []FileEdit{
			edited("test_a.py", "-def test_a():", "-    assert add(1, 2) == 3"), edited("test_b.py", "+def test_adds():", "+    assert add(1, 2) == 3"),
		}},
		"reformatted":     {"", []FileEdit{edited("a.test.js", `-it('adds', () => {`, `+  it("adds", async () => {`)}},
		"new, with skip":  {"", []FileEdit{edited("a_test.go", "+func TestDB(t *testing.T) {", "+	if testing.Short() {", "+		t.Skip()")}},
		"a helper skips":  {"", []FileEdit{edited("a_test.go", "+func needDB(t *testing.T) {", "+	t.Skip()")}},
		"no longer skips": {"", []FileEdit{edited("test_a.py", "-@pytest.mark.skip")}},
		"a script, moved": {"", []FileEdit{{Path: "tests/a.sh", Deleted: true}, {Path: "tests/unit/a.sh", IsNew: true}}},
	} {
		got := OfTestEdits(c.edits)
		if c.want == "" && len(got) > 0 || c.want != "" && (len(got) != 1 || !strings.HasPrefix(got[0].Text, c.want)) {
			t.Errorf("%s: %v, want %q", name, got, c.want)
		}
	}
}
