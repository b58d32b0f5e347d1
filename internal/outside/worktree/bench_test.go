package worktree

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"
)

// BenchmarkCheckout times fingerprints of a checkout of 50,000 files. Each is
// timed in turn with `git status`, and x-git-status is the ratio of the two.
func BenchmarkCheckout(b *testing.B) {
	r := emptyRepo(b)
	old := time.Now().Add(-time.Hour) // Git rereads files as new as its index.
	for i := range 50_000 {
		name := fmt.Sprintf("area%02d/package%02d/file%02d.go", i/1000, i/25%40, i%25)
		r.write(name, strings.Repeat(name+"\n", 64))
		r.must(os.Chtimes(r.at(name), old, old))
	}
	r.git("init", "-q")
	r.git("add", "--all")
	r.git("commit", "-qm", "Begin")
	r.remember()

	for _, c := range []struct {
		name, cache string
		paths       []string
	}{
		{"warm", r.Cache, nil},
		{"folder", r.Cache, []string{"area07/package03"}},
		{"cold", "", nil},
	} {
		b.Run(c.name, func(b *testing.B) {
			r := repo{b, Worktree{r.Top, r.GitDir, c.cache}}
			var status time.Duration
			for b.Loop() {
				if f := r.take(c.paths...); f.Digest == "" {
					b.Fatal(f.Reason)
				}
				b.StopTimer()
				started := time.Now()
				r.git("status", "--porcelain")
				status += time.Since(started)
				b.StartTimer()
			}
			b.ReportMetric(float64(status.Milliseconds())/float64(b.N), "git-status-ms")
			b.ReportMetric(float64(b.Elapsed())/float64(status), "x-git-status")
		})
	}
}
