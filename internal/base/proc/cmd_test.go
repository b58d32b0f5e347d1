package proc

import "testing"

func TestCmdIsGivenALineAsItStands(t *testing.T) {
	got := cmdInvocation(cmdShell(`"C:\Program Files\tool" -run "A B"`))
	if want := `cmd /d /s /c ""C:\Program Files\tool" -run "A B""`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if got := cmdInvocation([]string{"sh", "-c", "--", "true"}); got != "" {
		t.Errorf("sh is started as %s", got)
	}
}

func TestArgumentsAreQuotedForEachShell(t *testing.T) {
	for arg, want := range map[string]struct{ sh, cmd string }{
		"./...":      {"./...", "./..."},
		"":           {"''", `""`},
		"A|B c":      {"'A|B c'", `"A|B c"`},
		"it's":       {`'it'\''s'`, `"it's"`},
		`src\a`:      {`'src\a'`, `src\a`},
		`my dir\`:    {`'my dir\'`, `"my dir\\"`},
		`say "a&b"`:  {`'say "a&b"'`, `^"say \^"a^&b\^"^"`},
		`\"`:         {`'\"'`, `^"\\\^"^"`},
		"%USERNAME%": {"%USERNAME%", `^"^%USERNAME^%^"`},
	} {
		args := []string{"tool", arg}
		if sh, cmd := shLine(args), cmdLine(args); sh != "tool "+want.sh || cmd != "tool "+want.cmd {
			t.Errorf("%q: sh gets %s, and cmd %s", arg, sh, cmd)
		}
	}
}
