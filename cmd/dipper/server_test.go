//go:build e2e && unix

package main

import (
	"errors"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// runOnServer runs the story of two machines, and any further scripts, against
// a real server. setup sets REMOTE, and whatever signs in to it.
func runOnServer(t *testing.T, setup func(*testscript.Env) error, further ...string) {
	t.Helper()
	commands := syncScriptCommands()
	commands["exits"], commands["want"] = exits, want
	commands["keep"] = func(ts *testscript.TestScript, _ bool, args []string) { ts.Setenv(args[0], stdoutAt(ts, args[1])) }
	testscript.Run(t, testscript.Params{
		Files: append(further, filepath.Join("testdata", "script", "sync", "two-machines.txtar")), Cmds: commands, RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			vars, err := isolated(env.WorkDir)
			env.Vars = append(append(env.Vars, vars...), "DIPPER_SYNC_TIMEOUT=2m")
			return errors.Join(err, setup(env))
		},
	})
}
