package worktree

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/dipper/dipper/internal/rules/fingerprint"
)

// A repo is a real git checkout with a cache of its own.
type repo struct {
	testing.TB
	Worktree
}

func TestMain(m *testing.M) {
	for key, value := range map[string]string{
		"GIT_CONFIG_GLOBAL": os.DevNull, "GIT_CONFIG_NOSYSTEM": "1",
		"GIT_AUTHOR_NAME": "Owner", "GIT_AUTHOR_EMAIL": "owner@example.invalid",
		"GIT_COMMITTER_NAME": "Owner", "GIT_COMMITTER_EMAIL": "owner@example.invalid",
	} {
		if err := os.Setenv(key, value); err != nil {
			panic(err)
		}
	}
	m.Run()
}

func emptyRepo(tb testing.TB) repo {
	tb.Helper()
	top := tb.TempDir()
	return repo{tb, Worktree{Top: top, GitDir: filepath.Join(top, ".git"), Cache: tb.TempDir()}}
}

// newRepo commits files, each holding its own name.
func newRepo(tb testing.TB, files ...string) repo {
	tb.Helper()
	r := emptyRepo(tb)
	for _, name := range files {
		r.write(name, name+"\n")
	}
	r.git("init", "-q")
	r.git("add", "--all")
	r.git("commit", "-q", "--allow-empty", "-m", "Begin")
	return r
}

func (r repo) clone(options ...string) repo {
	other := emptyRepo(r.TB)
	other.git(append(append([]string{"clone", "-q"}, options...), r.Top, ".")...)
	return other
}

func (r repo) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r repo) git(args ...string) {
	r.Helper()
	cmd := exec.CommandContext(r.Context(), "git", append([]string{"-c", "protocol.file.allow=always", "-c", "gc.auto=0"}, args...)...)
	cmd.Dir = r.Top
	if out, err := cmd.CombinedOutput(); err != nil {
		r.Fatalf("git %v: %v\n%s", args, err, out)
	}
}

func (r repo) at(name string) string { return filepath.Join(r.Top, name) }

func (r repo) write(name, content string) {
	r.Helper()
	r.must(os.MkdirAll(filepath.Dir(r.at(name)), 0o700))
	r.must(os.WriteFile(r.at(name), []byte(content), 0o600))
}

func (r repo) take(paths ...string) fingerprint.Fingerprint {
	return r.Read(r.Context(), paths).Fingerprint(paths)
}

// remember fills the stat cache as if every file had long been left alone, and
// waits for the file system's clock to move on, as it then would have.
func (r repo) remember() {
	r.Helper()
	cache := r.statCache()
	cache.started = cache.started.Add(time.Hour)
	s := r.Read(r.Context(), nil)
	r.must(s.err)
	newest := int64(0)
	for _, f := range s.files {
		cache.lookup(f.path, f.stat)
		newest = max(newest, f.stat.changed)
	}
	cache.save(s.files, true)
	for probe, st := filepath.Join(r.GitDir, "probe"), (stat{}); st.changed <= newest && newest != 0; st, _ = lstat(probe) {
		r.must(os.WriteFile(probe, []byte("x"), 0o600))
	}
}

// want checks the start of what comparing f says.
func (r repo) want(f fingerprint.Fingerprint, answer string) {
	r.Helper()
	if got := r.Check(r.Context(), nil, f)[0].String(); !strings.HasPrefix(got, answer) {
		r.Errorf("got %q, want %q", got, answer)
	}
}
