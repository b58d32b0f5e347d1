package main

import (
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestEvidence has one more command: `stale FILE` wants the note $NOTE to be
// stale on account of that file alone, and confirms it.
func TestEvidence(t *testing.T) {
	runScripts(t, "evidence", nil, map[string]scriptCommand{
		"stale": func(ts *testscript.TestScript, _ bool, args []string) {
			ts.Check(ts.Exec("dipper", "note", "list", "--json"))
			want(ts, false, []string{"notes.0.freshness", "stale"})
			want(ts, false, []string{"notes.0.changed.*", args[0]})
			ts.Check(ts.Exec("dipper", "note", "confirm", ts.Getenv("NOTE"), "--json"))
			want(ts, false, []string{"freshness", "fresh"})
		},
	})
}
