package main

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/dipper/dipper/internal/outside/panel"
)

// standInJuror is a juror or a reader called $1. It notes each call and all that
// it was sent, and then runs says/$1.
const standInJuror = `echo "$1" >>"$WORK/calls"
cat >"$WORK/seen/$1"
. "$WORK/says/$1"
`

const juryQuestion = `# The limiter's store

The API runs on three hosts (source: deploy.yaml).

Where should the counters live?

A. In each process's memory.
B. In Redis.
C. In Postgres.

Open with PICK: and REASON:, argue in 100 words, and end with the line
END OF REPLY
`

// TestJury's scripts find a question in $Q, and have:
//
//	panel NAME:FAMILY...     write the roster, with a reader "reader" from google who finds no lean
//	says NAME LINE...        NAME will print these lines
//	picks NAME PICK...       each NAME will give a whole reply with that PICK
//	does NAME SHELL          NAME will run this line
//	called NAME...           these and no others have been called, in any order, since the last time
func TestJury(t *testing.T) {
	setup := func(env *testscript.Env) error {
		at := func(name string) string { return filepath.Join(env.WorkDir, name) }
		env.Setenv("Q", at("question.md"))
		return errors.Join(os.MkdirAll(at("seen"), 0o700), os.MkdirAll(at("says"), 0o700), os.MkdirAll(at("root"), 0o700),
			os.WriteFile(at("juror.sh"), []byte(standInJuror), 0o600), os.WriteFile(at("question.md"), []byte(juryQuestion), 0o600))
	}
	runScripts(t, "jury", setup, map[string]scriptCommand{
		"panel": writePanel, "called": called,
		"does": func(ts *testscript.TestScript, _ bool, args []string) { jurorDoes(ts, args[0], args[1]) },
		"says": func(ts *testscript.TestScript, _ bool, args []string) { jurorSays(ts, args[0], args[1:]...) },
		"picks": func(ts *testscript.TestScript, _ bool, args []string) {
			for ; len(args) > 0; args = args[2:] {
				jurorSays(ts, args[0], "PICK: "+args[1], "REASON: so thinks "+args[0], "", "The argument of "+args[0]+".", "END OF REPLY")
			}
		},
	})
}

func jurorDoes(ts *testscript.TestScript, name, shell string) {
	ts.Check(os.WriteFile(filepath.Join(ts.Getenv("WORK"), "says", name), []byte(shell+"\n"), 0o600))
}

func jurorSays(ts *testscript.TestScript, name string, lines ...string) {
	jurorDoes(ts, name, "cat <<'SAID'\n"+strings.Join(lines, "\n")+"\nSAID")
}

func writePanel(ts *testscript.TestScript, _ bool, args []string) {
	member := func(seat string) panel.Member {
		name, family, _ := strings.Cut(seat, ":")
		return panel.Member{Name: name, Family: family, Command: []string{"sh", filepath.Join(ts.Getenv("WORK"), "juror.sh"), name}}
	}
	roster := panel.Roster{Readers: []panel.Member{member("reader:google")}}
	for _, seat := range args {
		roster.Jurors = append(roster.Jurors, member(seat))
	}
	data, err := json.Marshal(roster)
	ts.Check(err)
	ts.Check(os.WriteFile(filepath.Join(ts.Getenv("DIPPER_ROOT"), "jury.json"), data, 0o600))
	jurorSays(ts, "reader", "NEUTRAL: even-handed", "END OF READ")
}

func called(ts *testscript.TestScript, _ bool, want []string) {
	path := filepath.Join(ts.Getenv("WORK"), "calls")
	calls, err := os.ReadFile(path)
	if !errors.Is(err, os.ErrNotExist) {
		ts.Check(errors.Join(err, os.Remove(path)))
	}
	if got := strings.Fields(string(calls)); !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
		ts.Fatalf("called %v, want %v", got, want)
	}
}
