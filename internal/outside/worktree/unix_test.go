//go:build unix

package worktree

import (
	"os"
	"syscall"
	"testing"
)

func TestLinksAreNeverFollowed(t *testing.T) {
	t.Parallel()
	r := newRepo(t, "dir/a")
	outside := newRepo(t, "dir/a")
	f := r.take("dir/a")
	r.must(os.RemoveAll(r.at("dir")))
	r.must(os.Symlink(outside.at("dir"), r.at("dir")))
	r.want(f, "stale: dir/a changed")
	r.want(r.take("dir/a"), "unknown")

	r.must(os.Symlink(outside.at("dir/a"), r.at("link")))
	f = r.take()
	outside.write("dir/a", "edited")
	r.want(f, "fresh")
}

func TestPipesDoNotBlock(t *testing.T) {
	t.Parallel()
	r := newRepo(t, "a", "b")
	whole, beside := r.take(), r.take("b")
	r.must(syscall.Mkfifo(r.at("untracked"), 0o600))
	r.want(whole, "fresh")
	r.must(os.Remove(r.at("a")))
	r.must(syscall.Mkfifo(r.at("a"), 0o600))
	r.want(whole, "unknown: a could not be read")
	r.want(beside, "fresh")
	if _, err := new(hasher).hash(t.Context(), r.at("a"), stat{}); err == nil {
		t.Error("a file that became a pipe was hashed")
	}
}

func TestModesAreGits(t *testing.T) {
	t.Parallel()
	r := newRepo(t, "a")
	f := r.take()
	r.must(os.Chmod(r.at("a"), 0o666))
	r.want(f, "fresh")
	r.must(os.Chmod(r.at("a"), 0o700))
	r.want(f, "stale: a changed")
	r.git("config", "core.fileMode", "false")
	r.want(f, "fresh")

	r.must(os.Symlink("a", r.at("link")))
	r.git("add", "link")
	r.git("commit", "-qm", "Link")
	r.clone("-c", "core.symlinks=false").want(r.take(), "fresh")
}

func TestCacheSparesHashing(t *testing.T) {
	t.Parallel()
	r := newRepo(t, "a")
	r.remember()
	f, cache := r.take(), r.statCache()
	name := cache.shardFile(shardOf("a"))
	entries := readShard(name)
	entries["a"] = cached{entries["a"].stat, sum{1}}
	r.must(os.WriteFile(name, encodeShard(entries), 0o600))
	r.want(f, "stale: a changed")
}
