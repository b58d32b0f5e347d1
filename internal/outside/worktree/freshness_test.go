package worktree

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/dipper/dipper/internal/rules/fingerprint"
)

func TestDigestIsFrozen(t *testing.T) {
	t.Parallel()
	r := newRepo(t, "b/c.txt", "a.txt")
	one := sumOf([]byte("a.txt\n"))
	two := sumOf([]byte("b/c.txt\n"))
	byTheBook := digestOf([]byte("a.txt\x00\x81\xa4" + string(one[:]) + "b/c.txt\x00\x81\xa4" + string(two[:])))
	if got := r.take().Digest; got != byTheBook {
		t.Errorf("the digest is %s, and scheme 1 says %s", got, byTheBook)
	}
	// BLAKE3's published hash of no bytes.
	if got := r.take("nothing").Digest; got != "af1349b9f5f9a1a6a0404dea36dcc949" {
		t.Errorf("the digest of no files is %s", got)
	}
}

func TestWarmCacheMissesNoEdit(t *testing.T) {
	t.Parallel()
	r := newRepo(t, "src/a.txt", "src/b.txt")
	r.git("update-index", "--skip-worktree", "src/b.txt")
	for _, name := range []string{"src/a.txt", "src/b.txt"} {
		r.remember()
		f := r.take()
		info, err := os.Stat(r.at(name))
		r.must(err)
		r.write(name, strings.ToUpper(name)+"\n")
		r.must(os.Chtimes(r.at(name), info.ModTime(), info.ModTime()))
		r.want(f, "stale: "+name+" changed")
		r.write(name, name+"\n")
		r.want(f, "fresh")
	}
}

func TestRacyFilesAreNotCached(t *testing.T) {
	t.Parallel()
	c := statCache{started: time.Unix(1000, 500_000_123)}
	for changed, want := range map[time.Time]bool{
		time.Unix(1000, 490_000_123): false,
		time.Unix(1000, 1):           true,
		time.Unix(999, 0):            false, // A clock that counts seconds.
		time.Unix(990, 0):            true,
		time.Unix(2000, 1):           false,
		time.Unix(0, 0):              false,
	} {
		if got := c.settled(stat{changed: changed.UnixNano()}); got != want {
			t.Errorf("changed at %v: settled is %v", changed, got)
		}
	}
}

func TestScopes(t *testing.T) {
	t.Parallel()
	r := newRepo(t, "src/a.go", "src/deep/b.go", "src/c.md", "src-old/d.go", "pages/[id].tsx", "-flag", ":colon", "sp ace/é.go")
	r.write(".git/info/exclude", "*.log\n")
	r.write("src/noise.log", "")
	for pattern, want := range map[string]int{
		"src": 3, "src/": 3, "src/*.go": 1, "**/*.go": 4, "src/{a.go,c.md}": 2, "pages/[id].tsx": 1,
		"-flag": 1, ":colon": 1, "sp ace": 1, ".": 8, "sr": 0,
	} {
		if f := r.take(pattern); len(f.Files) != want || f.Digest == "" {
			t.Errorf("%s covers %v (%s), want %d files", pattern, f.Files, f.Reason, want)
		}
	}
	r.want(r.take("src/noise.log"), "unknown: when it was recorded, git saw no file")
	r.want(r.take("../outside"), "unknown")

	absent := r.take("later.txt")
	other := r.take("src")
	r.write("later.txt", "")
	r.want(absent, "stale: later.txt changed")
	r.want(other, "fresh")
	if got := r.Read(t.Context(), []string{"pages"}).Compare(other); got.State != fingerprint.Unknown {
		t.Errorf("a scope that was not read is %s", got)
	}
}

func TestAnotherMachine(t *testing.T) {
	t.Parallel()
	files := []string{"small/a"}
	for i := range 60 {
		files = append(files, fmt.Sprint("large/", i))
	}
	r := newRepo(t, files...)
	whole := r.take()
	small := r.take("small")
	large := r.take("large")
	other, informed := r.clone(), r.clone()
	other.want(whole, "fresh")
	informed.want(large, "fresh")
	for _, each := range []repo{r, other, informed} {
		each.must(os.RemoveAll(each.at("large")))
		each.write("small/a", "edited")
		each.want(small, "stale: small/a changed")
	}
	r.want(large, "stale: large/0, large/1 and 58 more changed")
	informed.want(large, "stale: large/0")
	if got := other.Check(t.Context(), nil, large)[0]; got.State != fingerprint.Stale || got.Changed != nil {
		t.Errorf("without the list: %s", got)
	}
	if data, _ := json.Marshal(whole); len(data) > 100 {
		t.Errorf("a large scope is stored as %s", data)
	}

	r.clone("-c", "core.autocrlf=true").want(whole, "unknown: it was recorded with line endings")
	sparse := r.clone()
	sparse.git("sparse-checkout", "set", "small")
	sparse.want(whole, "unknown: it was recorded under other sparse")
	f := sparse.take()
	sparse.want(f, "fresh")
	r.git("commit", "-qm", "Remove", "large")
	sparse.git("pull", "-q")
	sparse.want(f, "stale: large/0")
}

func TestFlawedFingerprintsAreUnknown(t *testing.T) {
	t.Parallel()
	r := newRepo(t, "a")
	good := r.take()
	for _, spoil := range []func(*fingerprint.Fingerprint){
		func(f *fingerprint.Fingerprint) { *f = fingerprint.Fingerprint{} },
		func(f *fingerprint.Fingerprint) { f.Scheme++ },
		func(f *fingerprint.Fingerprint) { f.Digest = "" },
		func(f *fingerprint.Fingerprint) { f.Digest = "../../../../../../../../../../xy" },
		func(f *fingerprint.Fingerprint) { f.Paths = []string{"/etc"} },
	} {
		f := good
		spoil(&f)
		r.want(f, "unknown")
	}
	if (fingerprint.Fingerprint{}).Same(fingerprint.Fingerprint{}) {
		t.Error("two unknowns are the same")
	}

	// A list that does not match its digest vouches for nothing.
	r.write("a", "edited")
	good.Files = r.take().Files
	r.want(good, "stale")

	f := r.take()
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if got := r.Check(ended, nil, f)[0]; got.State != fingerprint.Unknown {
		t.Errorf("after a cancel: %s", got)
	}
	r.write(".git/index", "damaged")
	r.want(f, "unknown: the checkout could not be read")
}

func TestCacheIsDisposable(t *testing.T) {
	t.Parallel()
	r := newRepo(t, "a", "b/c")
	r.remember()
	f := r.take()
	names, err := filepath.Glob(filepath.Join(r.statCache().dir, "*"))
	r.must(err)
	for _, name := range names {
		data, err := os.ReadFile(name)
		r.must(err)
		data[len(data)-5] ^= 1 // The last byte of a hash.
		r.must(os.WriteFile(name, data, 0o600))
	}
	r.want(f, "fresh")
	for _, r.Cache = range []string{"", r.at("a")} {
		r.want(f, "fresh")
	}
}

func TestRepositoriesInside(t *testing.T) {
	t.Parallel()
	lib := newRepo(t, "pkg/x", "y")
	r := newRepo(t, "a")
	r.git("clone", "-q", lib.Top, "vendor/lib")
	whole := r.take()
	inside := r.take("vendor/lib/pkg")
	r.git("submodule", "add", "-q", lib.Top, "vendor/lib")
	r.want(whole, "stale: .gitmodules changed")
	r.git("commit", "-qm", "Add")

	whole = r.take()
	r.git("worktree", "add", "-q", "trees/other")
	r.want(whole, "fresh")
	r.write("vendor/lib/y", "edited")
	r.want(inside, "fresh")
	r.write("vendor/lib/pkg/x", "edited")
	r.want(inside, "stale: vendor/lib/pkg/x changed")

	// Where it is not checked out, a scope inside it has nothing to go by.
	bare := r.clone()
	bare.want(inside, "unknown")
	bare.want(bare.take("vendor/lib/pkg"), "unknown")
	bare.want(bare.take(), "fresh")
}

func TestOutputsCountOnceEditedOrTracked(t *testing.T) {
	t.Parallel()
	r := newRepo(t, "a")
	before := r.Read(t.Context(), nil)
	f := before.Fingerprint(nil)
	r.write("cover.out", "1")
	changed, _, err := r.Read(t.Context(), nil).Since(before)
	if err != nil || len(changed) != 1 || !changed[0].Added || changed[0].Tracked {
		t.Fatalf("changed: %+v, %v", changed, err)
	}
	want := func(state fingerprint.State) {
		t.Helper()
		if got := r.Check(t.Context(), Outputs{"cover.out": changed[0].Content}, f)[0]; got.State != state {
			t.Errorf("got %s, want %s", got, state)
		}
	}
	want(fingerprint.Fresh)
	r.write("cover.out", "2")
	want(fingerprint.Stale)
	r.write("cover.out", "1")
	r.git("add", "cover.out")
	want(fingerprint.Stale)
}
