package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// historyCommands are what the scripts on history and packets have besides the usual:
//
//	numbered FILE N      write a file of N lines, "line 1" and so on
//	setline FILE N TEXT  replace line N
//	commit NAME SUBJECT  commit everything, and put the commit's id into the variable NAME
//	rev NAME REVISION    put a revision's id into the variable NAME
//	dotgit NAME          put a listing of .git, with sizes and times, into the file NAME
func historyCommands() map[string]scriptCommand {
	rev := func(ts *testscript.TestScript, _ bool, args []string) {
		ts.Check(ts.Exec("git", "rev-parse", args[1]))
		id := strings.TrimSpace(ts.ReadFile("stdout"))
		ts.Setenv(args[0], id)
		ts.Setenv(args[0]+"_SHORT", id[:8])
	}
	return map[string]scriptCommand{
		"rev": rev,
		"commit": func(ts *testscript.TestScript, _ bool, args []string) {
			ts.Check(ts.Exec("git", "add", "--all"))
			ts.Check(ts.Exec("git", "commit", "--quiet", "--allow-empty", "--message", args[1]))
			rev(ts, false, []string{args[0], "HEAD"})
		},
		"numbered": func(ts *testscript.TestScript, _ bool, args []string) {
			count, err := strconv.Atoi(args[1])
			ts.Check(err)
			var b strings.Builder
			for i := range count {
				fmt.Fprintf(&b, "line %d\n", i+1)
			}
			ts.Check(os.MkdirAll(filepath.Dir(ts.MkAbs(args[0])), 0o700))
			ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(b.String()), 0o600))
		},
		"setline": func(ts *testscript.TestScript, _ bool, args []string) {
			n, err := strconv.Atoi(args[1])
			ts.Check(err)
			lines := strings.Split(ts.ReadFile(args[0]), "\n")
			lines[n-1] = args[2]
			ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.Join(lines, "\n")), 0o600))
		},
		"dotgit": func(ts *testscript.TestScript, _ bool, args []string) {
			var b strings.Builder
			ts.Check(filepath.Walk(ts.MkAbs(".git"), func(path string, info os.FileInfo, err error) error {
				if err == nil {
					fmt.Fprintln(&b, path, info.Size(), info.ModTime().UnixNano())
				}
				return err
			}))
			ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(b.String()), 0o600))
		},
	}
}

func TestGitHistory(t *testing.T) {
	runScripts(t, "history", func(env *testscript.Env) error {
		env.Setenv("NEWLINE", "\n")
		return nil
	}, historyCommands())
}

func TestPackets(t *testing.T) { runScripts(t, "packets", nil, historyCommands()) }
