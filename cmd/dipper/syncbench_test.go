package main

import (
	"bytes"
	"crypto/rand"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// BenchmarkSyncOneEvent times whole processes, in turn, on a store with a commit
// for each event and a remote on the same disk: `dipper sync` with one event to
// send, with one to receive, and with one each way, and a bare `git fetch` plus
// `git push` of one such commit. It reports medians.
func BenchmarkSyncOneEvent(b *testing.B) {
	for _, events := range []int{1000, 100000} {
		b.Run(fmt.Sprint(events), func(b *testing.B) { benchmarkSync(b, events) })
	}
}

func benchmarkSync(b *testing.B, events int) {
	b.Helper()
	dir := b.TempDir()
	env, err := isolated(dir)
	if err != nil {
		b.Fatal(err)
	}
	env = append(env, "DIPPER_OFFLINE=1")
	feed := func(stdin []byte, program string, args ...string) string {
		cmd := exec.CommandContext(b.Context(), program, args...)
		cmd.Dir = dir
		cmd.Env = env
		cmd.Stdin = bytes.NewReader(stdin)
		out, err := cmd.CombinedOutput()
		if err != nil {
			b.Fatalf("%s %s: %v\n%s", program, args, err, out)
		}
		return string(out)
	}
	git := func(args ...string) { feed(nil, "git", args...) }
	dipper := func(root string, args ...string) string { return feed(nil, "dipper", append(args, "--root", root)...) }

	git("init", "--quiet")
	created := []byte(dipper("here", "init", "--json"))
	store, _ := jsonAt(created, "store")
	project, _ := jsonAt(created, "projectId")
	feed(noteHistory(events), "git", "-C", store, "fast-import", "--quiet")
	git("-C", store, "repack", "-a", "-d", "-f", "-q")
	remote := filepath.Join(dir, "memory.git")
	branch := "refs/heads/dipper/" + project
	dipper("here", "connect", remote, "--create")
	dipper("here", "share")
	dipper("there", "connect", remote)
	dipper("there", "attach")

	times := map[string][]time.Duration{}
	timed := func(name string, do func()) {
		began := time.Now()
		do()
		times[name] = append(times[name], time.Since(began))
	}
	write := func(root string) { dipper(root, "note", "add", rand.Text()) }
	sync := func(root string) func() { return func() { dipper(root, "sync") } }
	for b.Loop() {
		write("here")
		timed("send", sync("here"))
		timed("receive", sync("there"))

		write("here")
		write("there")
		sync("there")()
		timed("both", sync("here"))

		write("here")
		timed("git", func() {
			git("-C", store, "fetch", "--quiet", remote, branch)
			git("-C", store, "push", "--quiet", remote, "main:"+branch)
		})
		sync("here")()
		sync("there")()
	}
	b.ReportMetric(0, "ns/op")
	for name, list := range times {
		slices.Sort(list)
		b.ReportMetric(float64(list[len(list)/2].Microseconds())/1000, name+"-ms")
	}
}

// noteHistory is a stream for `git fast-import` that adds notes, a commit each, as writes do.
func noteHistory(events int) []byte {
	var stream bytes.Buffer
	for clock := 2; clock <= events; clock++ {
		id := strings.ToLower(rand.Text())
		line := fmt.Sprintf(`{"id":"e%[1]s","type":"note-added","subject":"note:%[1]s","actor":"first","time":"2026-01-02T03:04:05Z",`+
			`"clock":%[2]d,"data":{"kind":"observation","text":"Note %[2]d"}}`+"\n", id, clock)
		fmt.Fprintf(&stream, "commit refs/heads/main\ncommitter Dipper <dipper@localhost> %d +0000\ndata 10\nnote-added\n", time.Now().Unix()-int64(events-clock))
		if clock == 2 {
			stream.WriteString("from refs/heads/main^0\n")
		}
		fmt.Fprintf(&stream, "M 100644 inline events-%04d/%02d/%08d-%.16s.jsonl\ndata %d\n%s\n", clock/10000, clock/100%100, clock, id, len(line), line)
	}
	return stream.Bytes()
}
