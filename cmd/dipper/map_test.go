//go:build unix

package main

import (
	"bufio"
	"encoding/json"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

func TestMapRefusals(t *testing.T) { runScripts(t, "map", nil, nil) }

func TestMapPrintsItsAddressAndServesUntilInterrupted(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	dir := t.TempDir()
	env, err := isolated(dir)
	must(err)
	command := func(args ...string) *exec.Cmd {
		cmd := exec.CommandContext(t.Context(), args[0], args[1:]...)
		cmd.Dir = filepath.Join(dir, "home")
		cmd.Env = append(slices.Clone(env), "BROWSER=not-installed:"+filepath.Join(dir, "browser")+" --new %s")
		return cmd
	}
	must(command("git", "init", "--quiet").Run())
	must(command("dipper", "init").Run())
	// The stand-in browser writes its arguments to a pipe.
	must(syscall.Mkfifo(filepath.Join(dir, "browser.pipe"), 0o600))
	opened, err := os.OpenFile(filepath.Join(dir, "browser.pipe"), os.O_RDWR, 0)
	must(err)
	defer opened.Close()
	must(os.WriteFile(filepath.Join(dir, "browser"), []byte("#!/bin/sh\necho \"$@\" >\"$0.pipe\"\n"), 0o700))

	var url string
	for _, flags := range [][]string{{"--no-open", "--watch", "--json"}, {}} {
		cmd := command(append([]string{"dipper", "map"}, flags...)...)
		stdout, err := cmd.StdoutPipe()
		must(err)
		must(cmd.Start())
		line, err := bufio.NewReader(stdout).ReadString('\n')
		must(err)

		url = strings.TrimSpace(line)
		if len(flags) > 0 {
			var served struct {
				URL   string
				Watch bool
			}
			must(json.Unmarshal([]byte(line), &served))
			url = served.URL
			if !served.Watch || !strings.HasPrefix(line, `{"url":`) {
				t.Errorf("it printed %s", line)
			}
		}
		if !strings.HasPrefix(url, "http://127.0.0.1:") {
			t.Fatalf("it printed %s", line)
		}
		res, err := http.Get(url)
		must(err)
		must(res.Body.Close())
		if res.StatusCode != http.StatusOK {
			t.Errorf("%s answers %s", url, res.Status)
		}

		must(cmd.Process.Signal(os.Interrupt))
		must(cmd.Wait())
	}

	// Had the first run opened a browser, that line would come first.
	timeout := time.AfterFunc(time.Minute, func() { _, _ = opened.WriteString("nothing\n") })
	defer timeout.Stop()
	if got, err := bufio.NewReader(opened).ReadString('\n'); got != "--new "+url+"\n" {
		t.Errorf("the browser got %q (%v), want %s", got, err, url)
	}
}
