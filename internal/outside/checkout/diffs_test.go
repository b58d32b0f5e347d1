package checkout

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dipper/dipper/internal/base/gitcmd"
	"github.com/dipper/dipper/internal/rules/journey"
)

// An edit is the file commands of one commit, in git fast-import's language.
type edit string

func put(mode, path, content string) edit {
	return edit(fmt.Sprintf("M %s inline %q\ndata %d\n%s\n", mode, path, len(content), content))
}

// imported returns a repository with one commit for each edit, and the commits, oldest first.
func imported(tb testing.TB, edits ...edit) (Checkout, []journey.Commit) {
	tb.Helper()
	tb.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	top := tb.TempDir()
	var script strings.Builder
	for i, e := range edits {
		fmt.Fprintf(&script, "commit refs/heads/main\ncommitter Owner <owner@example.invalid> %d +0000\ndata 4\nEdit\n%s\n", 1e9+int64(i), e)
	}
	_, err := gitcmd.Checkout(top).Run(tb.Context(), "init", "--initial-branch=main")
	if err == nil {
		_, err = gitcmd.Checkout(top).Feed(tb.Context(), strings.NewReader(script.String()), "fast-import", "--quiet")
	}
	c := Checkout{Top: top, GitDir: filepath.Join(top, ".git")}
	var commits []journey.Commit
	if err == nil {
		err = c.Walk(tb.Context(), func(commit journey.Commit) bool {
			commits = append(commits, commit)
			return true
		})
	}
	if err != nil {
		tb.Fatal(err)
	}
	slices.Reverse(commits)
	return c, commits
}

func changes(t *testing.T, edits ...edit) []journey.Change {
	t.Helper()
	c, commits := imported(t, edits...)
	spans := make([]Span, len(commits))
	for i, commit := range commits {
		spans[i] = SpanOf(commit)
	}
	diffs, err := c.Diffs(t.Context(), spans)
	if err != nil {
		t.Fatal(err)
	}
	list := make([]journey.Change, len(diffs))
	for i, d := range diffs {
		list[i] = d.Change()
	}
	return list
}

func TestEveryKindOfEditHasAPatchIDOfItsOwn(t *testing.T) {
	long := strings.Repeat("/", 200_000)
	from := put("644", "f", "a\n")
	seen := map[string]string{}
	var edits []edit
	var names []string
	for name, e := range map[string]edit{
		"a line": put("644", "f", "b\n"), "its indentation": put("644", "f", " b\n"), "no line end": put("644", "f", "b"),
		"a mode": put("755", "f", "a\n"), "a link": put("120000", "f", "a\n"), "a removal": "D f\n", "an emptying": put("644", "f", ""),
		"binary": put("644", "f", "\x00\x01"), "other binary": put("644", "f", "\x00\x02"),
		"a long line": put("644", "f", long+"1\n"), "its end": put("644", "f", long+"2\n"),
		"a patch as content": put("644", "f", "diff --git a/g b/g\n/\n@@ -1 +1 @@\n"),
		"a submodule":        edit("M 160000 " + strings.Repeat("1", 40) + " f\n"),
		"another commit":     edit("M 160000 " + strings.Repeat("2", 40) + " f\n"),
	} {
		edits = append(edits, from, e)
		names = append(names, name)
	}
	all := changes(t, edits...)
	for i, name := range names {
		got := all[2*i+1]
		if other, same := seen[got.PatchID]; same || !slices.Equal(got.Files, []string{"f"}) {
			t.Errorf("%s is %+v, like %q", name, got, other)
		}
		seen[got.PatchID] = name
	}
}

func TestOddPathsAreReadAsTheyAre(t *testing.T) {
	paths := []string{`"quoted"`, "a b/b/c d", "new\nline", "tab\there", "ünï"}
	var all edit
	for _, path := range paths {
		all += put("644", path, "")
	}
	if got := changes(t, all)[0].Files; !slices.Equal(got, paths) {
		t.Fatalf("the files are %q", got)
	}
}

// BenchmarkFollow is the work of reconcile for one lost record in 10,000 commits.
func BenchmarkFollow(b *testing.B) {
	edits := make([]edit, 10_000)
	for i := range edits {
		edits[i] = put("644", fmt.Sprintf("d%d/f%d", i%30, i%1000), fmt.Sprintln(i))
	}
	c, commits := imported(b, edits...)
	lost := journey.Record{ID: "lost", Versions: []journey.Version{{
		Commit: "lost", Authored: commits[0].Authored, Committed: commits[0].Committed,
		Change: journey.Change{PatchID: "lost", Files: []string{"d7/f7"}},
	}}}
	for b.Loop() {
		s := journey.NewSearch([]journey.Record{lost})
		if err := c.Walk(b.Context(), s.Visit); err != nil {
			b.Fatal(err)
		}
		if worth, err := c.Touching(b.Context(), s.Candidates(), s.Worth()); err != nil || len(worth) != 4 {
			b.Fatal(len(worth), err)
		}
	}
}
