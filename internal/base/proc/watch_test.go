package proc

import (
	"strings"
	"testing"
)

func TestOnlyTheProgramItselfCountsAsRunningIt(t *testing.T) {
	for line, want := range map[string]bool{
		"claude -p x": true, "/opt/bin/claude.exe": true, "node --no-warnings /opt/bin/claude": true,
		"sh -c claude": false, "sh hooks/claude.sh": false, "dipper hook start --harness claude": false, "": false,
	} {
		if got := (process{args: strings.Fields(line)}).runs("claude"); got != want {
			t.Errorf("%q: %v", line, got)
		}
	}
}

func TestAProcessSeenFromElsewhereIsNeverCalledGone(t *testing.T) {
	for _, token := range []string{"", "rubbish", "999999999 1 another-host/pid:[1]"} {
		if got := PresenceOf(token); got != Unseen {
			t.Errorf("%q: %v", token, got)
		}
	}
}
