package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestAgents gives its scripts one more command:
//
//	[!] stops SESSION [FLAG...]   run the stop hook as Claude Code does; it must let go, or after ! block
func TestAgents(t *testing.T) {
	runScripts(t, "agents", nil, map[string]scriptCommand{"stops": stops})
}

func stops(ts *testscript.TestScript, blocked bool, args []string) {
	payload, err := json.Marshal(struct {
		Session string `json:"session_id"`
		Cwd     string `json:"cwd"`
		Active  bool   `json:"stop_hook_active"`
	}{args[0], ts.MkAbs("."), true})
	ts.Check(err)
	ts.Check(ts.Exec("sh", append([]string{"-c", `printf %s "$0" | dipper hook stop --harness claude "$@"`, string(payload)}, args[1:]...)...))
	if decision, _ := jsonAt([]byte(ts.ReadFile("stdout")), "decision"); decision == "block" != blocked {
		ts.Fatalf("the decision is %q", decision)
	}
}

// BenchmarkIdleHooks times the whole process of each hook where it has nothing to do.
func BenchmarkIdleHooks(b *testing.B) {
	dir := b.TempDir()
	env, err := isolated(dir)
	if err != nil {
		b.Fatal(err)
	}
	if err := exec.Command("git", "init", "--quiet", filepath.Join(dir, "unlinked")).Run(); err != nil {
		b.Fatal(err)
	}
	for _, verb := range []string{"start", "stop"} {
		b.Run(verb, func(b *testing.B) {
			for b.Loop() {
				cmd := exec.Command("dipper", "hook", verb, "--harness", "claude")
				cmd.Dir = filepath.Join(dir, "unlinked")
				cmd.Env = env
				cmd.Stdin = strings.NewReader(`{"session_id":"a"}`)
				cmd.Stderr = os.Stderr
				if out, err := cmd.Output(); err != nil || len(out) > 0 {
					b.Fatalf("%v: %s", err, out)
				}
			}
		})
	}
}
