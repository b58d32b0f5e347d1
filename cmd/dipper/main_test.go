package main

import (
	"encoding/json"
	"errors"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"dipper": main}) }

type scriptCommand = func(ts *testscript.TestScript, neg bool, args []string)

// isolated returns an environment with a home, a root and a git identity of its
// own under dir, and nothing of the caller's but PATH.
func isolated(dir string) ([]string, error) {
	home := filepath.Join(dir, "home")
	const config = "[user]\nname = Owner\nemail = owner@example.invalid\n[init]\ndefaultBranch = main\n[gc]\nauto = 0\n[maintenance]\nauto = false\n"
	err := errors.Join(os.MkdirAll(home, 0o700), os.WriteFile(filepath.Join(home, ".gitconfig"), []byte(config), 0o600))
	return []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + home, "DIPPER_ROOT=" + filepath.Join(dir, "root"),
		"GIT_CONFIG_NOSYSTEM=1", "GORACE=atexit_sleep_ms=0", "TZ=UTC",
	}, err
}

// runScripts runs testdata/script/<area>/*.txtar. setup and extra may be nil.
// Besides testscript's own commands, scripts have:
//
//	repo DIR            make a git repository with one commit, and change to it
//	project DIR         the same, and run `dipper init` in it
//	exits N PROG ARG... run a program that must exit with N
//	want PATH VALUE     the JSON on stdout has VALUE at PATH; ~ before VALUE makes it a pattern
//	keep NAME PATH      put the value at PATH into the variable NAME
//	atmost N            stdout has at most N bytes
//
// A PATH is keys and indexes joined by dots. In a list, len gives its length, and
// * the rest of the path for each element, joined by commas.
func runScripts(t *testing.T, area string, setup func(*testscript.Env) error, extra map[string]scriptCommand) {
	t.Helper()
	t.Parallel()
	commands := map[string]scriptCommand{
		"repo": makeRepo, "exits": exits, "want": want,
		"project": func(ts *testscript.TestScript, neg bool, args []string) {
			makeRepo(ts, neg, args)
			ts.Check(ts.Exec("dipper", "init"))
		},
		"keep": func(ts *testscript.TestScript, _ bool, args []string) { ts.Setenv(args[0], stdoutAt(ts, args[1])) },
		"atmost": func(ts *testscript.TestScript, neg bool, args []string) {
			limit, err := strconv.Atoi(args[0])
			ts.Check(err)
			if size := len(ts.ReadFile("stdout")); size > limit != neg {
				ts.Fatalf("stdout has %d bytes", size)
			}
		},
	}
	maps.Copy(commands, extra)
	testscript.Run(t, testscript.Params{
		Dir: filepath.Join("testdata", "script", area), Cmds: commands, RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			vars, err := isolated(env.WorkDir)
			env.Vars = append(env.Vars, vars...)
			if err == nil && setup != nil {
				err = setup(env)
			}
			return err
		},
	})
}

// makeRepo commits whatever the script has put in the folder, with a README.
func makeRepo(ts *testscript.TestScript, _ bool, args []string) {
	dir := ts.MkAbs(args[0])
	ts.Check(os.MkdirAll(dir, 0o700))
	ts.Check(os.WriteFile(filepath.Join(dir, "README"), []byte(filepath.Base(dir)+"\n"), 0o600))
	ts.Check(ts.Chdir(dir))
	ts.Check(ts.Exec("git", "init", "--quiet"))
	ts.Check(ts.Exec("git", "add", "--all"))
	ts.Check(ts.Exec("git", "commit", "--quiet", "--message", "Begin"))
}

func exits(ts *testscript.TestScript, _ bool, args []string) {
	code, err := 0, ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit %d, want %s", code, args[0])
	}
}

func want(ts *testscript.TestScript, neg bool, args []string) {
	got := stdoutAt(ts, args[0])
	matches := got == args[1]
	if pattern, ok := strings.CutPrefix(args[1], "~"); ok {
		matches = regexp.MustCompile(pattern).MatchString(got)
	}
	if matches == neg {
		ts.Fatalf("%s is %q", args[0], got)
	}
}

func stdoutAt(ts *testscript.TestScript, path string) string {
	value, err := jsonAt([]byte(ts.ReadFile("stdout")), path)
	ts.Check(err)
	return value
}

// jsonAt returns the value at path: a string as it is, anything else as JSON.
func jsonAt(data json.RawMessage, path string) (string, error) {
	if path == "" {
		var s string
		if string(data) == "null" || json.Unmarshal(data, &s) != nil {
			s = string(data)
		}
		return s, nil
	}
	step, rest, _ := strings.Cut(path, ".")
	var object map[string]json.RawMessage
	if json.Unmarshal(data, &object) == nil && object[step] != nil {
		return jsonAt(object[step], rest)
	}
	var list []json.RawMessage
	if json.Unmarshal(data, &list) != nil || list == nil {
		return "", errors.New("the JSON has nothing at " + path)
	}
	if step == "len" {
		return strconv.Itoa(len(list)), nil
	}
	var values []string
	for i, element := range list {
		if step == "*" || step == strconv.Itoa(i) {
			value, err := jsonAt(element, rest)
			if err != nil {
				return "", err
			}
			values = append(values, value)
		}
	}
	if values == nil && step != "*" {
		return "", errors.New("the list has nothing at " + path)
	}
	return strings.Join(values, ","), nil
}

func TestLoop(t *testing.T) { runScripts(t, "loop", nil, nil) }

func TestProjects(t *testing.T) { runScripts(t, "projects", nil, nil) }

func TestCards(t *testing.T) { runScripts(t, "cards", nil, nil) }

func TestKnowledge(t *testing.T) { runScripts(t, "knowledge", nil, nil) }

func TestContract(t *testing.T) { runScripts(t, "contract", nil, nil) }
