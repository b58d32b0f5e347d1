//go:build unix

package main

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"
	"github.com/gofrs/flock"
	"github.com/rogpeppe/go-internal/testscript"
)

func TestSync(t *testing.T) { runScripts(t, "sync", startForge, syncScriptCommands()) }

func TestDoctor(t *testing.T) { runScripts(t, "doctor", startForge, syncScriptCommands()) }

// syncScriptCommands returns the commands of scripts with several machines:
//
//	on NAME                  go to the machine NAME: its checkout, root and actor; a new one clones $WORK/a
//	join NAME REMOTE         the same, then connect and attach
//	quiet                    wait until this machine's background process has come and gone
//	halfway ARG...           run dipper until the forge stalls, then kill -9 it and its git
//	typing TEXT ARG...       run dipper on a terminal, and type TEXT and Enter
//	notes N                  add N notes, a commit each
//	noise FILE BYTES         write that much random text
//	flip GLOB                damage a byte in the middle of the file
//	absent TEXT DIR          no file under DIR holds TEXT
//	nowhere TEXT DIR         the same in any case, and no object of a git repository there does
func syncScriptCommands() map[string]scriptCommand {
	return map[string]scriptCommand{
		"forge": forgeCommand, "on": onMachine, "quiet": awaitQuiet, "halfway": killHalfway, "typing": typeOnTerminal,
		"flip": flipByte, "absent": absentUnder, "nowhere": nowhereUnder,
		"join": func(ts *testscript.TestScript, neg bool, args []string) {
			onMachine(ts, neg, args)
			ts.Check(ts.Exec("dipper", "connect", args[1]))
			ts.Check(ts.Exec("dipper", "attach"))
		},
		"notes": func(ts *testscript.TestScript, _ bool, args []string) {
			n, err := strconv.Atoi(args[0])
			ts.Check(err)
			for range n {
				ts.Check(ts.Exec("dipper", "note", "add", rand.Text()))
			}
		},
		"noise": func(ts *testscript.TestScript, _ bool, args []string) {
			size, err := strconv.Atoi(args[1])
			ts.Check(err)
			var b bytes.Buffer
			for b.Len() < size {
				b.WriteString(strings.ToLower(rand.Text()) + "\n")
			}
			ts.Check(os.WriteFile(ts.MkAbs(args[0]), b.Bytes(), 0o600))
		},
	}
}

func onMachine(ts *testscript.TestScript, _ bool, args []string) {
	work := ts.Getenv("WORK")
	dir := filepath.Join(work, args[0])
	ts.Setenv("DIPPER_ROOT", filepath.Join(work, "roots", args[0]))
	ts.Setenv("DIPPER_ACTOR", args[0])
	if _, err := os.Stat(filepath.Join(dir, ".git")); err != nil && args[0] == "a" {
		makeRepo(ts, false, []string{dir})
	} else if err != nil {
		ts.Check(ts.Exec("git", "clone", "--quiet", filepath.Join(work, "a"), dir))
	}
	ts.Check(ts.Chdir(dir))
}

// dipperIn prepares dipper to run as the script's next command would.
func dipperIn(ts *testscript.TestScript, args []string) *exec.Cmd {
	ts.Check(ts.Exec("env", "-0"))
	cmd := exec.Command("dipper", args...)
	cmd.Dir = ts.MkAbs(".")
	cmd.Env = strings.Split(strings.TrimSuffix(ts.ReadFile("stdout"), "\x00"), "\x00")
	return cmd
}

func awaitQuiet(ts *testscript.TestScript, _ bool, _ []string) {
	locks, err := filepath.Glob(filepath.Join(ts.Getenv("DIPPER_ROOT"), "projects", "*", "local", "background.lock"))
	ts.Check(err)
	if len(locks) != 1 {
		ts.Fatalf("no background process was started")
	}
	for deadline := time.Now().Add(2 * time.Minute); time.Now().Before(deadline); time.Sleep(100 * time.Millisecond) {
		ts.Check(ts.Exec("dipper", "sync", "status", "--json"))
		if stdoutAt(ts, "unsynced") == "0" {
			lock := flock.New(locks[0])
			ts.Check(errors.Join(lock.Lock(), lock.Unlock()))
			return
		}
	}
	ts.Fatalf("events are still unsent")
}

func killHalfway(ts *testscript.TestScript, _ bool, args []string) {
	// Each git notes its process id, so the last one noted is the transfer's.
	git, err := exec.LookPath("git")
	ts.Check(err)
	dir := filepath.Join(ts.Getenv("WORK"), "noting")
	ts.Check(os.MkdirAll(dir, 0o700))
	script := fmt.Sprintf("#!/bin/sh\necho $$ >'%s/pid'\nPATH='%s' exec '%s' \"$@\"\n", dir, ts.Getenv("PATH"), git)
	ts.Check(os.WriteFile(filepath.Join(dir, "git"), []byte(script), 0o700))

	cmd := dipperIn(ts, args)
	cmd.Env = append(cmd.Env, "PATH="+dir+":"+ts.Getenv("PATH"))
	ts.Check(cmd.Start())
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	select {
	case err := <-ended:
		ts.Fatalf("dipper ended before the forge stalled: %v", err)
	case <-ts.Value(forgeKey{}).(*forge).stalled:
	}
	pid, err := strconv.Atoi(strings.TrimSpace(ts.ReadFile(filepath.Join(dir, "pid"))))
	ts.Check(errors.Join(err, cmd.Process.Kill()))
	ts.Check(syscall.Kill(-pid, syscall.SIGKILL))
	<-ended
}

func typeOnTerminal(ts *testscript.TestScript, neg bool, args []string) {
	cmd := dipperIn(ts, args[1:])
	cmd.Env = append(cmd.Env, "NO_COLOR=1")
	terminal, err := pty.Start(cmd)
	ts.Check(err)
	defer terminal.Close()
	_, err = terminal.WriteString(args[0] + "\n")
	ts.Check(err)
	_, _ = io.Copy(ts.Stdout(), terminal) // A terminal ends in an error.
	if err := cmd.Wait(); err != nil != neg {
		ts.Fatalf("dipper ended with %v", err)
	}
}

func flipByte(ts *testscript.TestScript, _ bool, args []string) {
	paths, err := filepath.Glob(ts.MkAbs(args[0]))
	ts.Check(err)
	if len(paths) != 1 {
		ts.Fatalf("%s matches %d files", args[0], len(paths))
	}
	data := []byte(ts.ReadFile(paths[0]))
	data[len(data)/2] ^= 0xff
	ts.Check(errors.Join(os.Remove(paths[0]), os.WriteFile(paths[0], data, 0o600)))
}

func absentUnder(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(filepath.WalkDir(ts.MkAbs(args[1]), func(path string, e fs.DirEntry, err error) error {
		if err == nil && e.Type().IsRegular() && strings.Contains(ts.ReadFile(path), args[0]) {
			return fmt.Errorf("%s holds it", path)
		}
		return err
	}))
}
